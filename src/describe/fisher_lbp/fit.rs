//! Fits the weights to labelled faces.

use super::Photos;
use super::features::{Features, block_lengths};
use super::layer::Layer;
use super::nuisance::NUISANCES;
use super::weights::{Block, MAX_LENGTH, Weights, reduce};
use crate::describe::frontal::Aligned;
use crate::error::{Result, ensure};
use crate::math::{Keep, Lda, Matrix, Pca, vector};
use crate::{OnProgress, Progress, quiet};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::SliceRandom};

/// A descriptor has one value fewer than there are people, and a short one tells few apart.
const MIN_PEOPLE: usize = 20;
/// Principal components of all blocks together, and the most of any one.
const COMPONENTS: usize = 2400;
const MAX_BLOCK_COMPONENTS: usize = 48;
/// A small set cannot tell what more components are worth.
const COMPONENTS_PER_PHOTO: usize = 4;
/// The most photos that PCA sees, and that are spoilt in each way.
const PCA_PHOTOS: usize = 5000;
const SPOILT_PHOTOS: usize = 2000;
/// A block counts by its Fisher ratio to this power, so that hair and background count little.
const EMPHASIS: f32 = 1.5;
/// What a nuisance does to every face alike is what makes strangers match, so it counts this much.
const COMMON_EFFECT: f32 = 10.0;
/// Times the mean variance within a person, added to the scatter's diagonal.
const SHRINKAGE: f32 = 0.6;
/// Discriminants with a ratio beyond this tell broad kinds of people apart, and are damped: at
/// full weight, strangers of one kind would be the false matches.
const BROAD_RATIO: f32 = 7.0;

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
    let (blocks, gains) = fit_blocks(photos, features, &mut random, progress)?;
    let with_gains =
        |row: &mut [f32]| row.iter_mut().zip(&gains).for_each(|(value, gain)| *value *= gain);
    let components = |face: &Aligned| reduce(&blocks, &features.of(face));

    let mut rows = Matrix::zeros(0, gains.len());
    for done in 0..labels.len() {
        progress(Progress { stage: "components", done, total: labels.len() })?;
        rows.push(&components(&photos.face(done)));
    }
    add_nuisances(&mut rows, photos, components, &mut random, progress)?;
    let mut real = Matrix::new(gains.len(), rows.values()[..labels.len() * gains.len()].into());
    let mean = real.center();
    rows.iter_mut().zip(real.iter()).for_each(|(row, centred)| row.copy_from_slice(centred));
    rows.iter_mut().for_each(with_gains);

    progress(Progress { stage: "discriminants", done: 0, total: 1 })?;
    // Shrinkage goes by the variance of the real photos, which the nuisances must not inflate.
    let (real, changes) = rows.values().split_at(real.values().len());
    let (_, within) = energies(real, gains.len(), labels);
    let shrinkage = SHRINKAGE * within / (within + vector::dot(changes, changes));
    let mut classes = labels.to_vec();
    classes.resize(rows.rows(), people as u32);
    let Lda { mut axes, ratios } =
        Lda::fit(&rows, &classes, shrinkage, MAX_LENGTH.min(people - 1))?;
    // The weight that a probabilistic LDA gives to a product of two values is r / (1 + 2r).
    axes.scale_rows(ratios.iter().map(|r| (r / (1.0 + 2.0 * r) / (1.0 + r / BROAD_RATIO)).sqrt()));
    axes.iter_mut().for_each(with_gains);
    Ok(Weights { blocks, mean, discriminants: Layer::new(&axes) })
}

