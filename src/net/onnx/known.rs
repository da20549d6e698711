//! The operators that are read, with all that each may hold. Anything else would change what the
//! network computes in a way that nothing here follows, so it is refused.

use super::message::quoted;
use super::proto::Operator;
use super::unsupported;
use crate::error::Result;

/// The names, the most inputs, and the attributes.
const KNOWN: &[(&str, usize, &str)] = &[
    ("Abs GlobalAveragePool HardSwish Identity Neg Reciprocal Relu Sigmoid Sqrt", 1, ""),
    ("Add Div Expand MatMul Max Mul PRelu Pow Sub", 2, ""),
    ("AveragePool", 1, "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides"),
    ("BatchNormalization", 5, "epsilon is_test momentum spatial training_mode"),
    ("Cast", 1, "saturate to"),
    ("Clip", 3, "max min"),
    ("Concat", usize::MAX, "axis"),
    ("Constant", 0, "value value_float value_int value_ints"),
    ("Conv", 3, "auto_pad dilations group kernel_shape pads strides"),
    ("DequantizeLinear", 3, "axis block_size output_dtype"),
    ("Dropout", 3, "is_test ratio seed"),
    ("Flatten", 1, "axis"),
    ("Gather", 2, "axis"),
    ("Gemm", 3, "alpha beta broadcast transA transB"),
    ("HardSigmoid", 1, "alpha beta"),
    ("LeakyRelu", 1, "alpha"),
    ("LpNormalization", 1, "axis p"),
    ("MaxPool", 1, "auto_pad ceil_mode dilations kernel_shape pads storage_order strides"),
    ("Pad", 4, "mode pads value"),
    ("QuantizeLinear", 3, "axis block_size output_dtype saturate"),
    ("ReduceL2 ReduceMean ReduceSum", 2, "axes keepdims noop_with_empty_axes"),
    ("Reshape", 2, "allowzero shape"),
    (
        "Resize",
        4,
        "antialias coordinate_transformation_mode cubic_coeff_a exclude_outside extrapolation_value keep_aspect_ratio_policy mode nearest_mode",
    ),
    ("Shape", 1, "end start"),
    ("Slice", 5, "axes ends starts"),
    ("Squeeze Unsqueeze", 2, "axes"),
    ("Sum", usize::MAX, ""),
    ("Transpose", 1, "perm"),
];

pub(super) fn check(operator: &Operator) -> Result<()> {
    let has = |list: &str, name: &[u8]| list.split_whitespace().any(|word| word.as_bytes() == name);
    let Operator { kind, domain, .. } = *operator;
    let is_quantizing = domain == b"com.microsoft" && kind.ends_with(b"uantizeLinear");
    if !(domain.is_empty() || domain == b"ai.onnx" || is_quantizing) {
        return unsupported(&format!("an operator of `{}`", quoted(domain)));
    }
    let Some(&(_, inputs, attributes)) = KNOWN.iter().find(|(kinds, ..)| has(kinds, kind)) else {
        return unsupported(&format!("the operator {}", quoted(kind)));
    };
    if let Some(name) = operator.attribute_names().find(|name| !has(attributes, name)) {
        return unsupported(&format!("the attribute `{}`", quoted(name)));
    }
    if operator.inputs.iter().skip(inputs).any(|name| !name.is_empty()) {
        return unsupported("this number of inputs");
    }
    Ok(())
}
