//! The logistic function. It is no `Activation`, since it does not map 0 to 0.

use wide::f32x4;

use super::{View, ViewMut};

#[inline(never)]
pub(in crate::net) fn sigmoid(input: View, mut out: ViewMut) {
    let channels = input.shape.channels;
    for pixel in 0..input.shape.pixels() {
        let to = out.pixel(pixel);
        for (to, &from) in to.iter_mut().zip(input.pixel(pixel)) {
            *to = f32x4::ONE / (f32x4::ONE + (-from).fast_min(f32x4::splat(80.0)).exp());
        }
        bytemuck::cast_slice_mut::<f32x4, f32>(to)[channels..].fill(0.0);
    }
}
