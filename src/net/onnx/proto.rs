//! The few messages of `onnx.proto` that a model needs. The numbers are their field tags.

use bytes::Bytes;

use super::message::Message;
use super::unsupported;
use crate::error::{Result, ensure};
use crate::net::constant::{Constant, Encoding};
use crate::net::{damaged, limits};

/// A `GraphProto`.
pub(super) struct Model<'a> {
    file: &'a Bytes,
    graph: Message<'a>,
}

impl<'a> Model<'a> {
    pub fn new(file: &'a Bytes) -> Result<Self> {
        ensure!(
            !file.starts_with(b"version https://git-lfs"),
            BadModel,
            "it is a Git LFS pointer and not the file itself. Run `git lfs pull`, or download the file"
        );
        // Every writer puts the format's version first.
        ensure!(file.first() == Some(&8), BadModel, "it is not an ONNX file");
        let model = Message::new(file)?;
        // The operator sets come after the graph, so a file that ends with the graph was cut there.
        if model.all_bytes(7).count() != 1 || model.all_bytes(8).count() == 0 {
            return Err(damaged());
        }
        Ok(Self { file, graph: model.message(7)? })
    }

    pub fn operators(&self) -> impl Iterator<Item = Result<Operator<'a>>> {
        self.graph.messages(1).map(|node| Operator::new(self.file, node?))
    }

    pub fn initializers(&self) -> impl Iterator<Item = Result<(&'a [u8], Constant)>> {
        self.graph.messages(5).map(|tensor| {
            tensor.and_then(|tensor| Ok((tensor.bytes(8), constant(self.file, &tensor)?)))
        })
    }

    /// Each input's name and lengths. A length that the file leaves open is 0.
    pub fn inputs(&self) -> impl Iterator<Item = Result<(&'a [u8], Vec<usize>)>> {
        self.graph.messages(11).map(|input| {
            let input = input?;
            let shape = input.message(2)?.message(1)?.message(2)?;
            let dims =
                shape.messages(1).take(limits::AXES).map(|dim| length(dim?.integer(1).max(0)));
            Ok((input.bytes(1), dims.collect::<Result<_>>()?))
        })
    }

    pub fn outputs(&self) -> impl Iterator<Item = Result<&'a [u8]>> {
        self.graph.messages(12).map(|output| Ok(output?.bytes(1)))
    }
}

/// A size that is far enough from overflow to be added to a few others.
#[inline(never)]
pub(super) fn length(value: i64) -> Result<usize> {
    ensure!(value >= 0, BadModel, "it has a negative size");
    limits::count(
        &[usize::try_from(value).unwrap_or(usize::MAX)],
        limits::WEIGHTS,
        "values along one axis",
    )
}

/// A `TensorProto`.
fn constant(file: &Bytes, tensor: &Message) -> Result<Constant> {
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
        other => return unsupported(&format!("a constant of ONNX's type {other}")),
    };
    let raw = tensor.bytes(9);
    if !raw.is_empty() {
        return Constant::new(&dims, file.slice_ref(raw), encoding);
    }
    let mut bytes = Vec::new();
    tensor.all_bytes(4).for_each(|floats| bytes.extend_from_slice(floats));
    // Wide integers hold shapes and biases. A longer list of them could grow eightfold here.
    let limit = if encoding.size() > 2 { limits::CHANNELS * 8 } else { 2 * limits::WEIGHTS };
    tensor.each_integer(if encoding == Encoding::I64 { 7 } else { 5 }, &mut |value| {
        bytes.extend_from_slice(&value.to_le_bytes()[..encoding.size()]);
        limits::count(&[bytes.len()], limit, "bytes in one list of integers").map(drop)
    })?;
    Constant::new(&dims, bytes.into(), encoding)
}

/// A `NodeProto`.
pub(super) struct Operator<'a> {
    file: &'a Bytes,
    pub kind: &'a [u8],
    pub domain: &'a [u8],
    /// An optional input that is left out has an empty name.
    pub inputs: Vec<&'a [u8]>,
    pub output: &'a [u8],
    attributes: Vec<Message<'a>>,
}

impl<'a> Operator<'a> {
    fn new(file: &'a Bytes, node: Message<'a>) -> Result<Self> {
        let entries = node.all_bytes(1).count().max(node.all_bytes(5).count());
        limits::count(&[entries], limits::PARTS, "inputs or attributes on one operator")?;
        Ok(Self {
            file,
            kind: node.bytes(4),
            domain: node.bytes(7),
            inputs: node.all_bytes(1).collect(),
            output: node.all_bytes(2).next().unwrap_or_default(),
            attributes: node.messages(5).collect::<Result<_>>()?,
        })
    }

    pub fn attribute_names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.attributes.iter().map(|attribute| attribute.bytes(1))
    }

    #[inline(never)]
    fn attribute(&self, name: &str) -> Option<&Message<'a>> {
        self.attributes.iter().find(|attribute| attribute.bytes(1) == name.as_bytes())
    }

    #[inline(never)]
    pub fn float(&self, name: &str) -> Option<f32> {
        self.attribute(name).map(|value| {
            value.bytes(2).first_chunk().map_or(0.0, |&bytes| f32::from_le_bytes(bytes))
        })
    }

    #[inline(never)]
    pub fn integer(&self, name: &str) -> Option<i64> {
        self.attribute(name).map(|value| value.integer(3))
    }

    /// Empty if the attribute is missing.
    #[inline(never)]
    pub fn text(&self, name: &str) -> &'a [u8] {
        self.attribute(name).map(|value| value.bytes(4)).unwrap_or_default()
    }

    pub fn tensor(&self, name: &str) -> Result<Option<Constant>> {
        self.attribute(name).map(|value| constant(self.file, &value.message(5)?)).transpose()
    }

    #[inline(never)]
    pub fn integers(&self, name: &str) -> Result<Option<Vec<i64>>> {
        self.attribute(name).map(|value| value.integers(8)).transpose()
    }
}
