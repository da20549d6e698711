//! Fits the weights to labelled faces.

use super::Photos;
use super::features::{Features, block_lengths};
use super::layer::Layer;
use super::nuisance::NUISANCES;
use super::weights::{MAX_LENGTH, Weights, reduce};
use crate::error::{Result, ensure};
use crate::math::{Keep, Lda, Matrix, Pca, vector};
use crate::{OnProgress, Progress, quiet};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::SliceRandom};

/// A descriptor has one value fewer than there are people, and a short one tells few apart.
const MIN_PEOPLE: usize = 20;
/// Principal components of all blocks together, and the most of any one.
const COMPONENTS: usize = 2304;
const MAX_BLOCK_COMPONENTS: usize = 48;
/// The most photos that PCA sees, and that are spoilt in each way.
const PCA_PHOTOS: usize = 5000;
const SPOILT_PHOTOS: usize = 2000;
/// A block counts by its Fisher ratio to this power, so that hair and background count little.
const EMPHASIS: f32 = 1.5;
/// What a nuisance does to every face alike is what makes strangers match, so it counts this much.
const COMMON_EFFECT: f32 = 10.0;
const SHRINKAGE: f32 = 0.6;
/// Discriminants with a ratio beyond this tell kinds of people apart, such as young from old, and
/// are damped: at full weight, strangers of one kind would be the false matches.
const BROAD_RATIO: f32 = 10.0;

pub fn fit(
    photos: &Photos,
    features: &Features,
    seed: u64,
    progress: OnProgress,
) -> Result<Weights> {
    let (labels, people) = (photos.labels(), photos.people());
    ensure!(
        people >= MIN_PEOPLE && labels.len() >= people + MIN_PEOPLE,
        BadSamples,
        "There are {} faces of {people} people to fit on. Bring at least {MIN_PEOPLE} people with two or more photos each; hundreds do much better.",
        labels.len()
    );
    let mut random = Random::seed_from_u64(seed);
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.shuffle(&mut random);

    let blocks = fit_blocks(photos, features, &order, progress)?;
    let width = blocks.iter().map(Layer::outputs).sum();
    let mut rows = Matrix::zeros(0, width);
    for done in 0..labels.len() {
        progress(Progress { stage: "components", done, total: labels.len() })?;
        rows.push(&reduce(&blocks, &features.of(&photos.face(done))));
    }
    let mean = rows.center();

    // A class of changes, each as often added as taken away, has a mean of about zero. So it adds
    // to the scatter within classes and not to that between them.
    let (spoilt, freedom) = (labels.len().min(SPOILT_PHOTOS), (labels.len() - people) as f32);
    for (done, nuisance) in NUISANCES.iter().enumerate() {
        progress(Progress { stage: "nuisances", done, total: NUISANCES.len() })?;
        order.shuffle(&mut random);
        let mut common = vec![0.0; width];
        for (&photo, sign) in order[..spoilt].iter().zip([1.0, -1.0].into_iter().cycle()) {
            let mut face = photos.face(photo);
            (nuisance.spoil)(&mut face, &mut random);
            let mut change = reduce(&blocks, &features.of(&face));
            vector::add_scaled(&mut change, -1.0, &mean);
            vector::add_scaled(&mut change, -1.0, rows.row(photo));
            vector::add_scaled(&mut common, (spoilt as f32).recip(), &change);
            vector::scale(&mut change, sign * (nuisance.weight * freedom / spoilt as f32).sqrt());
            rows.push(&change);
        }
        for factor in [(COMMON_EFFECT * freedom / 2.0).sqrt(), -1.0] {
            vector::scale(&mut common, factor);
            rows.push(&common);
        }
    }
    let mut classes = labels.to_vec();
    classes.resize(rows.rows(), people as u32);

    progress(Progress { stage: "discriminants", done: 0, total: 1 })?;
    // Shrinkage goes by the variance of the real photos, which the nuisances must not inflate.
    let energy = |values: &[f32]| vector::dot(values, values);
    let (real, changes) = rows.values().split_at(labels.len() * width);
    let within = energy(real) - between_energy(real, width, labels);
    let shrinkage = SHRINKAGE * within / (within + energy(changes));
    let Lda { mut axes, ratios } =
        Lda::fit(&rows, &classes, shrinkage, MAX_LENGTH.min(people - 1))?;
    // The weight that a probabilistic LDA gives to a product of two values is r / (1 + 2r).
    axes.scale_rows(ratios.iter().map(|r| (r / (1.0 + 2.0 * r) / (1.0 + r / BROAD_RATIO)).sqrt()));
    Ok(Weights { blocks, mean, discriminants: Layer::new(&axes) })
}

