//! The Fisher-LBP descriptor: histograms of the frontal view, then PCA block by block, then Fisher's
//! discriminants. Both projections are fitted beforehand, on other people.

mod features;
mod fit;
mod gradients;
mod layer;
mod nuisance;
mod photos;
#[cfg(test)]
mod tests;
mod weights;

pub use photos::Photos;

use std::sync::Arc;

use super::frontal::Aligned;
use super::{Curve, CurveRow, Describer, ModelPreset};
use crate::envelope::Envelope;
use crate::error::{Error, Result};
use crate::locate::Face;
use crate::{Image, OnProgress};
use features::Features;
use weights::Weights;

const FILE: Envelope =
    Envelope { magic: b"OWNFACEW", version: 2, noun: "weights file", error: Error::BadModel };

/// The `fisher-lbp` method.
#[derive(Debug, Clone)]
pub struct FisherLbp {
    id: String,
    curve: Option<Curve>,
    weights: Arc<Weights>,
    features: Features,
}

impl FisherLbp {
    /// Reads `weights/fisher-lbp.bin`, or a file made by `npx ownface fit`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (id, curve, weights): (String, _, Weights) = match FILE.unwrap(bytes)? {
            // Version 1 had thresholds with no id and no crowd.
            (1, body) => {
                let (id, table, weights): (_, Option<(Vec<f64>, Vec<CurveRow>)>, _) =
                    FILE.parse(body)?;
                let curve = table.map(|(rates, rows)| Curve::new(rates, rows)).transpose();
                (id, curve.map_err(|_| FILE.damaged("its thresholds make no sense"))?, weights)
            }
            (_, body) => FILE.parse(body)?,
        };
        if !weights.is_whole() {
            return Err(FILE.damaged("its layers do not fit together"));
        }
        Ok(Self { id, curve, weights: weights.into(), features: Features::new() })
    }

    /// The file that [`from_bytes`](Self::from_bytes) reads.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FILE.seal(&(&self.id, &self.curve, &*self.weights))
    }

    /// Fits new weights, which have an id of their own and no curve yet. The same photos and seed
    /// give the same weights.
    pub fn fit(photos: &Photos, seed: u64, progress: OnProgress) -> Result<Self> {
        let features = Features::new();
        let weights = fit::fit(photos, &features, seed, progress)?;
        let sealed = FILE.seal(&weights)?;
        // A file's last four bytes are the checksum of the rest.
        let checksum = sealed.last_chunk().copied().map_or(0, u32::from_le_bytes);
        let id = format!("{}-{checksum:08x}", ModelPreset::FisherLbp.model().name);
        Ok(Self { id, curve: None, weights: weights.into(), features })
    }

    /// Sets the thresholds. The id stays, since descriptors do not change.
    pub fn set_curve(&mut self, curve: Curve) {
        self.curve = Some(curve);
    }

    fn describe_aligned(&self, face: &Aligned) -> Vec<f32> {
        self.weights.project(&self.features.of(face))
    }
}

impl Describer for FisherLbp {
    fn id(&self) -> &str {
        &self.id
    }

    fn length(&self) -> usize {
        self.weights.discriminants.outputs()
    }

    fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        self.describe_aligned(&Aligned::new(image, face))
    }
}
