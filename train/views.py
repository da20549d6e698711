"""Makes ever new pictures of faces from a fixed set. All are N x 3 x H x W, from 0 to 1."""

import torch
from torch import Tensor
from torch.nn import functional

from student import LEFT, SIDE, TOP

CROP = 112
# Pixel coordinates in the 112 x 112 crop, and where its template puts the eyes.
COLUMNS = torch.arange(CROP).float().view(1, 1, 1, CROP)
ROWS = COLUMNS.transpose(2, 3)
MIDDLE, EYE_ROW, EYE_OFFSET = 55.9, 51.6, 17.6


class Dice:
    """Seeded draws, one for each of `count` pictures, shaped to multiply them."""

    def __init__(self, generator: torch.Generator, count: int) -> None:
        self.generator, self.count = generator, count

    def between(self, low: float, high: float, channels: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(self.count, channels, 1, 1, generator=self.generator)

    def normal(self, spread: float, channels: int = 1, side: int = 1) -> Tensor:
        return spread * torch.randn(self.count, channels, side, side, generator=self.generator)

    def chance(self, share: float) -> Tensor:
        return (self.between(0, 1) < share).float()

    def field(self, spread: float, channels: int, knots: int, side: int) -> Tensor:
        """A smooth random surface."""
        coarse = self.normal(spread, channels, knots)
        return functional.interpolate(coarse, side, mode="bilinear", align_corners=True)


def student_part(pictures: Tensor, stride: int = 1) -> Tensor:
    """What lies under the student's crop, of a picture or of a map with this stride."""
    top, left, side = -(-TOP // stride), -(-LEFT // stride), SIDE // stride
    return pictures[..., top : top + side, left : left + side]


def blend(first: Tensor, second: Tensor, dice: Dice) -> Tensor:
    """A new person: some bands of the face from one, the rest from the other."""
    upper = torch.sigmoid((dice.between(35, 90) - ROWS) / dice.between(2, 8))
    inner = torch.sigmoid((dice.between(8, 34) - (COLUMNS - MIDDLE).abs()) / 4)
    mask = torch.lerp(upper, upper + inner - 2 * upper * inner, dice.chance(0.35))
    mask = torch.lerp(mask, dice.between(0.25, 0.5), dice.chance(0.25) * dice.between(0.5, 1))
    return torch.lerp(first, second, mask * dice.chance(0.6))


def reshape(pictures: Tensor, dice: Dice) -> Tensor:
    """Misaligns a little, and gives half of the faces other proportions."""
    shape = dice.field(0.022, 2, 7, CROP)
    # A face's two sides change alike.
    shape = (shape + shape.flip(3) * torch.tensor([-1.0, 1.0]).view(1, 2, 1, 1)) * 0.7
    x, y = (2 * COLUMNS + 1) / CROP - 1, (2 * ROWS + 1) / CROP - 1
    scale, turn = 1 + dice.normal(0.025), dice.normal(0.025)
    grid = torch.cat([scale * x - turn * y, turn * x + scale * y], 1)
    grid = grid + dice.normal(0.018, 2) + shape * dice.chance(0.5)
    return functional.grid_sample(pictures, grid.permute(0, 2, 3, 1), "bilinear", "border", False)


def refocus(pictures: Tensor, amount: Tensor) -> Tensor:
    """Sharpens by a positive amount, and blurs fully at -1."""
    taps = torch.tensor([1.0, 4.0, 6.0, 4.0, 1.0]) / 16
    side = pictures.shape[3]
    places = (torch.arange(side).view(-1, 1) + torch.arange(-2, 3)).clamp(0, side - 1)
    blur = torch.zeros(side, side).scatter_add_(1, places, taps.expand(side, 5))
    return torch.lerp(pictures, blur @ pictures @ blur.T, -amount)


def invent(first: Tensor, second: Tensor, dice: Dice) -> Tensor:
    """A 112 x 112 face for the teacher to describe. Most of the photos are soft, so many are sharpened."""
    faces = reshape(blend(first, second, dice), dice)
    return refocus(faces, dice.between(0, 2) * dice.chance(0.6)).clamp_(0, 1)


def spectacles(dice: Dice) -> Tensor:
    """How much of each pixel a pair of rims covers."""
    x = (student_part(COLUMNS.expand(1, 1, CROP, CROP))[:, :, :1] - MIDDLE - dice.normal(1.2)).abs()
    y = student_part(ROWS.expand(1, 1, CROP, CROP))[..., :1] - EYE_ROW - dice.between(0, 4)
    width, height = dice.between(12, 16), dice.between(6.5, 11)
    lens = (((x - EYE_OFFSET - 1) / width) ** 4 + (y / height) ** 4).sqrt().sqrt()
    bars = (y + height / 2).abs() + 9 * ((lens < 1) | (x > 41))
    rims = dice.between(0.7, 1.9) - torch.minimum((lens - 1).abs() * height, bars)
    return rims.clamp_(0, 1) * dice.between(0.4, 1)


def another_day(crops: Tensor, dice: Dice) -> Tensor:
    """The student's crop in other light, through another camera. The teacher never sees this."""
    strength = dice.between(0, 1) * dice.chance(0.7)
    crops = torch.lerp(crops, dice.between(0, 0.4), spectacles(dice) * dice.chance(0.08))
    crops = refocus(crops, dice.between(-1.2, 1).clamp(min=-1) * strength)
    colourless = torch.maximum(dice.between(-0.4, 0.7) * strength, dice.chance(0.1))
    crops = torch.lerp(crops, crops.mean(1, keepdim=True), colourless)
    side = torch.tanh((COLUMNS[..., LEFT : LEFT + SIDE] - dice.between(44, 68)) / dice.between(5, 40))
    light = dice.field(0.3, 1, 4, SIDE) + side * dice.normal(0.35) + dice.normal(0.3) - 0.1
    gain = (light * strength).exp_() * (dice.normal(0.12, 3) * strength).exp_()
    crops = (crops.clamp_(min=1e-3).log_() * (dice.normal(0.3) * strength).exp_()).exp_() * gain
    crops = torch.lerp(crops, dice.between(0.3, 0.9), dice.between(0, 0.4) * strength * dice.chance(0.4))
    noise = dice.normal(1, 1, SIDE) * dice.between(0, 0.03) * strength
    return (crops + noise).clamp_(0, 1)
