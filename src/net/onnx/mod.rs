//! Reads the ONNX files of face embedders and detectors, which take one RGB image.

mod arithmetic;
mod known;
mod layers;
mod message;
mod norm;
mod proto;
mod quantization;
mod shapes;
mod value;

use std::collections::BTreeMap;

use bytes::Bytes;

use super::constant::Constant;
use super::graph::Graph;
use super::shape::Shape;
use super::{UNSUPPORTED, damaged, limits, refusal};
use crate::error::{Error, Result, bail, ensure};
use message::quoted;
use proto::{Model, Operator};
use value::{Map, Value};

type Values<'a> = BTreeMap<&'a [u8], Value>;

/// An embedder, whose first output is one vector. `side` is the image's height and width, where the file leaves them open.
pub(super) fn read(file: &Bytes, side: usize) -> Result<Graph> {
    let model = Model::new(file)?;
    let (mut graph, values) =
        build(&model, |size| size.map(|length| if length == 0 { side } else { length }))?;
    let Some(Value::Map(output) | Value::Direction(output)) =
        values.get(model.outputs().next().ok_or_else(damaged)??)
    else {
        bail!(BadModel, "its first output is not computed from the image");
    };
    let output = output.clone().flattened(&mut graph)?;
    let shape = graph.shape(output.id);
    ensure!(
        shape.pixels() == 1,
        BadModel,
        "its output is a map of {shape}, and an embedder's is one vector"
    );
    graph.outputs = vec![vec![output.id]];
    Ok(graph)
}

/// A network whose outputs are maps with their channels last, at this height and width whatever the file says.
pub(super) fn read_maps(file: &Bytes, size: [usize; 2]) -> Result<Graph> {
    let model = Model::new(file)?;
    let (mut graph, values) = build(&model, |_| size)?;
    for name in model.outputs().take(limits::OPERATORS) {
        match values.get(name?) {
            Some(Value::Map(map)) if !map.channels_first => graph.outputs.push(vec![map.id]),
            _ => bail!(BadModel, "an output is not a map with its channels last"),
        }
    }
    Ok(graph)
}

/// `size` is given the file's height and width, with 0 for one that is open.
fn build<'a>(
    model: &'a Model<'a>,
    size: impl FnOnce([usize; 2]) -> [usize; 2],
) -> Result<(Graph, Values<'a>)> {
    let mut values = BTreeMap::new();
    for initializer in model.initializers() {
        let (name, constant) = initializer?;
        values.insert(name, Value::Constant(constant));
    }

    // Old exporters list the weights as inputs too, after the image.
    let mut inputs = model
        .inputs()
        .filter(|input| !input.as_ref().is_ok_and(|(name, _)| values.contains_key(name)));
    let (name, dims) = inputs.next().ok_or_else(damaged)??;
    drop(inputs);
    let (height, width, channels_first) = match dims[..] {
        [_, 3, height, width] => (height, width, true),
        [_, height, width, 3] => (height, width, false),
        _ => bail!(BadModel, "its input `{}` is not an image of three channels", quoted(name)),
    };
    let [height, width] = size([height, width]);
    let mut graph = Graph::new(Shape { height, width, channels: 3 })?;
    values.insert(name, Value::Map(Map::image(&graph, 0, channels_first)));

    for (index, operator) in model.operators().enumerate() {
        limits::count(&[index], limits::OPERATORS, "operators")?;
        let operator = operator?;
        let inputs = operator.inputs.iter().map(|name| match values.get(name) {
            None if !name.is_empty() => {
                bail!(BadModel, "it needs `{}`, which nothing computes", quoted(name))
            }
            value => Ok(value.cloned()),
        });
        let mut call =
            Call { operator: &operator, inputs: inputs.collect::<Result<_>>()?, graph: &mut graph };
        let value = call.apply().map_err(|error| match error {
            Error::BadModel(cause) => Error::BadModel(format!(
                "{cause} ({} `{}`)",
                quoted(operator.kind),
                quoted(operator.output)
            )),
            other => other,
        })?;
        values.insert(operator.output, value);
    }
    Ok((graph, values))
}

/// One operator on its way into the graph.
struct Call<'a> {
    operator: &'a Operator<'a>,
    inputs: Vec<Option<Value>>,
    graph: &'a mut Graph,
}

