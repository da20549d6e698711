//! Finds the pairs among many vectors whose dot product is high, in 16-bit integers.

use std::ops::Range;

use bytemuck::{cast, cast_slice_mut};
use wide::{i16x8, i32x4};

/// The integer that stands for 1. A dot product of vectors no longer than 1 then fits 27 bits.
const UNIT: f32 = 8192.0;
/// A panel holds this many rows, and a tile compares half a panel with another panel.
const PANEL: usize = 8;
/// The bytes of panels that are compared with all others while they are in the cache.
const BLOCK_BYTES: usize = 1 << 17;

/// Vectors of at most unit length, each with a handicap that comes off its dot products.
pub(crate) struct NearPairs {
    /// The pairs of values in a row.
    depth: usize,
    /// For each panel and each pair of values, that pair of each of its rows.
    panels: Vec<[i32x4; 2]>,
    handicaps: Vec<i32>,
    rows: usize,
}

impl NearPairs {
    pub fn new(length: usize) -> Self {
        Self {
            depth: length.div_ceil(2).max(1),
            panels: Vec::new(),
            handicaps: Vec::new(),
            rows: 0,
        }
    }

    /// Adds `values` times `scale`. The handicap is from 0 up.
    pub fn push(&mut self, values: &[f32], scale: f32, handicap: f32) {
        let (panel, lane) = (self.rows / PANEL, self.rows % PANEL);
        self.panels.resize((panel + 1) * self.depth, Default::default());
        self.handicaps.resize((panel + 1) * PANEL, 0);
        let steps: &mut [[i16; 2 * PANEL]] = cast_slice_mut(&mut self.panels[panel * self.depth..]);
        for (index, value) in values.iter().enumerate() {
            steps[index / 2][2 * lane + index % 2] =
                (value * scale * UNIT).round_ties_even() as i16;
        }
        self.handicaps[self.rows] = (handicap.min(4.0) * UNIT * UNIT) as i32;
        self.rows += 1;
    }

    /// Calls `found` with each of `rows`, an earlier row, and their dot product less both handicaps,
    /// where that is over `floor`.
    pub fn search(&self, rows: Range<usize>, floor: f32, found: &mut dyn FnMut(usize, usize, f32)) {
        let floor = i32x4::splat((floor.clamp(-4.0, 4.0) * UNIT * UNIT) as i32);
        let panel = |index: usize| &self.panels[index * self.depth..][..self.depth];
        let handicaps = self.handicaps.as_chunks::<4>().0;
        let block = (BLOCK_BYTES / (32 * self.depth)).max(1);
        for first in (0..rows.end.div_ceil(PANEL)).step_by(block) {
            for four in (rows.start / 4).max(2 * first)..rows.end.div_ceil(4) {
                for other in first..(first + block).min(four / 2 + 1) {
                    let theirs = [0, 1].map(|half| i32x4::from(handicaps[2 * other + half]));
                    let start = handicaps[four].map(|own| theirs.map(|theirs| -theirs - own));
                    let sums = tile(panel(four / 2), four % 2, panel(other), start);
                    let best = sums.as_flattened().iter().fold(floor, |best, &sum| best.max(sum));
                    if best == floor {
                        continue;
                    }
                    for (at, sum) in cast::<_, [i32; 4 * PANEL]>(sums).into_iter().enumerate() {
                        let (row, earlier) = (4 * four + at / PANEL, PANEL * other + at % PANEL);
                        if sum > floor.to_array()[0] && earlier < row && rows.contains(&row) {
                            found(row, earlier, sum as f32 / (UNIT * UNIT));
                        }
                    }
                }
            }
        }
    }
}

/// Adds the dot products of the four rows in one half of `own` with the eight of `other`.
#[inline(always)]
fn tile(
    own: &[[i32x4; 2]],
    half: usize,
    other: &[[i32x4; 2]],
    mut sums: [[i32x4; 2]; 4],
) -> [[i32x4; 2]; 4] {
    for (own, &other) in own.iter().zip(other) {
        let other: [i16x8; 2] = cast(other);
        for (sums, &pair) in sums.iter_mut().zip(own[half & 1].as_array()) {
            let pair: i16x8 = cast(i32x4::splat(pair));
            *sums = [sums[0] + pair.dot(other[0]), sums[1] + pair.dot(other[1])];
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::vector;

    #[crate::portable_test]
    fn it_finds_what_a_plain_loop_does() {
        for (count, length, first) in
            [(0, 4, 0), (3, 1, 0), (37, 7, 5), (70, 4001, 0), (130, 128, 61)]
        {
            let row = |index: usize| {
                let mut row: Vec<f32> =
                    (0..length).map(|at| ((at * (index % 9) + index) as f32).sin() + 0.1).collect();
                vector::normalize(&mut row);
                (row, 0.05 * (index % 3) as f32)
            };
            let (rows, mut pairs) =
                ((0..count).map(row).collect::<Vec<_>>(), NearPairs::new(length));
            rows.iter().for_each(|(row, handicap)| pairs.push(row, 1.0, *handicap));
            let mut found = std::collections::BTreeMap::new();
            pairs.search(first..count, 0.3, &mut |a, b, score| {
                assert!(found.insert((a, b), score).is_none())
            });
            for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
                let exact = vector::dot(&rows[a].0, &rows[b].0) - rows[a].1 - rows[b].1;
                match found.get(&(a, b)) {
                    Some(score) => assert!((score - exact).abs() < 8e-3 && b < a && a >= first),
                    None => assert!(exact < 0.308 || b >= a || a < first),
                }
            }
        }
    }
}
