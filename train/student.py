"""The network that ships: 96 x 96 pixels in, 128 values out."""

from torch import Tensor, nn

LENGTH = 128
SIDE = 96
# The student's part of the 112 x 112 crop. The teacher makes almost no use of the rest.
TOP, LEFT = 16, 8


def normalise(channels: int, gain: bool = False) -> nn.BatchNorm2d:
    """With no gain, all channels suit the executor's one scale for a pixel."""
    return nn.BatchNorm2d(channels, momentum=0.01, affine=gain)


def widen(channels: int, hidden: int, side: int, stride: int, padding: int) -> list[nn.Module]:
    filters = nn.Conv2d(channels, hidden, side, stride, padding, bias=False)
    return [filters, normalise(hidden, gain=True), nn.ReLU(inplace=True)]


def halve(channels: int, hidden: int, result: int, padding: int) -> list[nn.Module]:
    narrow = nn.Conv2d(hidden, result, 1, bias=False)
    return [*widen(channels, hidden, 3, 2, padding), narrow, normalise(result)]


class Residual(nn.Sequential):
    """Adds a change to its input. The change starts at nothing."""

    def __init__(self, layers: list[nn.Module], hidden: int, channels: int) -> None:
        narrow = nn.Conv2d(hidden, channels, 1)
        nn.init.zeros_(narrow.weight)
        super().__init__(*layers, narrow)

    def forward(self, input: Tensor) -> Tensor:
        change: Tensor = super().forward(input)
        return input + change


def dense(channels: int, hidden: int) -> Residual:
    """Learns fastest, and runs at the processor's full speed."""
    return Residual(widen(channels, hidden, 3, 1, 1), hidden, channels)


def separable(channels: int, hidden: int) -> Residual:
    """Mixes neighbours channel by channel, and so has more units for its weights."""
    mix = nn.Conv2d(channels, channels, 3, padding=1, groups=channels, bias=False)
    mix.weight.data[:, 0, 1, 1] += 0.5
    layers = [mix, normalise(channels), nn.Conv2d(channels, hidden, 1), nn.ReLU(inplace=True)]
    return Residual(layers, hidden, channels)


class Student(nn.Module):
    """Takes N x 3 x 96 x 96 RGB from -1 to 1. Gives each stage's map, and the embedding."""

    # The channels of each stage, which ends where the teacher has a map to compare it with.
    WIDTHS = (32, 96, 96, 128)

    def __init__(self) -> None:
        super().__init__()
        fine, middle, _, coarse = self.WIDTHS
        self.stages = nn.ModuleList(
            [
                # 24 x 24
                nn.Sequential(*widen(3, 64, 8, 4, 2), nn.Conv2d(64, fine, 1), dense(fine, 64)),
                # 12 x 12
                nn.Sequential(*halve(fine, 128, middle, 1), dense(middle, 96), separable(middle, 256)),
                nn.Sequential(dense(middle, 96), separable(middle, 256), separable(middle, 256)),
                # 6 x 6, padded on the right and above so that the cells lie where the teacher's do
                nn.Sequential(
                    nn.ZeroPad2d((0, 1, 1, 0)),
                    *halve(middle, 192, coarse, 0),
                    separable(coarse, 384),
                    dense(coarse, 160),
                    separable(coarse, 384),
                    dense(coarse, 160),
                    separable(coarse, 384),
                ),
            ]
        )
        self.head = nn.Sequential(
            normalise(coarse),
            nn.Conv2d(coarse, 512, 1),
            nn.ReLU(inplace=True),
            Weigh(512, SIDE // 16),
            nn.Conv2d(512, LENGTH, 1),
        )

    def forward(self, crops: Tensor) -> tuple[list[Tensor], Tensor]:
        maps = []
        for stage in self.stages:
            crops = stage(crops)
            maps.append(crops)
        return maps, self.head(crops).flatten(1)


class Weigh(nn.Conv2d):
    """A depthwise convolution as large as its map, which PyTorch's own kernel is slow at."""

    def __init__(self, channels: int, side: int) -> None:
        super().__init__(channels, channels, side, groups=channels, bias=False)

    def forward(self, input: Tensor) -> Tensor:
        weights = self.weight.transpose(0, 1).to(input.dtype)
        return (input * weights).sum((2, 3), keepdim=True)
