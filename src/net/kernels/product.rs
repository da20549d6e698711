//! The register-tiled matrix product at the heart of every convolution.
//!
//! Both sides are 32-bit words, which hold one float, two shorts or four bytes. A row of the left side
//! is a pixel. The right side is packed into panels of eight filters, word by word; the last panel
//! may have four. A tile of four rows by one panel takes 8 of x86's 16 vector registers for its sums.
//! The inner loop is not unrolled, because V8 then loads everything first and spills the sums.

use std::array::from_fn;

use bytemuck::cast;
use wide::{f32x4, i16x8, i32x4};

use super::activation::{Activator, with_activator};
use super::{View, ViewMut};

pub(super) type Multiply = fn(Rows, &Panels, &mut Target);

/// How one kind of word is multiplied.
pub(super) trait Arithmetic {
    /// Whether the sums are in the units of the output, with the bias in them.
    const IS_FLOAT: bool = false;
    const SCALES_EACH_ROW: bool = false;

    /// The words of a row that filters of this depth read.
    fn words(depth: usize) -> usize {
        depth
    }

    /// The products of `R` rows with `V` vectors of filters.
    ///
    /// # Safety
    /// Each row must have `Self::words(filters.len())` words.
    unsafe fn sums<const R: usize, const V: usize>(
        pixels: [*const i32; R],
        filters: &[[i32x4; V]],
        bias: [f32x4; V],
    ) -> [[f32x4; V]; R];
}

pub(super) struct Floats;

impl Arithmetic for Floats {
    const IS_FLOAT: bool = true;

    #[inline(always)]
    unsafe fn sums<const R: usize, const V: usize>(
        mut pixels: [*const i32; R],
        filters: &[[i32x4; V]],
        bias: [f32x4; V],
    ) -> [[f32x4; V]; R] {
        let add = |sum, pixel, filters| sum + cast::<_, f32x4>(pixel) * cast::<_, f32x4>(filters);
        // SAFETY: the caller promises a word for each step.
        unsafe { accumulate(bias, &mut pixels, filters, add) }
    }
}

pub(super) struct Shorts<const SCALES_EACH_ROW: bool>;

impl<const SCALES_EACH_ROW: bool> Arithmetic for Shorts<SCALES_EACH_ROW> {
    const SCALES_EACH_ROW: bool = SCALES_EACH_ROW;

    #[inline(always)]
    unsafe fn sums<const R: usize, const V: usize>(
        mut pixels: [*const i32; R],
        filters: &[[i32x4; V]],
        _: [f32x4; V],
    ) -> [[f32x4; V]; R] {
        let add = |sum, pixel, filters| sum + cast::<_, i16x8>(pixel).dot(cast(filters));
        // SAFETY: the caller promises a word for each step.
        let sums = unsafe { accumulate([i32x4::ZERO; V], &mut pixels, filters, add) };
        tile(|r, v| f32x4::from_i32x4(sums[r][v]))
    }
}

#[inline(always)]
pub(super) fn tile<const R: usize, const V: usize, T: Copy + Default>(
    value: impl Fn(usize, usize) -> T,
) -> [[T; V]; R] {
    let mut tile = [[T::default(); V]; R];
    for (r, row) in tile.iter_mut().enumerate() {
        for (v, cell) in row.iter_mut().enumerate() {
            *cell = value(r, v);
        }
    }
    tile
}

/// The inner loop. `add` gets a sum, one word of a row four times, and one word of four filters.
///
/// # Safety
/// Each row must have a word for each step of the filters. The pointers move past them.
#[inline(always)]
pub(super) unsafe fn accumulate<const R: usize, const V: usize, Sum: Copy>(
    start: [Sum; V],
    pixels: &mut [*const i32; R],
    filters: &[[i32x4; V]],
    add: impl Fn(Sum, i32x4, i32x4) -> Sum,
) -> [[Sum; V]; R] {
    let mut sums = [start; R];
    for filters in filters {
        for r in 0..R {
            // SAFETY: the caller promises this word.
            let pixel = i32x4::splat(unsafe { *pixels[r] });
            pixels[r] = pixels[r].wrapping_add(1);
            for v in 0..V {
                sums[r][v] = add(sums[r][v], pixel, filters[v]);
            }
        }
    }
    sums
}

