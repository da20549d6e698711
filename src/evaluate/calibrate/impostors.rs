//! The distances between different people in one labelled set.

use super::tail::{GROUPS, Tail};
use super::{Clusters, LookAlike, SAMPLES};
use crate::error::{Result, ensure};
use crate::math::{Matrix, vector};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::SliceRandom};
use std::collections::{BTreeMap, HashSet};

const MIN_PEOPLE: usize = 5;
/// Enough to measure a rate of 1e-2, which with 1e-1 gives the tail a slope.
const MIN_PAIRS: f64 = 1000.0;
/// Of a larger set, a random choice of people is compared: the work is quadratic.
const MAX_PHOTOS: usize = 6000;
/// More photos of one person would drown the other people.
const MAX_PHOTOS_EACH: usize = 50;
/// A small set's photos are dealt into templates several times, up to about this many.
const TEMPLATES: usize = 2000;
const LOOK_ALIKES: usize = 3;

/// What one set says about false matches.
pub struct Impostors {
    /// One for each entry of `SAMPLES`, as far as enough people have that many photos.
    pub(super) tails: Vec<Tail>,
    /// Whether it is a part of the people or pictures, within which a somewhat higher rate is allowed.
    pub(super) is_group: bool,
    /// The mean cosine between two photos of one person, if anybody has two.
    pub(super) likeness: Option<f64>,
    pub(super) true_pairs: Vec<TruePair>,
    pub(super) people: usize,
    pub(super) photos: usize,
    pub(super) duplicates: usize,
    pub(super) look_alikes: Vec<LookAlike>,
}

/// The distance between two photos of one person, with what is added for each purpose.
pub(super) struct TruePair {
    /// As it is held against a threshold.
    pub cautious: f32,
    /// As it is held against `apart`.
    pub widened: f32,
}

impl Impostors {
    /// Measures a group of people or a kind of picture, unless it is too small to say anything.
    pub fn measure_group(
        descriptors: &Matrix,
        labels: &[u32],
        clusters: Option<&Clusters>,
    ) -> Option<Self> {
        Some(Self { is_group: true, ..Self::measure(descriptors, labels, clusters).ok()? })
    }

    /// Compares every person with every photo of the others. `labels` has one entry a row, and numbers
    /// people as they were for `clusters`.
    pub fn measure(
        descriptors: &Matrix,
        labels: &[u32],
        clusters: Option<&Clusters>,
    ) -> Result<Self> {
        let is_unit = |row| (vector::dot(row, row) - 1.0).abs() < 1e-2;
        ensure!(
            labels.len() == descriptors.rows() && descriptors.iter().all(is_unit),
            BadSamples,
            "Calibration needs one label for each descriptor, and descriptors of unit length."
        );
        let mut random = Random::seed_from_u64(0);
        let (mut people, duplicates) = choose_people(descriptors, labels, &mut random);
        let photos: usize = people.iter().map(Vec::len).sum();
        ensure!(
            can_measure(&people, 1),
            BadSamples,
            "{photos} different faces of {} people are too few to calibrate on. Each set needs {MIN_PEOPLE} people with ten photos each, 25 with two, or 50 with one; hundreds do much better.",
            people.len()
        );

        let (mut probes, mut owners) = (Matrix::zeros(0, descriptors.columns()), Vec::new());
        for (person, own) in people.iter().enumerate() {
            own.iter().for_each(|&photo| probes.push(descriptors.row(photo)));
            owners.extend(own.iter().map(|&photo| (person, photo)));
        }
        let cautions = |rows: &Matrix, sources: &[(usize, usize)]| -> Vec<f32> {
            let caution = |(row, &(_, photo)): (_, &(_, usize))| {
                clusters.map_or(0.0, |clusters| clusters.caution(row, labels[photo]))
            };
            rows.iter().zip(sources).map(caution).collect()
        };
        let of_probes = cautions(&probes, &owners);
        let widening = |photo: usize| {
            clusters
                .map_or(0.0, |clusters| clusters.widening(descriptors.row(photo), labels[photo]))
        };
        let widenings: BTreeMap<_, _> =
            owners.iter().map(|&(_, photo)| (photo, widening(photo))).collect();
        let (mut tails, mut look_alikes, mut true_pairs) = (Vec::new(), Vec::new(), Vec::new());
        for samples in SAMPLES {
            if !can_measure(&people, samples) {
                break;
            }
            let rounds = if samples == 1 { 1 } else { (TEMPLATES / photos).clamp(1, 4) };
            let (templates, sources) = deal(descriptors, &mut people, samples, rounds, &mut random);
            let mut tail = Tail::new(pairs(&people, samples), people.len().min(GROUPS));
            let batch = 256 * templates.columns();
            for (batch, sources) in templates.values().chunks(batch).zip(sources.chunks(256)) {
                let batch = Matrix::new(templates.columns(), batch.into());
                let (cosines, of_batch) =
                    (batch.times_transposed(&probes), cautions(&batch, sources));
                for ((cosines, &(person, first)), own) in cosines.iter().zip(sources).zip(of_batch)
                {
                    for ((cosine, &(other, photo)), theirs) in
                        cosines.iter().zip(&owners).zip(&of_probes)
                    {
                        if other != person {
                            tail.add(1.0 - cosine + own + theirs, [person, other]);
                        }
                        if samples == 1 && other == person && photo > first {
                            true_pairs.push(TruePair {
                                cautious: 1.0 - cosine + own + theirs,
                                widened: 1.0 - cosine + widenings[&first] + widenings[&photo],
                            });
                        }
                        if samples == 1 && other > person {
                            let pair = LookAlike { photos: [first, photo], distance: 1.0 - cosine };
                            keep_nearest(&mut look_alikes, pair, labels);
                        }
                    }
                }
            }
            tails.push(tail);
        }
        let likeness = likeness(descriptors, &people);
        let people = people.len();
        Ok(Self {
            tails,
            is_group: false,
            likeness,
            true_pairs,
            people,
            photos,
            duplicates,
            look_alikes,
        })
    }
}

