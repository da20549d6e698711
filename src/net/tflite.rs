//! Reads the TensorFlow Lite files of the detector and the landmark model. Field positions and
//! operator codes are those of TensorFlow Lite's `schema.fbs`.

use bytes::Bytes;

use super::constant::{Constant, Encoding};
use super::flatbuffer::{Table, Tables, item};
use super::graph::{Activation, Filters, Graph, Id};
use super::shape::{Shape, Window};
use super::{damaged, limits};
use crate::error::{Result, bail, ensure};

const ADD: i32 = 0;
const CONCATENATION: i32 = 2;
const CONV_2D: i32 = 3;
const DEPTHWISE_CONV_2D: i32 = 4;
const DEQUANTIZE: i32 = 6;
const MAX_POOL_2D: i32 = 17;
const RELU: i32 = 19;
const RESHAPE: i32 = 22;
const RESIZE_BILINEAR: i32 = 23;
const PAD: i32 = 34;
const PRELU: i32 = 54;

#[derive(Clone)]
enum Value {
    Constant(Constant),
    Map(Id),
    /// A map with channels of zeros appended, which only a sum may read.
    Widened(Id),
    /// The values of these maps, one after another, which only an output may hold.
    Flat(Vec<Id>),
}

struct Reader<'a> {
    file: &'a Bytes,
    tensors: Tables<'a>,
    buffers: Tables<'a>,
    values: Vec<Option<Value>>,
    graph: Graph,
}

pub(super) fn read(file: &Bytes) -> Result<Graph> {
    ensure!(file.get(4..8) == Some(b"TFL3"), BadModel, "it is not a TensorFlow Lite file");
    let model = Table::root(file)?;
    let (codes, subgraphs): (Tables, Tables) = (model.list(1)?, model.list(2)?);
    let subgraph = item(subgraphs, 0)?;
    let (tensors, operators): (Tables, Tables) = (subgraph.list(0)?, subgraph.list(3)?);
    limits::count(&[operators.len()], limits::OPERATORS, "operators")?;

    let input = item(subgraph.list::<u32>(1)?, 0)? as usize;
    let [1, height, width, channels] = dims(item(tensors, input)?)?[..] else {
        bail!(BadModel, "its input is not one image");
    };
    let graph = Graph::new(Shape { height, width, channels })?;
    let mut reader =
        Reader { file, tensors, buffers: model.list(4)?, values: vec![None; tensors.len()], graph };
    reader.values[input] = Some(Value::Map(0));

    for operator in operators {
        let code = item(codes, operator.number::<u32>(0)? as usize)?;
        // Codes outgrew their first field, and a file may fill either.
        let value =
            reader.apply(code.number::<i32>(3)?.max(code.number::<i8>(0)?.into()), operator)?;
        let output = item(operator.list::<u32>(2)?, 0)? as usize;
        *reader.values.get_mut(output).ok_or_else(damaged)? = Some(value);
    }
    let outputs = subgraph.list::<u32>(2)?;
    limits::count(&[outputs.len()], limits::PARTS, "outputs")?;
    reader.graph.outputs =
        outputs.iter().map(|tensor| reader.flat(tensor)).collect::<Result<_>>()?;
    Ok(reader.graph)
}

fn dims(tensor: Table) -> Result<Vec<usize>> {
    let dims = tensor.list::<u32>(0)?;
    limits::count(&[dims.len()], limits::AXES, "axes in one tensor")?;
    Ok(dims.iter().map(|length| length as usize).collect())
}

fn fused_activation(options: Table, field: u16) -> Result<Activation> {
    Ok(match options.number::<i8>(field)? {
        0 => Activation::None,
        1 => Activation::Relu,
        3 => Activation::Clamp(0.0, 6.0),
        other => {
            bail!(BadModel, "it uses TensorFlow Lite's activation {other}, which is not supported")
        }
    })
}

/// Two neighbouring fields, which the schema orders width, height.
fn pair(options: Table, field: u16) -> Result<[usize; 2]> {
    Ok([options.number::<u32>(field + 1)? as usize, options.number::<u32>(field)? as usize])
}

