//! Kernels on `f32` slices of equal length.

use wide::f32x4;

/// The dot product.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let [product] = dots([a], b);
    product
}

/// The dot product of each of `rows` with `vector`, which is read once for all of them.
pub fn dots<const N: usize>(rows: [&[f32]; N], vector: &[f32]) -> [f32; N] {
    let (chunks, tail) = vector.as_chunks::<16>();
    let rows = rows.map(|row| row[..vector.len()].as_chunks::<16>());
    // Two sums a row hide the latency of the addition.
    let mut sums = [[f32x4::ZERO; 2]; N];
    for (index, chunk) in chunks.iter().enumerate() {
        let x: [f32x4; 4] = bytemuck::cast(*chunk);
        for (sum, (row, _)) in sums.iter_mut().zip(rows) {
            let r: [f32x4; 4] = bytemuck::cast(row[index]);
            sum[0] += r[0] * x[0] + r[1] * x[1];
            sum[1] += r[2] * x[2] + r[3] * x[3];
        }
    }
    std::array::from_fn(|i| {
        let rest: f32 = rows[i].1.iter().zip(tail).map(|(a, b)| a * b).sum();
        (sums[i][0] + sums[i][1]).reduce_add() + rest
    })
}

/// `target += factor * source`.
pub fn add_scaled(target: &mut [f32], factor: f32, source: &[f32]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// `values *= factor`.
pub fn scale(values: &mut [f32], factor: f32) {
    values.iter_mut().for_each(|value| *value *= factor);
}

/// Scales to unit length. A vector of zeros stays as it is.
pub fn normalize(values: &mut [f32]) {
    let length = dot(values, values).sqrt();
    if length > 0.0 {
        scale(values, 1.0 / length);
    }
}

/// Replaces each value by its square root.
pub fn square_root(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.sqrt());
}

/// The largest absolute value, or 0 for no values.
pub fn peak(values: &[f32]) -> f32 {
    let (chunks, tail) = values.as_chunks::<4>();
    let lanes =
        chunks.iter().fold(f32x4::ZERO, |peak, &four| peak.fast_max(f32x4::from_array(four).abs()));
    lanes.as_array().iter().chain(tail).fold(0.0, |peak, value| peak.max(value.abs()))
}

/// The `count` highest values, lowest first. Missing ones are `f32::MIN`.
pub fn highest(values: &[f32], count: usize) -> Vec<f32> {
    let mut highest = vec![f32::MIN; count.max(1)];
    for &value in values {
        if value > highest[0] {
            let place = highest.partition_point(|&high| high < value);
            highest[..place].rotate_left(1);
            highest[place - 1] = value;
        }
    }
    highest
}

/// Applies a SIMD function, such as `exp`, to every value.
pub fn map(values: &mut [f32], function: impl Fn(f32x4) -> f32x4) {
    let (chunks, tail) = values.as_chunks_mut::<4>();
    chunks.iter_mut().for_each(|four| *four = function(f32x4::from_array(*four)).to_array());
    tail.iter_mut().for_each(|value| *value = function(f32x4::splat(*value)).to_array()[0]);
}

/// The indices of `keys` from the lowest key to the highest; equal keys keep their order.
///
/// Sorting through this keeps one copy of the sort in a binary, where each closure would add 10 KB.
pub fn order(keys: impl IntoIterator<Item = f32>) -> Vec<usize> {
    // Flipping these bits makes floats sort as unsigned integers.
    let bits = |key: f32| key.to_bits() ^ ((key.to_bits() as i32 >> 31) as u32 | 1 << 31);
    let mut packed: Vec<u64> =
        keys.into_iter().zip(0..).map(|(key, index)| u64::from(bits(key)) << 32 | index).collect();
    packed.sort_unstable();
    packed.into_iter().map(|both| both as u32 as usize).collect()
}
