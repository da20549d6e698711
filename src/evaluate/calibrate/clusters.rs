//! Finds where strangers crowd together, by k-means on the sphere.

use std::collections::{HashMap, HashSet};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::IteratorRandom};

use super::Spoil;
use super::axes::axis;
use crate::describe::crowd::NEAREST;
use crate::describe::{Crowd, Curve, Descriptor};
use crate::error::Result;
use crate::math::{Matrix, vector};

const MAX_CENTRES: usize = 1024;
/// The most bytes that the centres may add to a download.
const MAX_VALUES: usize = 1 << 18;
const FACES_EACH: usize = 10;
/// A centre of fewer people could give one of them away, and is left out.
const MIN_PEOPLE: usize = 5;
const ROUNDS: usize = 12;
/// How much of a pair's mean crowding comes off its threshold.
const WEIGHT: f32 = 1.3;
/// This share of the faces lies under the floor.
const UNCROWDED: f32 = 0.01;

/// A crowd, and who is in which of its clusters.
pub struct Clusters {
    pub(super) crowd: Crowd,
    /// For each person, the centres that they had a part in.
    pub(super) centres_of: HashMap<u32, Vec<usize>>,
}

impl Clusters {
    /// For each unit row, `people` has a number, and `ways` how it was spoilt. With too few people there is no crowd.
    pub fn find(faces: &Matrix, people: &[u32], ways: &[Option<Spoil>]) -> Result<Option<Self>> {
        let length = faces.columns();
        let count = (faces.rows() / FACES_EACH).min(MAX_CENTRES).min(MAX_VALUES / length);
        if count < 2 * NEAREST {
            return Ok(None);
        }
        let first = faces.iter().sample(&mut Random::seed_from_u64(0), count);
        let (mut centres, mut members) = (Matrix::new(length, first.concat()), Vec::new());
        for _ in 0..ROUNDS {
            members = vec![HashSet::new(); count];
            let mut sums = Matrix::zeros(count, length);
            for ((face, &person), centre) in faces.iter().zip(people).zip(nearest(faces, &centres))
            {
                // One person counts once, so that no centre leans towards anybody.
                if members[centre].insert(person) {
                    vector::add_scaled(sums.row_mut(centre), 1.0, face);
                }
            }
            sums.iter_mut().for_each(vector::normalize);
            centres = sums;
        }

        let (mut kept, mut centres_of) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (centre, members) in
            centres.iter().zip(members).filter(|(_, members)| members.len() >= MIN_PEOPLE)
        {
            members
                .into_iter()
                .for_each(|person| centres_of.entry(person).or_default().push(kept.len() / length));
            kept.extend(centre);
        }
        if kept.len() < 2 * NEAREST * length {
            return Ok(None);
        }
        // With a weight of 2 and a floor of -1, a face's caution is its crowding plus 1.
        let bare = Self { crowd: Crowd::new(&kept, length, 2.0, -1.0, &[])?, centres_of };
        let all: Vec<_> = faces
            .iter()
            .zip(people)
            .map(|(face, &person)| bare.caution(face, person) - 1.0)
            .collect();
        let floor =
            all[vector::order(all.iter().copied())[(UNCROWDED * all.len() as f32) as usize]];

        // Only people who were also spoilt count, or a direction would tell their set from the others.
        let rows = || faces.iter().zip(people).zip(ways);
        let spoilt: HashSet<_> =
            rows().filter_map(|((_, person), way)| way.and(Some(person))).collect();
        let seen = |way| {
            let chosen =
                rows().filter(|((_, person), own)| **own == way && spoilt.contains(person));
            chosen.map(|((face, _), _)| face).collect::<Vec<_>>()
        };
        let spoils: Vec<_> =
            Spoil::ALL.into_iter().filter_map(|way| axis(&seen(None), &seen(Some(way)))).collect();
        Ok(Some(Self { crowd: Crowd::new(&kept, length, WEIGHT, floor, &spoils)?, ..bare }))
    }

    /// The crowd of a curve that was made before, of other people.
    pub fn of(curve: &Curve) -> Option<Self> {
        Some(Self { crowd: curve.crowd()?.clone(), centres_of: HashMap::new() })
    }

    /// What a face takes off a threshold, as if its person were new to the crowd.
    pub(super) fn caution(&self, face: &[f32], person: u32) -> f32 {
        Descriptor::new(face).map_or(0.0, |face| self.crowd.measure(&face, self.own(person)).amount)
    }

    /// What it adds to a gap, likewise.
    pub(super) fn widening(&self, face: &[f32], person: u32) -> f32 {
        Descriptor::new(face).map_or(0.0, |face| self.crowd.widening(&face, self.own(person)))
    }

    fn own(&self, person: u32) -> &[usize] {
        self.centres_of.get(&person).map_or(&[], Vec::as_slice)
    }
}

fn nearest(faces: &Matrix, centres: &Matrix) -> Vec<usize> {
    let best = |cosines: &[f32]| {
        (0..cosines.len())
            .fold(0, |best, centre| if cosines[centre] > cosines[best] { centre } else { best })
    };
    let batches = faces.values().chunks(256 * faces.columns());
    let cosines =
        batches.map(|batch| Matrix::new(faces.columns(), batch.into()).times_transposed(centres));
    cosines.flat_map(|cosines| cosines.iter().map(best).collect::<Vec<_>>()).collect()
}
