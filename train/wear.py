"""How poor a picture is, whatever its face.

From a poor picture the student guesses less by the face and more by the camera, so strangers before one
camera come near each other. It is therefore taught to report such wear as doubt.
"""

import torch
from torch import Tensor

from student import LEFT, TOP

# The rows and columns from the brows to the lips, in the student's crop.
INNER = (slice(38 - TOP, 102 - TOP), slice(24 - LEFT, 88 - LEFT))


def ramp(values: Tensor, fine: float, worn: float) -> Tensor:
    return ((values - fine) / (worn - fine)).clamp(0, 1)


def detail(levels: Tensor, axis: int) -> Tensor:
    """Squared changes over 1 pixel against those over 4: 1/16 on a slope, 1/4 at a step, and 1 in noise."""
    length = levels.shape[axis]
    changes = (levels.narrow(axis, step, length - step) - levels.narrow(axis, 0, length - step) for step in (1, 4))
    fine, coarse = (change.square().mean((1, 2)) for change in changes)
    return fine / (coarse + 1e-6)


def wear(crops: Tensor) -> Tensor:
    """From 0 for a good crop, to 1 for one that is plainly blurred. Noise, darkness and burning out give half."""
    green = crops[:, 1, INNER[0], INNER[1]]
    sharpness = torch.minimum(detail(green, 1), detail(green, 2))
    blurred, noisy = ramp(sharpness, 0.087, 0.077), ramp(sharpness, 0.21, 0.26)
    dark, burnt = ramp(green.mean((1, 2)), 0.12, 0.06), ramp((green > 0.97).float().mean((1, 2)), 0.15, 0.4)
    # The others make the student's guess shorter by themselves, which blur does only when it is strong.
    return torch.maximum(blurred, 0.5 * torch.stack([noisy, dark, burnt]).amax(0))