/// To the photos' `rows`, appends the changes that spoiling makes to them.
///
/// Each is as often added as taken away. As one more class, they have a mean of about zero, and
/// so add to the scatter within classes and not to that between them.
fn add_nuisances(
    rows: &mut Matrix,
    photos: &Photos,
    components: impl Fn(&Aligned) -> Vec<f32>,
    random: &mut Random,
    progress: OnProgress,
) -> Result<()> {
    let mut order: Vec<usize> = (0..rows.rows()).collect();
    let (spoilt, freedom) =
        (order.len().min(SPOILT_PHOTOS), (order.len() - photos.people()) as f32);
    for (done, nuisance) in NUISANCES.iter().enumerate() {
        progress(Progress { stage: "nuisances", done, total: NUISANCES.len() })?;
        order.shuffle(random);
        let mut common = vec![0.0; rows.columns()];
        for (&photo, sign) in order[..spoilt].iter().zip([1.0, -1.0].into_iter().cycle()) {
            let mut face = photos.face(photo);
            (nuisance.spoil)(&mut face, random);
            let mut change = components(&face);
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
    Ok(())
}

/// PCA of each block, and each component's gain: its standard deviation times its block's emphasis.
/// The components with the largest gains are kept, wherever they are.
fn fit_blocks(
    photos: &Photos,
    features: &Features,
    random: &mut Random,
    progress: OnProgress,
) -> Result<(Vec<Block>, Vec<f32>)> {
    // Whole people are taken, so that each keeps all their photos.
    let mut ranks: Vec<usize> = (0..photos.people()).collect();
    ranks.shuffle(random);
    let mut chosen: Vec<(usize, u32)> = photos.labels().iter().copied().enumerate().collect();
    chosen.sort_by_key(|&(_, label)| ranks[label as usize]);
    let (chosen, labels): (Vec<_>, Vec<_>) = chosen.into_iter().take(PCA_PHOTOS).unzip();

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
        let (between, within) = energies(pca.scores.values(), pca.scores.columns(), &labels);
        let deviations: Vec<f32> = pca.variances.iter().map(|variance| variance.sqrt()).collect();
        fitted.push((pca.into_projection(), deviations, (between / within).powf(EMPHASIS)));
    }
    let mut all: Vec<f32> = fitted
        .iter()
        .flat_map(|(_, deviations, emphasis)| deviations.iter().map(move |by| by * emphasis))
        .collect();
    all.sort_unstable_by(|a, b| b.total_cmp(a));
    let least =
        all.get(COMPONENTS.min(COMPONENTS_PER_PHOTO * labels.len())).copied().unwrap_or(0.0);

    let (mut blocks, mut gains) = (Vec::new(), Vec::new());
    for (projection, mut deviations, emphasis) in fitted {
        deviations.retain(|deviation| deviation * emphasis > least);
        let mut basis = projection.basis().clone();
        basis.keep_rows(0..deviations.len());
        basis.scale_rows(deviations.iter().map(|deviation| deviation.recip()));
        let (components, mut centre) = (Layer::new(&basis), Vec::new());
        components.apply(projection.mean(), &mut centre);
        blocks.push(Block { components, centre });
        gains.extend(deviations.iter().map(|deviation| deviation * emphasis));
    }
    ensure!(
        !gains.is_empty(),
        BadSamples,
        "The people's photos do not differ. Check that each person has their own."
    );
    Ok((blocks, gains))
}

/// Centred rows' sum of squares, split into that between classes and that within them. The second
/// has a floor, for people whose photos are all copies.
fn energies(rows: &[f32], width: usize, labels: &[u32]) -> (f32, f32) {
    let classes = labels.iter().max().map_or(0, |&last| last as usize + 1);
    let (mut sums, mut sizes) = (Matrix::zeros(classes, width), vec![0.0f32; classes]);
    let mut total = 0.0;
    for (row, &label) in rows.chunks_exact(width).zip(labels) {
        vector::add_scaled(sums.row_mut(label as usize), 1.0, row);
        sizes[label as usize] += 1.0;
        total += vector::dot(row, row);
    }
    let between: f32 =
        sums.iter().zip(sizes).map(|(sum, size)| vector::dot(sum, sum) / size.max(1.0)).sum();
    (between, (total - between).max(0.01 * total))
}