/// Each person's photos, and the number of photos left out as copies of an earlier one.
fn choose_people(
    descriptors: &Matrix,
    labels: &[u32],
    random: &mut Random,
) -> (Vec<Vec<usize>>, usize) {
    let (mut seen, mut by_label) = (HashSet::new(), BTreeMap::<u32, Vec<usize>>::new());
    for (photo, (row, &label)) in descriptors.iter().zip(labels).enumerate() {
        if seen.insert(bytemuck::cast_slice::<f32, u32>(row)) {
            by_label.entry(label).or_default().push(photo);
        }
    }
    let mut people: Vec<_> = by_label.into_values().collect();
    people.shuffle(random);
    let mut photos = 0;
    people.retain_mut(|own| {
        own.shuffle(random);
        own.truncate(MAX_PHOTOS_EACH);
        photos += own.len();
        photos <= MAX_PHOTOS
    });
    (people, labels.len() - seen.len())
}

/// The pairs of photos of two people that stand behind templates of `samples` photos.
fn pairs(people: &[Vec<usize>], samples: usize) -> f64 {
    let photos: usize = people.iter().map(Vec::len).sum();
    let enrolled = people.iter().map(Vec::len).filter(|&own| own >= samples);
    enrolled.map(|own| own as f64 * (photos - own) as f64 / 2.0).sum()
}

fn can_measure(people: &[Vec<usize>], samples: usize) -> bool {
    people.iter().filter(|own| own.len() >= samples).count() >= MIN_PEOPLE
        && pairs(people, samples) >= MIN_PAIRS
}

/// In each round, every photo starts one template. Gives each template's person and first photo too.
fn deal(
    descriptors: &Matrix,
    people: &mut [Vec<usize>],
    samples: usize,
    rounds: usize,
    random: &mut Random,
) -> (Matrix, Vec<(usize, usize)>) {
    let (mut templates, mut sources) = (Matrix::zeros(0, descriptors.columns()), Vec::new());
    for (person, own) in people.iter_mut().enumerate().filter(|(_, own)| own.len() >= samples) {
        for _ in 0..rounds {
            own.shuffle(random);
            for start in 0..own.len() {
                let mut template = sum(descriptors, own.iter().cycle().skip(start).take(samples));
                vector::normalize(&mut template);
                templates.push(&template);
                sources.push((person, own[start]));
            }
        }
    }
    (templates, sources)
}

fn sum<'a>(descriptors: &Matrix, photos: impl IntoIterator<Item = &'a usize>) -> Vec<f32> {
    let mut sum = vec![0.0; descriptors.columns()];
    photos.into_iter().for_each(|&photo| vector::add_scaled(&mut sum, 1.0, descriptors.row(photo)));
    sum
}

fn likeness(descriptors: &Matrix, people: &[Vec<usize>]) -> Option<f64> {
    let of_one = |own: &Vec<usize>| {
        let (sum, count) = (sum(descriptors, own), own.len() as f64);
        (f64::from(vector::dot(&sum, &sum)) - count) / (count * (count - 1.0))
    };
    let each: Vec<f64> = people.iter().filter(|own| own.len() > 1).map(of_one).collect();
    (!each.is_empty()).then(|| (each.iter().sum::<f64>() / each.len() as f64).clamp(0.05, 1.0))
}

/// Keeps the nearest few pairs, nearest first, and only one for any two people.
fn keep_nearest(kept: &mut Vec<LookAlike>, pair: LookAlike, labels: &[u32]) {
    let place = kept.partition_point(|other| other.distance <= pair.distance);
    let who = |pair: &LookAlike| pair.photos.map(|photo| labels[photo]);
    if place < LOOK_ALIKES && kept[..place].iter().all(|other| who(other) != who(&pair)) {
        kept.retain(|other| who(other) != who(&pair));
        kept.insert(place, pair);
        kept.truncate(LOOK_ALIKES);
    }
}
