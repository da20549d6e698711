"""Trains for a few steps on made-up pictures, with a made-up teacher. Run by `npm test -- train`."""

import tempfile
import unittest
import zlib
from pathlib import Path

import onnx
import torch
from onnx.reference import ReferenceEvaluator
from torch import nn
from torch.nn import functional

import distil
from export import to_onnx
from photos import Photos
from student import Student


class MadeUpTeacher(nn.Module):
    def __init__(self):
        super().__init__()
        shapes = [(64, 4), (128, 8), (128, 8), (128, 16)]
        self.maps = nn.ModuleList(nn.Conv2d(3, count, stride, stride) for count, stride in shapes)
        self.last = nn.Linear(3 * 4 * 4, 512)
        self.requires_grad_(False)

    def forward(self, crops):
        small = functional.adaptive_avg_pool2d(crops, 4).flatten(1)
        return [layer(crops) for layer in self.maps], self.last(small)


def made_up_photos(count):
    coarse = torch.rand(count, 3, 4, 4)
    crops = (functional.interpolate(coarse, 112, mode="bilinear") * 255).byte().permute(0, 2, 3, 1)
    return Photos(crops, torch.arange(count) // 2 - count // 4)


def train(folder, *stops):
    """Trains up to each number of steps in turn. Returns the student, and the lines of the log."""
    torch.manual_seed(0)
    # Training leaves one thread, and their number changes the order of sums.
    torch.set_num_threads(1)
    teacher, photos, log = MadeUpTeacher().bfloat16(), made_up_photos(160), []
    for steps in stops:
        run = distil.Run(steps, 1, seed=1, work=folder, space=folder / "space.npy", ring=32, batch=8)
        student = distil.train(run, teacher, photos, photos.where(slice(72, 88)), log.append)
    return student, log


class Training(unittest.TestCase):
    def test_a_run_is_seeded_and_resumes_from_its_checkpoint(self):
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            (first, log), (second, _) = train(Path(one), 2, 3), train(Path(other), 2, 3)
        self.assertEqual([line.split(",")[0] for line in log], ["step 2", "step 3"])
        self.assertTrue(to_onnx(first) == to_onnx(second), "two runs with one seed differ")
        self.assertTrue(first.stages[0][4][3].weight.any(), "a layer that starts at zero has not learnt")

    def test_the_file_computes_what_the_student_does(self):
        torch.manual_seed(0)
        student, crops = Student(), torch.rand(1, 3, 96, 96) * 2 - 1
        for name, values in student.state_dict().items():
            if values.is_floating_point():
                values.add_(torch.rand_like(values) if "running_var" in name else torch.randn_like(values) * 0.03)
        file = to_onnx(student)
        model = onnx.load_from_string(file)
        # The reference runtime knows DequantizeLinear only from this version on.
        model.opset_import[0].version = 19
        (written,) = ReferenceEvaluator(model).run(None, {"crop": crops.numpy()})
        self.assertGreater(functional.cosine_similarity(torch.tensor(written), student(crops)[1]).item(), 0.999)
        self.assertTrue(file.endswith(f"compact-1 {zlib.crc32(file[:-8]):08x}".encode()))
