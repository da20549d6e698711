//! The textbook methods as contenders. A sample's features are computed once, for all the trials.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

use super::contender::{Clock, Contender, Fitted};
use crate::classic::{Extractor, Method, Model, Options, Recipe, Samples};
use crate::error::{Result, ensure};
use crate::image::Size;
use crate::math::{Matrix, PackedRows};
use crate::quiet;

/// Past this many values (400 MB), further features are computed each time they are needed.
const MAX_KEPT_VALUES: usize = 100_000_000;

/// Vectors, and the milliseconds that they took.
type Kept = OnceCell<(Matrix, f64)>;

/// One of the methods of [`crate::classic`], with its options, on a set of crops.
pub struct Classic {
    method: Method,
    options: Options,
    shape: Size,
    samples: Rc<Samples>,
    extractor: Extractor,
    /// For each sample: the features of the image itself, and of its mirrored and shifted copies.
    features: Vec<[Kept; 2]>,
    kept_values: Cell<usize>,
    clock: Clock,
    spared_ms: Cell<f64>,
}

impl Classic {
    /// Checks the options. Nothing is computed yet.
    pub fn new(
        method: Method,
        options: Options,
        samples: Rc<Samples>,
        clock: Clock,
    ) -> Result<Self> {
        let shape = samples.shape()?;
        let extractor = Extractor::try_from(Recipe::new(method, &options, shape)?.extraction)?;
        let features = vec![Default::default(); samples.len()];
        let (kept_values, spared_ms) = Default::default();
        Ok(Self {
            method,
            options,
            shape,
            samples,
            extractor,
            features,
            kept_values,
            clock,
            spared_ms,
        })
    }

    /// Refuses a sample whose shape does not suit the others, as a trial would later.
    pub fn check(&self, sample: usize) -> Result<()> {
        self.extractor.check(self.samples.images()[sample].size())
    }

    fn once<'a>(
        &self,
        kept: &'a Kept,
        compute: impl Fn() -> Result<Matrix>,
    ) -> Result<Cow<'a, Matrix>> {
        if let Some((rows, ms)) = kept.get() {
            self.spared_ms.update(|spared| spared + ms);
            return Ok(Cow::Borrowed(rows));
        }
        let started = (self.clock)();
        let rows = compute()?;
        let values = self.kept_values.get() + rows.values().len();
        if values > MAX_KEPT_VALUES {
            return Ok(Cow::Owned(rows));
        }
        self.kept_values.set(values);
        Ok(Cow::Borrowed(&kept.get_or_init(|| (rows, (self.clock)() - started)).0))
    }

    fn features(&self, sample: usize, copies: Range<usize>) -> Result<Matrix> {
        let image = &self.samples.images()[sample];
        let mut rows = Matrix::with_capacity(copies.len(), self.extractor.length());
        for (kept, part) in self.features[sample].iter().zip([0..1, 1..self.extractor.copies()]) {
            let wanted = copies.start.max(part.start)..copies.end.min(part.end);
            if !wanted.is_empty() {
                let compute = || self.extractor.features_of_copies(image, part.clone());
                let found = self.once(kept, compute)?;
                wanted.for_each(|copy| rows.push(found.row(copy - part.start)));
            }
        }
        Ok(rows)
    }
}

impl Contender for Classic {
    fn fit<'a>(
        &'a self,
        training: &[usize],
        classes: &[u32],
        components: Option<usize>,
    ) -> Result<Box<dyn Fitted + 'a>> {
        let (count, labels) = (self.samples.len(), classes.len());
        ensure!(count == labels, BadSamples, "There are {count} images for {labels} samples.");
        let components = components.or(self.options.components);
        let recipe =
            Recipe::new(self.method, &Options { components, ..self.options.clone() }, self.shape)?;
        ensure!(
            !training.is_empty() || recipe.reduction.is_none(),
            BadSamples,
            "It must be fitted, and every image is in a pair. Add images of other people, or use \"lbph\"."
        );
        let labels: Vec<_> =
            training.iter().map(|&sample| &self.samples.labels()[sample]).collect();
        let features = |index: usize, copies| self.features(training[index], copies);
        let model = Model::fit(&recipe, &labels, &features, &mut quiet)?;
        let mut plan_classes = vec![0; model.labels().len()];
        for (&own, &sample) in model.classes.iter().zip(training) {
            plan_classes[own as usize] = classes[sample];
        }
        Ok(Box::new(Trained {
            source: self,
            model,
            plan_classes,
            vectors: vec![Kept::new(); count],
        }))
    }

    fn spared_ms(&self) -> f64 {
        self.spared_ms.get()
    }
}

struct Trained<'a> {
    source: &'a Classic,
    model: Model,
    /// The plan's class for each of the model's labels.
    plan_classes: Vec<u32>,
    /// What each sample becomes under this model, for images that are in several pairs.
    vectors: Vec<Kept>,
}

impl Trained<'_> {
    fn vector(&self, sample: usize) -> Result<Cow<'_, Matrix>> {
        self.source.once(&self.vectors[sample], || {
            let vector = self.model.features(&self.source.samples.images()[sample])?;
            Ok(Matrix::new(vector.len(), vector))
        })
    }
}

impl Fitted for Trained<'_> {
    fn rank(&self, sample: usize) -> Result<Vec<(u32, f32)>> {
        let ranking = self.model.rank(self.source.features(sample, 0..1)?.into_values());
        Ok(ranking.into_iter().map(|(own, distance)| (self.plan_classes[own], distance)).collect())
    }

    fn distance(&self, a: usize, b: usize) -> Result<f32> {
        let (a, b) = (self.vector(a)?, self.vector(b)?);
        let mut stored = PackedRows::new(a.columns());
        stored.push(a.row(0));
        Ok(stored.distances(b.row(0), self.model.distance)[0])
    }

    fn components(&self) -> Option<usize> {
        self.model.subspace().map(|subspace| subspace.components())
    }

    fn saved_bytes(&self) -> Result<usize> {
        Ok(self.model.save()?.len())
    }
}
