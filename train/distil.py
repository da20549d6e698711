"""Trains the compact network, and writes it to weights/. Run again, it goes on from its last checkpoint."""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import nn

import trial
from export import to_onnx
from learner import Learner, Optimiser
from lessons import Lessons, ask, embed
from photos import Pairs, Photos, read_photos
from space import Space
from student import Student
from teacher import Teacher

ROOT = Path(__file__).parent.parent
CORES = 2
# In a step, each core makes this many new views, and learns from this many batches.
NEW_VIEWS, LESSONS = 12, 2
WARM_UP, HINTED_STEPS, CHECKPOINT_EVERY = 100, 12_000, 500


@dataclass
class Run:
    steps: int
    cooldown: int
    seed: int
    work: Path
    start: Path | None = None
    space: Path = ROOT / "train/space.npy"
    ring: int = 8192
    # A larger batch would leave the processor's cache.
    batch: int = 32

    def rate(self, step: int) -> float:
        """The learning rate, as a share of the full one."""
        return min(1, (self.steps - step) / self.cooldown)

    def hint_weight(self, step: int) -> float:
        """Hints speed up the start, and later take capacity from the embedding."""
        return 0.0 if step > HINTED_STEPS or self.rate(step) < 0.4 else 0.03 + 0.4 * 0.5 ** (step / 2500)


def study(learner: Learner, lessons: Lessons, batch: int, hint_weight: float) -> float:
    lessons.add(NEW_VIEWS)
    drawn = (lessons.draw(batch, hint_weight > 0) for _ in range(LESSONS))
    return sum(learner.learn(lesson, hint_weight) for lesson in drawn) / LESSONS


def save(step: int, learner: Learner, path: Path) -> None:
    """In half precision, so that a milestone is small enough to commit."""
    draft, weights = path.with_suffix(".part"), learner.state_dict()
    weights = {name: values for name, values in weights.items() if values.is_floating_point()}
    torch.save((step, {name: values.half() for name, values in weights.items()}), draft)
    draft.replace(path)


def train(run: Run, teacher: nn.Module, photos: Photos, held_out: Photos, log: Callable[[str], None]) -> Student:
    torch.manual_seed(run.seed)
    space = Space(run.space, lambda: embed(teacher, photos.spread(4000)))
    targets = space.place(embed(teacher, held_out))
    hints = ask(teacher, photos.spread(80).levels(slice(None)))[1]
    learner, start = Learner([hint.float().std((0, 2, 3)) for hint in hints]), 0
    checkpoint = run.work / "checkpoint.pt"
    earlier = checkpoint if checkpoint.exists() else run.start
    if earlier:
        start, weights = torch.load(earlier)
        learner.load_state_dict(learner.state_dict() | weights)

    replicas = [learner, *(learner.replica() for _ in range(1, CORES))]
    optimisers = [Optimiser(replicas, core) for core in range(CORES)]
    pairs, seeds = Pairs(photos), np.random.SeedSequence([run.seed, start]).generate_state(CORES)
    rings = [Lessons(teacher, space, pairs, run.ring, int(seed)) for seed in seeds]
    # One thread a core, each with operators of its own, is faster than operators that share both cores.
    torch.set_num_threads(1)
    with ThreadPoolExecutor(CORES, initializer=partial(torch.set_num_threads, 1)) as pool:
        list(pool.map(Lessons.fill, rings))
        cosines: list[float] = []
        began = time.monotonic()
        for step in range(start, run.steps):
            # The last steps fit the weights to the statistics that ship, not to each batch's.
            for replica in replicas:
                replica.train(run.rate(step) > 0.06)
            cosines += pool.map(partial(study, batch=run.batch, hint_weight=run.hint_weight(step)), replicas, rings)
            rate = run.rate(step) * min(1, (step - start + 1) / WARM_UP)
            list(pool.map(partial(Optimiser.step, rate=rate), optimisers))
            if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == run.steps:
                save(step + 1, learner, checkpoint)
                speed = len(cosines) * LESSONS * run.batch / (time.monotonic() - began)
                summary = trial.report(learner.student, held_out, targets)
                log(f"step {step + 1}, {speed:.0f} views/s, cosine {np.mean(cosines):.4f}; {summary}")
                cosines, began = [], time.monotonic()
    return learner.student


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teacher", type=Path, required=True, help="the .espdl file")
    parser.add_argument("--data", type=Path, required=True, help="holds fairface/train and lfw/train")
    parser.add_argument("--steps", type=int, required=True, help="in all, of 128 views each")
    parser.add_argument("--cooldown", type=int, required=True, help="the last steps, in which the rate falls to 0")
    parser.add_argument("--start", type=Path, help="a checkpoint to go on from (default: random weights)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--work", type=Path, default=ROOT / ".cache/train", help="for the checkpoint and the crops")
    parser.add_argument("--output", type=Path, default=ROOT / "weights/compact.onnx")
    given = parser.parse_args()

    given.work.mkdir(parents=True, exist_ok=True)
    # PyTorch's types leave out `memory_format`.
    teacher = Teacher(given.teacher).to(torch.bfloat16, memory_format=torch.channels_last)  # type: ignore[call-overload]
    photos, held_out = read_photos(given.data, given.work / "photos.pt")
    run = Run(given.steps, given.cooldown, given.seed, given.work, given.start)
    given.output.write_bytes(to_onnx(train(run, teacher, photos, held_out, partial(print, flush=True))))


if __name__ == "__main__":
    main()
