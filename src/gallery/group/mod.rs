//! Sorts the faces of many photos by person, with nobody enrolled.

mod cluster;
mod corrections;
mod linkage;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::Gallery;
use crate::OnProgress;
use crate::describe::DescribedFace;
use crate::error::{Result, ensure};
use cluster::{ANCHORED, Cluster};
use linkage::Linkage;

const MAX_FACES: usize = 200_000;
/// The most values in all descriptors, which bounds the memory under a model whose descriptors are long.
const MAX_VALUES: usize = 1 << 27;
/// Groups are joined at this many times the false match rate, divided by the number of faces.
const ALLOWANCE: f64 = 3000.0;
/// But never at more than this many times the rate.
const MAX_ALLOWANCE: f64 = 5.0;

/// A face, by its photo's index and its index among that photo's faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
pub struct FacePlace {
    /// The photo.
    pub photo: u32,
    /// The face.
    pub face: u32,
}

/// What is known before the faces are grouped.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct GroupOptions {
    /// The faces of each list are one person's.
    pub together: Vec<Vec<FacePlace>>,
    /// No two faces of a list are one person's.
    pub apart: Vec<Vec<FacePlace>>,
    /// An earlier result. Its groups may grow, but only a correction joins or splits them.
    pub groups: Vec<Vec<FacePlace>>,
    /// Replaces the recognizer's. A lower rate gives more and purer groups.
    pub false_match_rate: Option<f64>,
}

impl Gallery {
    /// Refuses more faces than [`group`](Self::group) takes.
    pub fn check_group_size(&self, faces: usize) -> Result<()> {
        let limit = MAX_FACES.min(MAX_VALUES / self.header.length.max(1));
        ensure!(
            faces <= limit,
            TooLarge,
            "There are over {limit} faces to group, which is the limit under this model. Group fewer photos at once."
        );
        Ok(())
    }

    /// Every face of every photo in exactly one group, the largest group first. The people who are
    /// enrolled have no part in it.
    pub fn group(
        &self,
        photos: &[Vec<DescribedFace>],
        options: &GroupOptions,
        progress: OnProgress,
    ) -> Result<Vec<Vec<FacePlace>>> {
        let judge = self.judge(options.false_match_rate)?;
        let count = photos.iter().map(Vec::len).sum();
        self.check_group_size(count)?;
        photos.iter().flatten().try_for_each(|face| self.check_face(face))?;

        let alone = |place: FacePlace| {
            let face = &photos[place.photo as usize][place.face as usize];
            let is_clear = face.quality.flaws.is_empty() && judge.can_tell(face);
            Cluster::new(place, self.rules.face(face), is_clear)
        };
        let (clear, poor) = corrections::first_clusters(photos, options, &alone)?
            .into_iter()
            .partition::<Vec<_>, _>(|cluster| cluster.is_clear);
        let rate = judge.rate * (ALLOWANCE / count as f64).min(MAX_ALLOWANCE);
        let mut linkage =
            Linkage::new(self.rules.threshold(rate.min(0.1), 1, 0.0), count, progress);
        let mut clusters = linkage.join(Vec::new(), clear)?;
        // Poor faces may now join these groups or each other, but can no longer join two of these.
        clusters.iter_mut().for_each(|cluster| cluster.tag(ANCHORED));

        let mut groups: Vec<_> =
            linkage.join(clusters, poor)?.into_iter().map(Cluster::into_faces).collect();
        groups.sort_by_key(|faces| (std::cmp::Reverse(faces.len()), faces[0]));
        Ok(groups)
    }
}
