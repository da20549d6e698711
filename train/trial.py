"""How the student does on the people who were held out."""

import torch
from torch import Tensor
from torch.nn import functional

from lessons import as_input
from photos import Photos
from student import Student
from views import student_part


def accepted(descriptors: Tensor, people: Tensor) -> float:
    """The share of one person's pairs that are nearer than all but 1 in 10,000 pairs of strangers."""
    first, second = torch.triu_indices(len(people), len(people), 1)
    cosines, same = (descriptors @ descriptors.T)[first, second], people[first] == people[second]
    # Each person weighs as much as their photos, however many pairs those make.
    weights = 1 / (people[first][same, None] == people).sum(1)
    passed = cosines[same] > cosines[~same].quantile(1 - 1e-4)
    return float((passed * weights).sum() / weights.sum())


@torch.no_grad()
def report(student: Student, photos: Photos, targets: Tensor) -> str:
    training = student.training
    student.eval()
    with torch.autocast("cpu"):
        batches = torch.arange(len(targets)).split(32)
        found = [student(as_input(student_part(photos.levels(batch))))[1] for batch in batches]
    student.train(training)
    descriptors, lfw = functional.normalize(torch.cat(found).float()), photos.people >= 0
    cosines = (descriptors * targets).sum(1)
    ours, teachers = (accepted(each[lfw], photos.people[lfw]) for each in (descriptors, targets))
    return (
        f"held out: cosine {cosines[lfw].mean():.4f} on LFW and {cosines[~lfw].mean():.4f} on FairFace; "
        f"{ours:.1%} accepted, {teachers:.1%} by the teacher"
    )
