"""The training photos, as aligned 112 x 112 crops."""

import json
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

from views import CROP
from wear import detail

# The share of draws that come from LFW, whose few photos are the sharp ones.
LFW_SHARE = 0.3
PARTNERS = 64


@dataclass
class Photos:
    """`crops` are N x 112 x 112 x 3 bytes. `people` numbers LFW's people, and is -1 for FairFace."""

    crops: Tensor
    people: Tensor

    def levels(self, chosen: Tensor | slice) -> Tensor:
        return self.crops[chosen].permute(0, 3, 1, 2).contiguous().float().div_(255)

    def where(self, chosen: Tensor | slice) -> "Photos":
        return Photos(self.crops[chosen], self.people[chosen])

    def spread(self, count: int) -> "Photos":
        """About this many, evenly spaced."""
        return self.where(slice(None, None, max(1, len(self.people) // count)))


def read_photos(data: Path, cache: Path) -> tuple[Photos, Photos]:
    """The photos to train on, and those held out: a sixth of LFW's people, and a fortieth of FairFace."""
    if not cache.exists():
        torch.save(gather(data), cache)
    crops, people = torch.load(cache)
    held = torch.where(people < 0, torch.arange(len(people)) % 40 == 0, people % 6 == 0)
    photos = Photos(crops, people)
    return photos.where(~held), photos.where(held)


def gather(data: Path) -> tuple[Tensor, Tensor]:
    aligner = ["node", str(Path(__file__).with_name("align.mjs")), str(data / "lfw/train")]
    names, pixels = subprocess.check_output(aligner).split(b"\n", 1)
    lfw = np.frombuffer(pixels, np.uint8).reshape(-1, CROP, CROP, 3)
    files = sorted((data / "fairface/train").iterdir())
    fairface = np.stack([np.asarray(Image.open(file).convert("RGB")) for file in files])
    people = [zlib.crc32(name.encode()) for name in json.loads(names)] + [-1] * len(fairface)
    return torch.from_numpy(np.concatenate([lfw, fairface])), torch.tensor(people)


def look_at(faces: Tensor) -> tuple[Tensor, Tensor]:
    """Each face's thumbnail, and the share of its contrast that is fine detail."""
    return functional.avg_pool2d(faces, 10).flatten(1), detail(faces[:, 1], 1)


class Pairs:
    """Draws a photo together with one of like pose and light, so that the two blend well."""

    def __init__(self, photos: Photos) -> None:
        self.photos = photos
        batches = torch.arange(len(photos.people)).split(256)
        looks = [look_at(photos.levels(batch)[..., 32:, 16:96]) for batch in batches]
        small, sharpness = (torch.cat(part) for part in zip(*looks, strict=True))
        # Cameras give sharp faces, so the sharpest are drawn five times as often as the softest.
        weights = 1 + 4 * sharpness.argsort().argsort() / len(sharpness)
        named = photos.people >= 0
        shares = torch.where(named, LFW_SHARE / named.sum(), (1 - LFW_SHARE) * weights / weights[~named].sum())
        self.bounds = shares.double().cumsum(0)
        count = min(PARTNERS + 1, len(small))
        nearest = [torch.cdist(small[batch], small).topk(count, largest=False) for batch in batches]
        self.partners = torch.cat([found.indices[:, 1:] for found in nearest])

    def draw(self, count: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        places = torch.rand(count, generator=generator, dtype=torch.double) * self.bounds[-1]
        first = torch.searchsorted(self.bounds, places)
        rank = torch.randint(self.partners.shape[1], (count,), generator=generator)
        return self.photos.levels(first), self.photos.levels(self.partners[first, rank])