/// PCA of each block. The components with the most variance after emphasis are kept, wherever they are.
fn fit_blocks(
    photos: &Photos,
    features: &Features,
    order: &[usize],
    progress: OnProgress,
) -> Result<Vec<Layer>> {
    // Whole people are taken, so that each keeps all their photos.
    let mut rank = vec![usize::MAX; photos.people()];
    for (place, &photo) in order.iter().enumerate() {
        let first = &mut rank[photos.labels()[photo] as usize];
        *first = place.min(*first);
    }
    let mut chosen = order.to_vec();
    chosen.sort_by_key(|&photo| rank[photos.labels()[photo] as usize]);
    chosen.truncate(PCA_PHOTOS);
    let labels: Vec<u32> = chosen.iter().map(|&photo| photos.labels()[photo]).collect();

    let mut data: Vec<Matrix> = block_lengths().map(|length| Matrix::zeros(0, length)).collect();
    for (done, &photo) in chosen.iter().enumerate() {
        progress(Progress { stage: "features", done, total: chosen.len() })?;
        let mut rest = &features.of(&photos.face(photo))[..];
        for block in &mut data {
            block.push(rest.split_off(..block.columns()).unwrap_or_default());
        }
    }

    let (total, mut fitted) = (data.len(), Vec::new());
    for (done, block) in data.into_iter().enumerate() {
        progress(Progress { stage: "pca", done, total })?;
        let pca = Pca::fit(block, Keep::Count(MAX_BLOCK_COMPONENTS), &mut quiet)?;
        let scores = pca.scores.values();
        let between = between_energy(scores, pca.scores.columns(), &labels);
        let within = (vector::dot(scores, scores) - between).max(0.01 * between);
        let emphasis = (between / within).powf(EMPHASIS);
        let variances: Vec<f32> = pca.variances.iter().map(|v| v * emphasis * emphasis).collect();
        let mut basis = pca.into_projection().basis().clone();
        basis.scale_rows(std::iter::repeat(emphasis));
        fitted.push((basis, variances));
    }
    let mut all: Vec<f32> = fitted.iter().flat_map(|(_, variances)| variances).copied().collect();
    all.sort_unstable_by(|a, b| b.total_cmp(a));
    let least = all.get(COMPONENTS).copied().unwrap_or(0.0);
    let layer = |(mut basis, variances): (Matrix, Vec<f32>)| {
        basis.keep_rows(0..variances.partition_point(|&variance| variance > least));
        Layer::new(&basis)
    };
    Ok(fitted.into_iter().map(layer).collect())
}

/// The part of centred rows' sum of squares that their classes' means account for.
fn between_energy(rows: &[f32], width: usize, labels: &[u32]) -> f32 {
    let classes = labels.iter().max().map_or(0, |&last| last as usize + 1);
    let (mut sums, mut sizes) = (Matrix::zeros(classes, width), vec![0.0f32; classes]);
    for (row, &label) in rows.chunks_exact(width).zip(labels) {
        vector::add_scaled(sums.row_mut(label as usize), 1.0, row);
        sizes[label as usize] += 1.0;
    }
    sums.iter().zip(sizes).map(|(sum, size)| vector::dot(sum, sum) / size.max(1.0)).sum()
}