impl Reader<'_> {
    fn apply(&mut self, code: i32, operator: Table) -> Result<Value> {
        let inputs = operator.list::<u32>(1)?;
        let (first, second) = (item(inputs, 0)?, item(inputs, 1));
        Ok(Value::Map(match code {
            DEQUANTIZE => return Ok(Value::Constant(self.constant(first)?)),
            RESHAPE => return Ok(Value::Flat(self.flat(first)?)),
            CONCATENATION => {
                ensure!(
                    operator.table(4)?.number::<i32>(0)? == 1,
                    BadModel,
                    "it joins maps along an inner axis"
                );
                let mut parts = Vec::new();
                for tensor in inputs {
                    parts.extend(self.flat(tensor)?);
                    limits::count(&[parts.len()], limits::PARTS, "parts in one output")?;
                }
                return Ok(Value::Flat(parts));
            }
            PAD => {
                let padding = self.constant(second?)?.per_channel(8)?;
                ensure!(
                    padding[..7] == [0.0; 7],
                    BadModel,
                    "it pads something other than the last channels"
                );
                return Ok(Value::Widened(self.map(first)?));
            }
            CONV_2D | DEPTHWISE_CONV_2D => self.convolve(code == DEPTHWISE_CONV_2D, operator)?,
            MAX_POOL_2D => {
                let (input, options) = (self.map(first)?, operator.table(4)?);
                let pooled =
                    self.graph.max_pool(input, self.window(input, pair(options, 3)?, options)?)?;
                self.graph.activate(pooled, fused_activation(options, 5)?)?
            }
            ADD => {
                let sum = self.graph.add(self.addend(first)?, self.addend(second?)?)?;
                self.graph.activate(sum, fused_activation(operator.table(4)?, 0)?)?
            }
            RELU => self.graph.activate(self.map(first)?, Activation::Relu)?,
            PRELU => {
                let input = self.map(first)?;
                let slopes =
                    self.constant(second?)?.per_channel(self.graph.shape(input).channels)?;
                self.graph.activate(input, Activation::Leaky(slopes))?
            }
            RESIZE_BILINEAR => {
                ensure!(
                    operator.table(4)?.number::<u8>(3)? == 1,
                    BadModel,
                    "it resizes without half-pixel centres"
                );
                let size = self.constant(second?)?.per_channel(2)?;
                self.graph.resize(self.map(first)?, size[0] as usize, size[1] as usize)?
            }
            _ => {
                bail!(BadModel, "it uses TensorFlow Lite's operator {code}, which is not supported")
            }
        }))
    }

    fn convolve(&mut self, depthwise: bool, operator: Table) -> Result<Id> {
        let (inputs, options) = (operator.list::<u32>(1)?, operator.table(4)?);
        let (input, values) = (self.map(item(inputs, 0)?)?, self.constant(item(inputs, 1)?)?);
        let [filters, height, width, _] = *values.dims() else { return Err(damaged()) };
        let window = self.window(input, [height, width], options)?;
        // The depthwise options have one more field before the activation and the two dilations.
        let activation = 3 + u16::from(depthwise);
        let dilation = pair(options, activation + 1)?;
        ensure!(
            dilation[0].max(dilation[1]) <= 1,
            BadModel,
            "it uses a dilated convolution, which is not supported"
        );

        let sums = match depthwise {
            true => self.graph.depthwise(input, window, &values)?,
            false => self.graph.conv(
                input,
                window,
                Filters { values, channels_first: false },
                filters,
            )?,
        };
        let channels = self.graph.shape(sums).channels;
        let bias = self.constant(item(inputs, 2)?)?.per_channel(channels)?;
        let biased = self.graph.affine(sums, vec![1.0; channels], bias)?;
        self.graph.activate(biased, fused_activation(options, activation)?)
    }

    fn window(&self, input: Id, size: [usize; 2], options: Table) -> Result<Window> {
        let window = Window::new(size, pair(options, 1)?)?;
        Ok(if options.number::<i8>(0)? == 0 {
            window.same(self.graph.shape(input))
        } else {
            window
        })
    }

    fn value(&self, tensor: u32) -> Option<&Value> {
        self.values.get(tensor as usize)?.as_ref()
    }

    fn map(&self, tensor: u32) -> Result<Id> {
        match self.value(tensor) {
            Some(&Value::Map(id)) => Ok(id),
            _ => bail!(BadModel, "tensor {tensor} is not a feature map"),
        }
    }

    fn addend(&self, tensor: u32) -> Result<Id> {
        match self.value(tensor) {
            Some(&Value::Widened(id)) => Ok(id),
            _ => self.map(tensor),
        }
    }

    fn flat(&self, tensor: u32) -> Result<Vec<Id>> {
        match self.value(tensor) {
            Some(Value::Flat(parts)) => Ok(parts.clone()),
            _ => Ok(vec![self.map(tensor)?]),
        }
    }

    fn constant(&self, index: u32) -> Result<Constant> {
        if let Some(Value::Constant(constant)) = self.value(index) {
            return Ok(constant.clone());
        }
        let tensor = item(self.tensors, index as usize)?;
        let encoding = match tensor.number::<i8>(1)? {
            0 => Encoding::F32,
            1 => Encoding::F16,
            2 => Encoding::I32,
            other => bail!(
                BadModel,
                "it has constants of TensorFlow Lite's type {other}, which is not supported"
            ),
        };
        let data = item(self.buffers, tensor.number::<u32>(2)? as usize)?.list::<u8>(0)?;
        Constant::new(&dims(tensor)?, self.file.slice_ref(data.bytes()), encoding)
    }
}
