//! Descriptors that were computed beforehand, compared by cosine distance.

use std::cell::Cell;

use super::contender::{Contender, Fitted};
use crate::error::{Result, ensure};
use crate::math::Matrix;
use crate::math::vector::{dot, normalize};

/// One vector a sample. A row of zeros stands for an image in which no face was found, which
/// counts as an error whenever it is tested.
pub struct Descriptors {
    unit_rows: Matrix,
    found: Vec<bool>,
    ms_each: f64,
    uses: Cell<u64>,
}

impl Descriptors {
    /// `ms_each` is what one descriptor took to compute.
    pub fn new(mut rows: Matrix, ms_each: f64) -> Result<Self> {
        let mut found = Vec::with_capacity(rows.rows());
        for (sample, row) in rows.iter_mut().enumerate() {
            let length = dot(row, row);
            ensure!(length.is_finite(), BadSamples, "Descriptor {sample} holds NaN or infinity.");
            found.push(length > 0.0);
            normalize(row);
        }
        Ok(Self { unit_rows: rows, found, ms_each, uses: Cell::new(0) })
    }

    fn distance(&self, a: usize, b: usize) -> f32 {
        if self.found[a] && self.found[b] {
            (1.0 - dot(self.unit_rows.row(a), self.unit_rows.row(b))).max(0.0)
        } else {
            f32::INFINITY
        }
    }
}

impl Contender for Descriptors {
    fn fit<'a>(
        &'a self,
        training: &[usize],
        classes: &[u32],
        _: Option<usize>,
    ) -> Result<Box<dyn Fitted + 'a>> {
        let (count, samples) = (self.found.len(), classes.len());
        ensure!(
            count == samples,
            BadSamples,
            "There are {count} descriptors for {samples} samples."
        );
        let mut enrolled: Vec<_> =
            training.iter().map(|&sample| (classes[sample], sample)).collect();
        enrolled.sort_unstable();
        self.uses.update(|uses| uses + training.len() as u64);
        Ok(Box::new(Gallery { descriptors: self, enrolled }))
    }

    fn spared_ms(&self) -> f64 {
        self.ms_each * self.uses.get() as f64
    }

    fn has_face(&self, sample: usize) -> bool {
        self.found[sample]
    }
}

struct Gallery<'a> {
    descriptors: &'a Descriptors,
    /// Class and sample, in order of class.
    enrolled: Vec<(u32, usize)>,
}

impl Fitted for Gallery<'_> {
    fn rank(&self, sample: usize) -> Result<Vec<(u32, f32)>> {
        self.descriptors.uses.update(|uses| uses + 1);
        let nearest = |own: &[(u32, usize)]| {
            let distances = own.iter().map(|&(_, other)| self.descriptors.distance(sample, other));
            (own[0].0, distances.fold(f32::INFINITY, f32::min))
        };
        let mut ranking: Vec<_> = self.enrolled.chunk_by(|a, b| a.0 == b.0).map(nearest).collect();
        ranking.retain(|entry| entry.1.is_finite());
        ranking.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        Ok(ranking)
    }

    fn distance(&self, a: usize, b: usize) -> Result<f32> {
        self.descriptors.uses.update(|uses| uses + 2);
        Ok(self.descriptors.distance(a, b))
    }

    fn components(&self) -> Option<usize> {
        None
    }

    fn saved_bytes(&self) -> Result<usize> {
        Ok(self.enrolled.len() * self.descriptors.unit_rows.columns() * size_of::<f32>())
    }
}
