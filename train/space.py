"""The space of the descriptors, which the model's id names. It must never change under that id."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from student import LENGTH

# The last value of every target, beside a unit vector. The less of a face the student can make out, the
# shorter its best guess at the rest, and the nearer its descriptor lies to this axis. Such faces thus
# gather in one place, where the thresholds are tightest.
DOUBT = 0.3
# Some views give a guess that is confident, and too often a stranger's. They are given this much more.
MASKED_DOUBT, SUNGLASSES_DOUBT, WORN_DOUBT = 0.7, 0.1, 0.18


class Space:
    """The teacher's 127 main directions, and one axis of doubt."""

    def __init__(self, path: Path, embeddings: Callable[[], Tensor]) -> None:
        """Reads the directions, or finds them from the teacher's `embeddings` if there is no file yet."""
        if not path.exists():
            directions = torch.linalg.svd(functional.normalize(embeddings()), full_matrices=False)[2]
            np.save(path, directions[: LENGTH - 1].T.half().numpy())
        self.projection = torch.from_numpy(np.load(path)).float()

    def place(self, embeddings: Tensor) -> Tensor:
        """From N x 512 of the teacher's to N x 128 at unit length."""
        projected = functional.normalize(embeddings @ self.projection)
        return functional.normalize(functional.pad(projected, (0, 1), value=DOUBT))
