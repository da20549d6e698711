"""The student's loss and its optimiser. Each core works on a replica, and their gradients are summed."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from lessons import Lesson
from student import Student

MATRIX_RATE, OTHER_RATE = 0.008, 0.003
# Doubt is one value of 128, and the cosine alone hardly rewards getting it right.
DOUBT_WEIGHT = 2.0


class Learner(nn.Module):
    """The student, and the linear maps that compare its stages with the teacher's."""

    def __init__(self, hint_spreads: Sequence[Tensor]) -> None:
        super().__init__()
        self.student = Student()
        pairs = zip(Student.WIDTHS, hint_spreads, strict=True)
        self.readers = nn.ModuleList(nn.Conv2d(width, len(spread), 1) for width, spread in pairs)
        self.hint_gains = [(1 / spread).view(1, -1, 1, 1).bfloat16() for spread in hint_spreads]
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def learn(self, lesson: Lesson, hint_weight: float) -> float:
        """Adds to the gradients. Returns the mean cosine to the teacher."""
        with torch.autocast("cpu"):
            maps, embeddings = self.student(lesson.crops)
            read = [reader(found) for reader, found, _ in zip(self.readers, maps, lesson.hints, strict=False)]
        cosine = functional.cosine_similarity(embeddings.float(), lesson.targets).mean()
        doubt, wanted = (functional.normalize(each)[:, -1] for each in (embeddings.float(), lesson.targets))
        loss = 1 - cosine + DOUBT_WEIGHT * functional.mse_loss(doubt, wanted)
        # The gradients of the mean squared errors are given directly, which saves two passes over each map.
        slopes = [
            torch.addcmul(guess.detach(), hint, gain, value=-1).mul_(2 * hint_weight / guess.numel())
            for guess, hint, gain in zip(read, lesson.hints, self.hint_gains, strict=False)
        ]
        torch.autograd.backward([loss, *read], [torch.ones(()), *slopes])
        return cosine.item()

    def replica(self) -> "Learner":
        """A copy that shares the weights, with gradients and batch statistics of its own."""
        twin = copy.deepcopy(self)
        for theirs, ours in zip(twin.parameters(), self.parameters(), strict=True):
            theirs.data = ours.data
        return twin


def as_matrix(filters: Tensor) -> Tensor:
    """A view of channels-last filters, one to a row."""
    return filters.movedim(1, 3).reshape(len(filters), -1)


class Optimiser:
    """Muon for the matrices and AdamW for the rest, over one core's share of the weights."""

    def __init__(self, replicas: Sequence[Learner], core: int) -> None:
        every = list(zip(*(replica.parameters() for replica in replicas), strict=True))
        self.shared = sorted(every, key=lambda twins: twins[0].shape)[core :: len(replicas)]
        self.views = [self.view(twins[0].detach()) for twins in self.shared]
        matrices = [view for view in self.views if view.dim() == 2]
        others = [view for view in self.views if view.dim() != 2]
        self.parts = [
            torch.optim.Muon(matrices, MATRIX_RATE, weight_decay=0.02),
            torch.optim.AdamW(others, OTHER_RATE, betas=(0.9, 0.99), weight_decay=0.01),
        ]

    @staticmethod
    def view(weights: Tensor) -> Tensor:
        return as_matrix(weights) if weights.dim() == 4 and weights.shape[1] > 1 else weights

    def step(self, rate: float) -> None:
        """`rate` is a share of the full learning rate."""
        for view, twins in zip(self.views, self.shared, strict=True):
            found = [self.view(twin.grad) for twin in twins if twin.grad is not None]
            view.grad = sum(found[1:], found[0]) if found else None
            for twin in twins:
                twin.grad = None
        for part in self.parts:
            part.param_groups[0]["lr"] = part.defaults["lr"] * rate
            part.step()
