//! Copies runs of channels from several maps into one, or a whole map into one pixel.

use std::ops::Range;

use super::{View, ViewMut};

#[inline(never)]
pub(in crate::net) fn join<'a>(
    parts: impl Iterator<Item = (View<'a>, Range<usize>)>,
    mut out: ViewMut,
) {
    let last = out.shape.vectors() - 1;
    (0..out.shape.pixels()).for_each(|index| out.pixel(index)[last] = wide::f32x4::ZERO);
    let mut start = 0;
    for (part, channels) in parts {
        let pixels = bytemuck::cast_slice_mut::<_, f32>(out.data).chunks_mut(out.stride);
        for (to, from) in pixels.zip(part.pixels()) {
            to[start..][..channels.len()].copy_from_slice(&from[channels.clone()]);
        }
        start += channels.len();
    }
}

/// In the order channel, row, column, or else row, column, channel.
#[inline(never)]
pub(in crate::net) fn flatten(input: View, channels_first: bool, mut out: ViewMut) {
    let (pixels, channels) = (input.shape.pixels(), input.shape.channels);
    let (apart, step) = if channels_first { (1, pixels) } else { (channels, 1) };
    let to = bytemuck::cast_slice_mut::<_, f32>(out.pixel(0));
    to.fill(0.0);
    for (pixel, from) in input.pixels().enumerate() {
        to[pixel * apart..].iter_mut().step_by(step).zip(from).for_each(|(to, &from)| *to = from);
    }
}
