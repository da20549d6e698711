//! The register-tiled matrix product at the heart of every convolution.
//!
//! Both sides are 32-bit words, which hold one float or two 16-bit integers. A row of the left side
//! is a pixel. The right side is packed into panels of eight filters, word by word; the last panel
//! may have four. A tile of four rows by one panel takes 8 of x86's 16 vector registers for its sums.
//! The inner loop is not unrolled, because V8 then loads everything first and spills the sums.

use std::array::from_fn;

use bytemuck::{Pod, cast};
use wide::{f32x4, i16x8, i32x4};

use super::activation::{Curve, with_curve};
use super::{View, ViewMut};

/// How one kind of word is multiplied.
pub(super) trait Arithmetic {
    type Sum: Pod;
    fn start(bias: f32x4) -> Self::Sum;
    /// `pixel` holds one word four times, and `filters` one word of four filters.
    fn add(sum: Self::Sum, pixel: i32x4, filters: i32x4) -> Self::Sum;
    fn end(sum: Self::Sum, scale: f32x4, bias: f32x4) -> f32x4;
}

pub(super) struct Floats;

impl Arithmetic for Floats {
    type Sum = f32x4;

    #[inline(always)]
    fn start(bias: f32x4) -> f32x4 {
        bias
    }

    #[inline(always)]
    fn add(sum: f32x4, pixel: i32x4, filters: i32x4) -> f32x4 {
        sum + cast::<_, f32x4>(pixel) * cast::<_, f32x4>(filters)
    }

    #[inline(always)]
    fn end(sum: f32x4, _: f32x4, _: f32x4) -> f32x4 {
        sum
    }
}

pub(super) struct Shorts;

impl Arithmetic for Shorts {
    type Sum = i32x4;

    #[inline(always)]
    fn start(_: f32x4) -> i32x4 {
        i32x4::ZERO
    }

    #[inline(always)]
    fn add(sum: i32x4, pixel: i32x4, filters: i32x4) -> i32x4 {
        sum + cast::<_, i16x8>(pixel).dot(cast(filters))
    }

    #[inline(always)]
    fn end(sum: i32x4, scale: f32x4, bias: f32x4) -> f32x4 {
        f32x4::from_i32x4(sum) * scale + bias
    }
}

/// The right side of a product, and what follows it.
pub(super) struct Panels {
    pub words: Vec<i32x4>,
    /// Words in a filter.
    pub depth: usize,
    /// For each filter, the value of one step of its integers.
    pub scale: Vec<f32x4>,
    pub bias: Vec<f32x4>,
    pub curve: Curve,
}

impl Panels {
    /// Stores the words of one filter.
    pub fn set(&mut self, filter: usize, words: &[i32]) {
        let lanes = 4 * (self.bias.len() - filter / 8 * 2).min(2);
        let panel =
            &mut bytemuck::cast_slice_mut::<_, i32>(&mut self.words)[filter / 8 * 8 * self.depth..];
        for (step, &word) in panel.chunks_exact_mut(lanes).zip(&words[..self.depth]) {
            step[filter % 8] = word;
        }
    }
}

/// The left side of a product.
#[derive(Clone, Copy)]
pub(super) struct Rows<'a> {
    pub words: &'a [i32],
    pub count: usize,
    /// The distance between rows, in words.
    pub stride: usize,
    /// The value of one step of the integers.
    pub scale: f32,
}

/// Where a product goes: the pixels of `out` from `first` on.
pub(super) struct Target<'a, 'b> {
    pub out: &'a mut ViewMut<'b>,
    pub residual: Option<View<'a>>,
    pub first: usize,
}

/// Writes `curve(rows x panels + bias + residual)`.
#[inline(never)]
pub(super) fn multiply<A: Arithmetic>(rows: Rows, panels: &Panels, target: &mut Target) {
    let vectors = panels.bias.len();
    for vector in (0..vectors / 2).map(|panel| 2 * panel) {
        multiply_panel::<A, 2>(rows, panels, vector, target);
    }
    if vectors % 2 == 1 {
        multiply_panel::<A, 1>(rows, panels, vectors - 1, target);
    }
}