#[inline(always)]
fn unsupported<T>(what: &str) -> Result<T> {
    Err(refusal(what, UNSUPPORTED))
}

impl Call<'_> {
    fn apply(&mut self) -> Result<Value> {
        known::check(self.operator)?;
        let kind = self.operator.kind;
        // A matrix product reads a flattened map where it lies, and these others only pass it on.
        let passing = [
            "Gemm",
            "MatMul",
            "Identity",
            "Dropout",
            "Cast",
            "Shape",
            "Reshape",
            "Flatten",
            "Squeeze",
            "Unsqueeze",
        ];
        if !passing.into_iter().any(|kind| self.is(kind)) {
            for input in &mut self.inputs {
                if let Some(Value::Map(map)) = input {
                    *map = map.clone().flattened(self.graph)?;
                }
            }
        }
        if let Some(value) = self.normalization()? {
            return Ok(value);
        }
        Ok(Value::Map(match kind {
            b"Conv" => self.conv()?,
            b"Gemm" | b"MatMul" => self.fully_connected()?,
            b"MaxPool" | b"AveragePool" => self.pool(kind == b"MaxPool")?,
            b"GlobalAveragePool" | b"ReduceMean" => self.global_average(kind == b"ReduceMean")?,
            b"Resize" => self.enlarge()?,
            b"Pad" => self.pad()?,
            b"BatchNormalization" => self.batch_normalization()?,
            b"Add" | b"Sub" | b"Mul" | b"Div" => self.binary(self.input(0)?.clone(), 1)?,
            b"Sum" => self.sum()?,
            b"Relu" | b"LeakyRelu" | b"PRelu" | b"Clip" | b"Abs" => self.activation()?,
            b"Sigmoid" | b"HardSigmoid" | b"HardSwish" | b"Neg" => self.function()?,
            b"QuantizeLinear" => self.quantize()?,
            b"DequantizeLinear" => return self.dequantize(),
            b"Cast" => return self.cast(),
            b"Dropout" if self.scalar(2)?.is_some_and(|training| training != 0.0) => {
                return unsupported("dropout in training mode");
            }
            b"Identity" | b"Dropout" => return self.input(0).cloned(),
            b"Slice" if matches!(self.input(0)?, Value::Map(_)) => self.slice_channels()?,
            b"Constant" => return self.literal().map(Value::Constant),
            b"Reshape" | b"Flatten" | b"Squeeze" | b"Unsqueeze" => return self.reshape(),
            b"Transpose" => return self.transpose(),
            b"Concat" => return self.concat(),
            b"Shape" | b"Gather" | b"Slice" => return self.part_of_shape().map(Value::Constant),
            _ => {
                return unsupported(
                    "this operator, other than to scale the output to unit length,",
                );
            }
        }))
    }

    #[inline(never)]
    fn is(&self, kind: &str) -> bool {
        self.operator.kind == kind.as_bytes()
    }

    #[inline(never)]
    fn optional(&self, index: usize) -> Option<&Value> {
        self.inputs.get(index)?.as_ref()
    }

    #[inline(never)]
    fn input(&self, index: usize) -> Result<&Value> {
        self.optional(index).ok_or_else(damaged)
    }

    #[inline(never)]
    fn map(&self, index: usize) -> Result<Map> {
        match self.input(index)? {
            Value::Map(map) => Ok(map.clone()),
            _ => unsupported("an input that is not a feature map"),
        }
    }

    #[inline(never)]
    fn constant(&self, index: usize) -> Result<Constant> {
        match self.input(index)? {
            Value::Constant(constant) => Ok(constant.clone()),
            _ => unsupported("a parameter that is computed from the image"),
        }
    }

    /// An optional input that is one number.
    fn scalar(&self, index: usize) -> Result<Option<f32>> {
        self.optional(index).map(|_| Ok(self.constant(index)?.per_channel(1)?[0])).transpose()
    }

    /// A list that older operator sets give as an attribute, and newer ones as an input.
    fn list(&self, attribute: &str, index: usize) -> Result<Option<Vec<i64>>> {
        match self.optional(index) {
            Some(_) => self.constant(index)?.integers().map(Some),
            None => self.operator.integers(attribute),
        }
    }
}