/// The right side of a product, and what follows it.
pub(super) struct Panels {
    pub words: Vec<i32x4>,
    /// Words in a filter.
    pub depth: usize,
    /// For each filter, the value of one step of its integers.
    pub scale: Vec<f32x4>,
    pub bias: Vec<f32x4>,
    pub activator: Activator,
}

impl Panels {
    /// Stores the words of one filter.
    #[inline(never)]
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
    /// The same for each row, if the arithmetic scales them one by one.
    pub scales: &'a [f32],
}

/// Where a product goes: the pixels of `out` from `first` on.
pub(super) struct Target<'a, 'b> {
    pub out: &'a mut ViewMut<'b>,
    pub residual: Option<View<'a>>,
    pub first: usize,
}

/// Writes `activator(rows x panels + bias + residual)`.
#[inline(never)]
pub(super) fn multiply<A: Arithmetic>(rows: Rows, panels: &Panels, target: &mut Target) {
    multiply_inline::<A>(rows, panels, target);
}

/// For a caller that has to lend it instructions.
#[inline(always)]
pub(super) fn multiply_inline<A: Arithmetic>(rows: Rows, panels: &Panels, target: &mut Target) {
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
    let filters = &panels.words[vector * panels.depth..][..V * panels.depth].as_chunks().0;
    let words = &rows.words[..last * rows.stride + A::words(panels.depth)];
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
        scales: if A::SCALES_EACH_ROW { &rows.scales[..rows.count] } else { &[] }.as_ptr(),
        filters,
        scale: from_fn(|v| panels.scale[vector + v] * rows.scale),
        bias: from_fn(|v| panels.bias[vector + v]),
        residual,
        activator: &panels.activator,
        vector,
        out: out.as_mut_ptr(),
        out_step,
    };
    // SAFETY: the slices above hold `rows.count` rows of each, and these tiles cover just those.
    unsafe {
        for _ in 0..rows.count / 4 {
            tiles.next::<A, 4>();
        }
        for _ in 0..rows.count % 4 {
            tiles.next::<A, 1>();
        }
    }
}

/// A walk down the rows, for one panel that is `V` vectors wide.
struct Tiles<'a, const V: usize> {
    pixels: *const i32,
    stride: usize,
    scales: *const f32,
    filters: &'a [[i32x4; V]],
    scale: [f32x4; V],
    bias: [f32x4; V],
    residual: Option<[Column; V]>,
    activator: &'a Activator,
    /// The panel's first vector in a pixel.
    vector: usize,
    out: *mut f32x4,
    out_step: usize,
}

impl<const V: usize> Tiles<'_, V> {
    /// Computes the next `R` rows.
    ///
    /// # Safety
    /// The pixels, their scales, the residual and the output must each have `R` more rows.
    #[inline(always)]
    unsafe fn next<A: Arithmetic, const R: usize>(&mut self) {
        let pixels: [_; R] = from_fn(|r| self.pixels.wrapping_add(r * self.stride));
        self.pixels = self.pixels.wrapping_add(R * self.stride);
        // SAFETY: the caller promises these rows.
        let mut values = unsafe { A::sums(pixels, self.filters, self.bias) };
        if A::SCALES_EACH_ROW {
            // SAFETY: the caller promises these rows.
            values = tile(|r, v| values[r][v] * f32x4::splat(unsafe { *self.scales.add(r) }));
            self.scales = self.scales.wrapping_add(R);
        }
        if !A::IS_FLOAT {
            values = tile(|r, v| values[r][v] * self.scale[v] + self.bias[v]);
        }
        if let Some(columns) = &mut self.residual {
            for row in &mut values {
                for (value, column) in row.iter_mut().zip(&mut *columns) {
                    // SAFETY: the caller promises this row.
                    *value += unsafe { *column.at };
                    column.at = column.at.wrapping_add(column.step);
                }
            }
        }
        with_activator!(self.activator, |for_vector| {
            let curves: [_; V] = from_fn(|v| for_vector(self.vector + v));
            for row in values {
                for v in 0..V {
                    // SAFETY: the caller promises this row.
                    unsafe { *self.out.add(v) = curves[v](row[v]) };
                }
                self.out = self.out.wrapping_add(self.out_step);
            }
        })
    }
}
