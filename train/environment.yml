# PyPI's torch brings gigabytes of CUDA with it; conda-forge has a build for the processor alone.
channels: [conda-forge]
dependencies: [python=3.12, pytorch-cpu=2.10, numpy, onnx, pillow, python-flatbuffers]