static ZERO: f32x4 = f32x4::ZERO;

/// A walk down one column of vectors.
#[derive(Clone, Copy)]
struct Column {
    at: *const f32x4,
    step: usize,
}

#[inline(always)]
fn multiply_panel<A: Arithmetic, const V: usize>(
    rows: Rows,
    panels: &Panels,
    vector: usize,
    target: &mut Target,
) {
    let Some(last) = rows.count.checked_sub(1) else { return };
    let filters = &panels.words[vector * panels.depth..][..V * panels.depth];
    let words = &rows.words[..last * rows.stride + panels.depth];
    let out_step = target.out.stride / 4;
    let out = &mut target.out.data[target.first * out_step + vector..][..last * out_step + V];
    let residual =
        target.residual.filter(|residual| vector < residual.shape.vectors()).map(|residual| {
            from_fn(|v| match vector + v < residual.shape.vectors() {
                true => {
                    let step = residual.stride / 4;
                    Column {
                        at: residual.data[target.first * step + vector + v..][..=last * step]
                            .as_ptr(),
                        step,
                    }
                }
                false => Column { at: &ZERO, step: 0 },
            })
        });
    assert!(panels.depth > 0);

    let mut tiles = Tiles::<V> {
        pixels: words.as_ptr(),
        stride: rows.stride,
        filters,
        scale: from_fn(|v| panels.scale[vector + v] * rows.scale),
        bias: from_fn(|v| panels.bias[vector + v]),
        residual,
        out: out.as_mut_ptr(),
        out_step,
    };
    with_curve!(&panels.curve, |for_vector| {
        let curves = from_fn(|v| for_vector(vector + v));
        // SAFETY: the slices above hold `rows.count` rows of each, and these tiles cover just those.
        unsafe {
            (0..rows.count / 4).for_each(|_| tiles.next::<A, 4>(&curves));
            (0..rows.count % 4).for_each(|_| tiles.next::<A, 1>(&curves));
        }
    })
}

/// A walk down the rows, for one panel that is `V` vectors wide.
struct Tiles<'a, const V: usize> {
    pixels: *const i32,
    stride: usize,
    filters: &'a [i32x4],
    scale: [f32x4; V],
    bias: [f32x4; V],
    residual: Option<[Column; V]>,
    out: *mut f32x4,
    out_step: usize,
}

impl<const V: usize> Tiles<'_, V> {
    /// Computes the next `R` rows.
    ///
    /// # Safety
    /// The pixels, the residual and the output must each have `R` more rows.
    #[inline(always)]
    unsafe fn next<A: Arithmetic, const R: usize>(
        &mut self,
        curves: &[impl Fn(f32x4) -> f32x4; V],
    ) {
        let mut sums = [self.bias.map(A::start); R];
        let mut pixels: [_; R] = from_fn(|r| self.pixels.wrapping_add(r * self.stride));
        self.pixels = self.pixels.wrapping_add(R * self.stride);
        for filters in self.filters.as_chunks::<V>().0 {
            for r in 0..R {
                // SAFETY: a row has a word for each step of the filters.
                let pixel = i32x4::splat(unsafe { *pixels[r] });
                pixels[r] = pixels[r].wrapping_add(1);
                for v in 0..V {
                    sums[r][v] = A::add(sums[r][v], pixel, filters[v]);
                }
            }
        }

        let mut values: [[_; V]; R] =
            from_fn(|r| from_fn(|v| A::end(sums[r][v], self.scale[v], self.bias[v])));
        if let Some(columns) = &mut self.residual {
            for row in &mut values {
                for (value, column) in row.iter_mut().zip(&mut *columns) {
                    // SAFETY: the caller promises this row.
                    *value += unsafe { *column.at };
                    column.at = column.at.wrapping_add(column.step);
                }
            }
        }
        for row in values {
            for v in 0..V {
                // SAFETY: the caller promises this row.
                unsafe { *self.out.add(v) = curves[v](row[v]) };
            }
            self.out = self.out.wrapping_add(self.out_step);
        }
    }
}
