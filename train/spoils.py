"""Hides much of a face from the student, and not from the teacher.

The student then learns to say that it does not know, where it would otherwise give every masked or
half-lit stranger one confident answer. All take and give the student's crops, from 0 to 1.
"""

import torch
from torch import Tensor
from torch.nn import functional

from space import MASKED_DOUBT, SUNGLASSES_DOUBT
from student import LEFT, SIDE, TOP
from views import COLUMNS, EYE_OFFSET, EYE_ROW, MIDDLE, ROWS, Dice

# Each pixel's distance right of the face's middle, and its row in the 112 x 112 crop.
X = COLUMNS[..., LEFT : LEFT + SIDE] - MIDDLE
Y = ROWS[..., TOP : TOP + SIDE, :]
NOSE_ROW = 70


def head_normals() -> Tensor:
    """Of an ellipsoid with a nose and eye sockets, 1 x 3 x 96 x 96."""
    head = 40 * (1 - (X / 50) ** 2 - ((Y - 60) / 85) ** 2).clamp(min=0.01).sqrt()
    along = (Y - NOSE_ROW) / torch.where(Y > NOSE_ROW, 7, 17)
    nose = 13 * (-((X / 7) ** 2) - along**2).exp()
    sockets = 6 * (-(((X.abs() - 16) / 11) ** 2) - ((Y - EYE_ROW) / 8) ** 2).exp()
    down, across = torch.gradient(head + nose - sockets, dim=(2, 3))
    return functional.normalize(torch.cat([-across, -down, torch.ones_like(down)], 1))


NORMALS = head_normals()


def side_light(crops: Tensor, dice: Dice) -> Tensor:
    turn, rise = dice.between(0.6, 1.9) * dice.normal(1).sign(), dice.between(-0.8, 1.2)
    lamp = torch.cat([turn.sin() * rise.cos(), -rise.sin(), turn.cos() * rise.cos()], 1)
    facing = (NORMALS * lamp).sum(1, keepdim=True) + dice.field(0.15, 1, 8, SIDE)
    lit = crops * (dice.between(0.02, 0.25) + dice.between(0.6, 2) * facing.clamp(min=0))
    return torch.lerp(lit, lit.mean(1, keepdim=True), dice.chance(0.5))


def mask(crops: Tensor, dice: Dice) -> Tensor:
    """From a mask that is cut to the jaw, to a scarf or a sheet across the whole picture."""
    power, width = dice.between(2, 6), dice.between(34, 55) + 40 * dice.chance(0.3)
    top = dice.between(58, 78) + dice.between(-0.1, 0.25).clamp(min=0) * X.abs()
    cloth = ((X / width).abs() ** power + ((Y - 70) / 52).abs() ** power < 1) & (top < Y)
    return torch.lerp(crops, dice.between(0.05, 1) * dice.between(0.75, 1, 3), cloth.float())


def sunglasses(crops: Tensor, dice: Dice) -> Tensor:
    power = dice.between(2, 6)
    across = (X.abs() - EYE_OFFSET).abs() / dice.between(12, 22)
    lenses = across**power + ((Y - EYE_ROW).abs() / dice.between(7, 14)) ** power < 1
    return torch.lerp(crops, dice.between(0, 0.2), lenses.float())


def cut(crops: Tensor, dice: Dice) -> Tensor:
    """As if the photo ended close to the face, so that its edge is repeated."""
    x = X.clamp(-dice.between(27, 42), dice.between(27, 42)) + MIDDLE - LEFT
    y = Y.clamp(dice.between(20, 44), dice.between(100, 115)) - TOP
    grid = torch.cat(torch.broadcast_tensors(x, y), 1).permute(0, 2, 3, 1) * (2 / (SIDE - 1)) - 1
    return functional.grid_sample(crops, grid, "bilinear", "border", True)


def blur(crops: Tensor, dice: Dice) -> Tensor:
    """Out of focus, or smeared along one axis."""
    side, kind = int(dice.between(8, 48)[0]), int(dice.between(0, 4)[0])
    size = [(SIDE, side), (side, SIDE), (side + 4, side + 4), (side + 4, side + 4)][kind]
    small = functional.interpolate(crops, size, mode="area")
    return functional.interpolate(small, SIDE, mode="bicubic" if side % 2 else "bilinear")


def darken(crops: Tensor, dice: Dice) -> Tensor:
    return crops * dice.between(0.05, 0.3) + dice.normal(1, 3, SIDE) * dice.between(0, 0.02)


def burn(crops: Tensor, dice: Dice) -> Tensor:
    return crops * dice.between(1.4, 2.6)


def grain(crops: Tensor, dice: Dice) -> Tensor:
    noise = torch.lerp(dice.normal(1, 3, SIDE), dice.normal(1, 1, SIDE), dice.chance(0.5))
    return crops + noise * dice.between(0.03, 0.12)


def spoil(crops: Tensor, dice: Dice) -> tuple[Tensor, Tensor]:
    """Also gives the doubt that each face's coverings add."""
    masked, shaded = dice.chance(0.2), dice.chance(0.15)
    crops = torch.lerp(crops, mask(crops, dice), masked)
    crops = torch.lerp(crops, sunglasses(crops, dice), shaded)
    for way, share in ((side_light, 0.35), (cut, 0.35), (blur, 0.4), (darken, 0.1), (burn, 0.08), (grain, 0.08)):
        crops = torch.lerp(crops, way(crops, dice), dice.chance(share))
    return crops.clamp(0, 1), (MASKED_DOUBT * masked + SUNGLASSES_DOUBT * shaded).flatten()
