"""Reads Espressif's MobileFaceNet from its `.espdl` file, and runs it in float."""

import hashlib
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from flatbuffers import number_types
from flatbuffers.table import Table
from torch import Tensor, nn

SHA256 = "6dbab04ee99124e26ee931c8980595829d9133b043695fbf6ce6ca593c772e95"
HEADER_BYTES = 16
# The maps that guide the student: 64 x 28 x 28, 128 x 14 x 14 twice, and 128 x 7 x 7.
HINTS = ["186", "217", "241", "270"]


class Record:
    """A FlatBuffer table, with its fields by index. The schema mirrors ONNX."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.table = Table(data, position)

    def _field(self, index: int) -> int:
        return int(self.table.Offset(4 + 2 * index))

    def _items(self, index: int, size: int) -> range:
        field = self._field(index)
        start, count = (self.table.Vector(field), self.table.VectorLen(field)) if field else (0, 0)
        return range(start, start + count * size, size)

    def child(self, index: int) -> "Record":
        return Record(self.data, self.table.Indirect(self.table.Pos + self._field(index)))

    def children(self, index: int) -> list["Record"]:
        return [Record(self.data, self.table.Indirect(item)) for item in self._items(index, 4)]

    def text(self, index: int) -> str:
        return str(self.table.String(self.table.Pos + self._field(index)).decode())

    def texts(self, index: int) -> list[str]:
        return [self.table.String(item).decode() for item in self._items(index, 4)]

    def number(self, index: int, flags: type) -> int:
        return int(self.table.GetSlot(4 + 2 * index, 0, flags))

    def longs(self, index: int) -> list[int]:
        return [struct.unpack_from("<q", self.data, item)[0] for item in self._items(index, 8)]

    def blocks(self, index: int) -> bytes:
        items = self._items(index, 16)
        return self.data[items.start : items.stop]


@dataclass
class Node:
    operator: str
    inputs: list[str]
    output: str
    lists: dict[str, list[int]]


def read_node(node: Record) -> Node:
    lists = {attribute.text(0): attribute.longs(11) for attribute in node.children(5)}
    return Node(node.text(3), node.texts(0), node.texts(1)[0], lists)


def read_tensor(tensor: Record) -> Tensor:
    shape = tensor.longs(0)
    kind = {3: np.int8, 6: np.int32}[tensor.number(1, number_types.Int32Flags)]
    integers = np.frombuffer(tensor.blocks(8), kind)[: int(np.prod(shape))]
    return torch.tensor(integers * 2.0 ** tensor.longs(13)[0]).float().reshape(shape)


def convolution(node: Node, filters: Tensor, bias: Tensor) -> nn.Conv2d:
    height, width, channels, count = filters.shape
    depthwise = count == 1
    if depthwise:
        channels, count = 1, channels
    stride, padding = node.lists["strides"][0], node.lists["pads"][0]
    groups = count if depthwise else 1
    layer = nn.Conv2d(channels * groups, count, height, stride, padding, groups=groups)
    stored = filters.reshape(count // 16, height, width, channels, 16)
    layer.weight = nn.Parameter(stored.permute(0, 4, 3, 1, 2).reshape(layer.weight.shape))
    layer.bias = nn.Parameter(bias)
    return layer


class Teacher(nn.Module):
    """Takes N x 3 x 112 x 112 RGB from -1 to 1. Gives the maps that `HINTS` names, and 512 values."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        file = path.read_bytes()
        if hashlib.sha256(file).hexdigest() != SHA256:
            raise ValueError(f"{path} is not the teacher, whose sha256 is {SHA256}.")
        data = file[HEADER_BYTES:]
        graph = Record(data, struct.unpack_from("<I", data)[0]).child(7)
        tensors = {tensor.text(6): read_tensor(tensor) for tensor in graph.children(2)}
        self.nodes = [read_node(node) for node in graph.children(0)]
        self.layers = nn.ModuleDict()
        for node in self.nodes:
            weights = [tensors[name] for name in node.inputs if name in tensors]
            if node.operator == "Conv":
                self.layers[node.output] = convolution(node, *weights)
            elif node.operator == "PRelu":
                self.layers[node.output] = slopes = nn.PReLU(len(weights[0]))
                slopes.weight = nn.Parameter(weights[0].flatten())
        self.requires_grad_(False)

    def forward(self, crops: Tensor) -> tuple[list[Tensor], Tensor]:
        maps = {"input": crops}
        for node in self.nodes:
            first, *others = (maps[name] for name in node.inputs if name in maps)
            if node.operator == "Add":
                maps[node.output] = first + others[0]
            elif node.operator == "Concat":
                maps[node.output] = torch.cat([first, *others], 1)
            else:
                maps[node.output] = self.layers[node.output](first)
        return [maps[name] for name in HINTS], maps["embedding"].flatten(1)
