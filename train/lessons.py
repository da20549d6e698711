"""Views together with the teacher's answers to them."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from photos import Pairs, Photos
from space import WORN_DOUBT, Space
from spoils import spoil
from views import CROP, Dice, another_day, invent, student_part
from wear import wear

# One view in this many is spoilt.
SPOILT_ONE_IN = 8


def as_input(pictures: Tensor) -> Tensor:
    return (pictures * 2 - 1).to(torch.bfloat16, memory_format=torch.channels_last)


def ask(teacher: nn.Module, faces: Tensor) -> tuple[Tensor, list[Tensor], Tensor]:
    """The faces and their mirror images, with the teacher's maps of each.

    Both get the mean of their two embeddings, which is a better one than either.
    """
    both = torch.cat([faces, faces.flip(3)])
    maps, embeddings = teacher(as_input(both))
    mean = functional.normalize(embeddings.float()).view(2, len(faces), -1).sum(0)
    hints = [student_part(found, CROP // found.shape[3]) for found in maps]
    return student_part(both), hints, mean.repeat(2, 1)


def embed(teacher: nn.Module, photos: Photos) -> Tensor:
    batches = torch.arange(len(photos.people)).split(8)
    return torch.cat([ask(teacher, photos.levels(batch))[2][: len(batch)] for batch in batches])


@dataclass
class Lesson:
    crops: Tensor
    hints: list[Tensor]
    targets: Tensor


class Lessons:
    """A ring of recent views. The teacher is as slow as the student, so each is used several times."""

    def __init__(self, teacher: nn.Module, space: Space, pairs: Pairs, size: int, seed: int) -> None:
        self.teacher, self.space, self.pairs, self.size = teacher, space, pairs, size
        self.generator = torch.Generator().manual_seed(seed)
        self.columns: list[Tensor] = []
        self.made = 0

    def add(self, count: int) -> None:
        dice = Dice(self.generator, count // 2)
        faces = invent(*self.pairs.draw(dice.count, self.generator), dice)
        crops, hints, embeddings = ask(self.teacher, faces)
        targets = self.space.place(embeddings)
        parts = [crops.mul(255).round().byte(), targets, *(hint.movedim(1, 3) for hint in hints)]
        self.columns = self.columns or [part.new_empty(self.size, *part.shape[1:]) for part in parts]
        places = (self.made + torch.arange(count)) % self.size
        for column, part in zip(self.columns, parts, strict=True):
            column.index_copy_(0, places, part)
        self.made += count

    def fill(self) -> None:
        """Makes enough views that the first steps do not repeat a few."""
        while self.made < self.size // 6:
            self.add(16)

    def draw(self, count: int, with_hints: bool) -> Lesson:
        places = torch.randint(min(self.made, self.size), (count,), generator=self.generator)
        wanted = self.columns if with_hints else self.columns[:2]
        crops, targets, *hints = (column.index_select(0, places) for column in wanted)
        spoilt = count // SPOILT_ONE_IN
        levels = crops.float().div_(255)
        levels[:spoilt], covered = spoil(levels[:spoilt], Dice(self.generator, spoilt))
        seen = another_day(levels, Dice(self.generator, count))
        targets[:spoilt, -1] += covered
        targets[:, -1] += WORN_DOUBT * wear(seen)
        return Lesson(as_input(seen), [hint.movedim(3, 1) for hint in hints], targets)
