"""Writes a student as an ONNX file, with its normalisations folded in and its weights in 8 bits."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from student import LENGTH, SIDE, Residual, Student

# Names `space.npy`, and not the weights: any student of that space can serve the same galleries.
MODEL_ID = "compact-1"
# A filter's largest weight, in steps. Finer steps gain nothing that shows, and the file compresses less.
PEAK = 80


class Writer:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def constant(self, values: Tensor) -> str:
        name = f"c{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values.numpy()), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"m{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def convolution(self, source: str, layer: nn.Conv2d, border: tuple[int, ...]) -> str:
        """`border` is a padding that came before it: left, right, top, bottom."""
        steps = layer.weight.abs().amax((1, 2, 3), keepdim=True).clamp(min=1e-12) / PEAK
        whole = (layer.weight / steps).round().to(torch.int8)
        stored = self.constant(whole), self.constant(steps.flatten())
        filters = self.node("DequantizeLinear", *stored, axis=0)
        bias = [] if layer.bias is None else [self.constant(layer.bias)]
        pads = [border[side] + int(layer.padding[0]) for side in (2, 0, 3, 1)]
        shape = {"strides": layer.stride, "pads": pads, "group": layer.groups}
        return self.node("Conv", source, filters, *bias, **shape)

    def normalisation(self, source: str, layer: nn.BatchNorm2d) -> str:
        assert layer.running_mean is not None and layer.running_var is not None
        ones = torch.ones(layer.num_features)
        values = ones, 0 * ones, layer.running_mean, layer.running_var
        return self.node("BatchNormalization", source, *map(self.constant, values))

    def chain(self, source: str, layers: Iterable[nn.Module]) -> str:
        waiting = list(layers)
        border: tuple[int, ...] = (0, 0, 0, 0)
        while waiting:
            match layer := waiting.pop(0):
                case Residual():
                    source = self.node("Add", source, self.chain(source, layer))
                case nn.Sequential():
                    waiting[:0] = layer
                case nn.ZeroPad2d():
                    border = layer.padding
                case nn.Conv2d() if waiting and isinstance(waiting[0], nn.BatchNorm2d):
                    waiting[0] = fuse_conv_bn_eval(layer, waiting[0])
                case nn.Conv2d():
                    source, border = self.convolution(source, layer, border), (0, 0, 0, 0)
                case nn.BatchNorm2d():
                    source = self.normalisation(source, layer)
                case nn.ReLU():
                    source = self.node("Relu", source)
                case _:
                    raise TypeError(f"There is no way to write {layer}.")
        return source


@torch.no_grad()
def to_onnx(student: Student) -> bytes:
    writer = Writer()
    student.eval()
    output = writer.node("Flatten", writer.chain("crop", [*student.stages, student.head]))
    ends = [("crop", [1, 3, SIDE, SIDE]), (output, [1, LENGTH])]
    crop, embedding = (helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, s) for n, s in ends)
    graph = helper.make_graph(writer.nodes, MODEL_ID, [crop], [embedding], writer.constants)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    return sealed(model.SerializeToString())


def sealed(model: bytes) -> bytes:
    """Ends the file with a `doc_string` of the id and the CRC-32 of all before it, as Rust expects."""
    blank = onnx.ModelProto(doc_string=f"{MODEL_ID} {0:08x}").SerializeToString()
    start = model + blank[:-8]
    return start + f"{zlib.crc32(start):08x}".encode()
