//! The few messages of `onnx.proto` that a model needs. The numbers are their field tags.

use bytes::Bytes;

use super::message::Message;
use crate::error::{Result, bail, ensure};
use crate::net::constant::{Constant, Encoding};
use crate::net::{damaged, limits};

/// A `GraphProto`.
pub(super) struct Model(Message);

impl Model {
    pub fn new(file: &Bytes) -> Result<Self> {
        ensure!(
            !file.starts_with(b"version https://git-lfs"),
            BadModel,
            "it is a Git LFS pointer and not the file itself. Run `git lfs pull`, or download the file"
        );
        // Every writer puts the format's version first.
        ensure!(file.first() == Some(&8), BadModel, "it is not an ONNX file");
        let model = Message::new(file.clone())?;
        // The operator sets come after the graph, so a file that ends with the graph was cut there.
        if model.all_bytes(7).count() != 1 || model.all_bytes(8).count() == 0 {
            return Err(damaged());
        }
        Ok(Self(model.message(7)?))
    }

    pub fn operators(&self) -> impl Iterator<Item = Result<Operator>> {
        self.0.messages(1).map(|node| Operator::new(node?))
    }

    pub fn initializers(&self) -> impl Iterator<Item = Result<(Bytes, Constant)>> {
        self.0
            .messages(5)
            .map(|tensor| tensor.and_then(|tensor| Ok((tensor.bytes(8), constant(&tensor)?))))
    }

    /// Each input's name and lengths. A length that the file leaves open is 0.
    pub fn inputs(&self) -> impl Iterator<Item = Result<(Bytes, Vec<usize>)>> {
        self.0.messages(11).map(|input| {
            let input = input?;
            let shape = input.message(2)?.message(1)?.message(2)?;
            let dims =
                shape.messages(1).take(limits::AXES).map(|dim| length(dim?.integer(1).max(0)));
            Ok((input.bytes(1), dims.collect::<Result<_>>()?))
        })
    }

    pub fn first_output(&self) -> Result<Bytes> {
        Ok(self.0.messages(12).next().ok_or_else(damaged)??.bytes(1))
    }
}

/// A size that is far enough from overflow to be added to a few others.
pub(super) fn length(value: i64) -> Result<usize> {
    ensure!(value >= 0, BadModel, "it has a negative size");
    limits::count(
        &[usize::try_from(value).unwrap_or(usize::MAX)],
        limits::WEIGHTS,
        "values along one axis",
    )
}

/// A `TensorProto`.
fn constant(tensor: &Message) -> Result<Constant> {
    ensure!(
        tensor.integer(14) == 0,
        BadModel,
        "its weights are in a separate file. Save it as one file, with `onnx.save(onnx.load(path), new_path)`"
    );
    let dims = tensor.integers(1)?.into_iter().map(length).collect::<Result<Vec<_>>>()?;
    let encoding = match tensor.integer(2) {
        1 => Encoding::F32,
        2 | 9 => Encoding::U8,
        3 => Encoding::I8,
        6 => Encoding::I32,
        7 => Encoding::I64,
        10 => Encoding::F16,
        other => bail!(BadModel, "it has constants of ONNX's type {other}, which is not supported"),
    };
    let raw = tensor.bytes(9);
    if !raw.is_empty() {
        return Constant::new(&dims, raw, encoding);
    }
    let mut bytes = Vec::new();
    tensor.all_bytes(4).for_each(|floats| bytes.extend_from_slice(&floats));
    // Wide integers hold shapes and biases. A longer list of them could grow eightfold here.
    let limit = if encoding.size() > 2 { 4 * limits::CHANNELS } else { 2 * limits::WEIGHTS };
    tensor.each_integer(if encoding == Encoding::I64 { 7 } else { 5 }, &mut |value| {
        bytes.extend_from_slice(&value.to_le_bytes()[..encoding.size()]);
        limits::count(&[bytes.len()], limit, "bytes in one list of integers").map(drop)
    })?;
    Constant::new(&dims, bytes.into(), encoding)
}

/// A `NodeProto`.
pub(super) struct Operator {
    pub kind: Bytes,
    pub domain: Bytes,
    /// An optional input that is left out has an empty name.
    pub inputs: Vec<Bytes>,
    pub output: Bytes,
    attributes: Vec<Message>,
}

impl Operator {
    fn new(node: Message) -> Result<Self> {
        let entries = node.all_bytes(1).count().max(node.all_bytes(5).count());
        limits::count(&[entries], limits::PARTS, "inputs or attributes on one operator")?;
        Ok(Self {
            kind: node.bytes(4),
            domain: node.bytes(7),
            inputs: node.all_bytes(1).collect(),
            output: node.all_bytes(2).next().unwrap_or_default(),
            attributes: node.messages(5).collect::<Result<_>>()?,
        })
    }

    fn attribute(&self, name: &str) -> Option<&Message> {
        self.attributes.iter().find(|attribute| attribute.bytes(1) == name)
    }

    pub fn float(&self, name: &str) -> Option<f32> {
        self.attribute(name).map(|value| {
            value.bytes(2).first_chunk().map_or(0.0, |&bytes| f32::from_le_bytes(bytes))
        })
    }

    pub fn integer(&self, name: &str) -> Option<i64> {
        self.attribute(name).map(|value| value.integer(3))
    }

    /// Empty if the attribute is missing.
    pub fn text(&self, name: &str) -> Bytes {
        self.attribute(name).map(|value| value.bytes(4)).unwrap_or_default()
    }

    pub fn tensor(&self, name: &str) -> Result<Option<Constant>> {
        self.attribute(name).map(|value| constant(&value.message(5)?)).transpose()
    }

    pub fn integers(&self, name: &str) -> Result<Option<Vec<i64>>> {
        self.attribute(name).map(|value| value.integers(8)).transpose()
    }
}
