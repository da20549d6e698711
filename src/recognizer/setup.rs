//! Works out the method and the model from the options and a saved gallery, before any file is read.

use std::sync::Arc;

use super::{DetectorOptions, RecognizerOptions};
use crate::classify::ClassifierOptions;
use crate::describe::{
    Curve, Describer, FisherLbp, Lbph, ModelOptions, ModelPreset, Neural, RecognizerMethod,
};
use crate::error::{Error, Result, bail, ensure};
use crate::gallery::{Header, Rules};
use crate::locate::check_min_face;
use crate::net::Kernels;
use crate::terms::{NEW_SCALE, OLD_SCALE};

/// Options with every gap filled. It says which files a recognizer needs.
#[derive(Debug, Clone)]
pub struct Setup {
    pub(super) method: RecognizerMethod,
    pub(super) model: ModelOptions,
    pub(super) classifier: ClassifierOptions,
    pub(super) keeps_pictures: bool,
    pub(super) min_face: Option<f32>,
    pub(super) detector: Option<DetectorOptions>,
    pub(super) rules: Rules,
}

impl Setup {
    /// Refuses options that are out of range or contradict each other. `saved` is the header of the
    /// gallery that is to be opened.
    pub fn new(options: RecognizerOptions, saved: Option<&Header>) -> Result<Self> {
        let model = choose_model(&options, saved)?;
        model.check()?;
        let own_method =
            model.preset.map_or(RecognizerMethod::Neural, |preset| preset.model().method);
        let saved_method = saved.map(|saved| saved.method).filter(|method| method.is_trained());
        let method = options.method.or(saved_method).unwrap_or(own_method);
        ensure!(
            method == own_method || method.is_trained(),
            BadOption,
            "This `model` does not go with that `method`. Leave `method` out."
        );
        refuse_unlabelled_scale(&options, &model)?;

        let classifier = options.classifier.map_or_else(|| saved_classifier(saved), Ok)?;
        classifier.check()?;
        let RecognizerOptions {
            curve,
            false_match_rate,
            threshold,
            min_face,
            keep_pictures,
            detector,
            ..
        } = options;
        let rules = Rules { curve: curve.map(Arc::new), false_match_rate, threshold };
        rules.check()?;
        min_face.map(check_min_face).transpose()?;
        let keeps_pictures =
            keep_pictures.or(saved.map(|saved| saved.keeps_pictures)) == Some(true);
        Ok(Self { method, model, classifier, keeps_pictures, min_face, detector, rules })
    }

    /// The name of the package's file that holds the weights, unless the model has a source or no weights.
    pub fn weights_file(&self) -> Option<&'static str> {
        self.model.preset?.model().weights.filter(|_| self.model.source.is_none())
    }

    /// The name of the package's file that holds the thresholds, unless the caller gave a curve.
    pub fn curve_file(&self) -> Option<&'static str> {
        Some(self.model.preset?.model().curve).filter(|_| self.rules.curve.is_none())
    }

    /// Whether the model is a network.
    pub fn is_neural(&self) -> bool {
        self.model.preset.is_none_or(|preset| preset.model().network.is_some())
    }

    /// Loads the model from the bytes of its file, which are empty if it has none.
    pub fn describer(&self, weights: Vec<u8>, kernels: Kernels) -> Result<Box<dyn Describer>> {
        Ok(match self.model.preset {
            Some(ModelPreset::Lbph) => Box::new(Lbph::new()),
            Some(ModelPreset::FisherLbp) => Box::new(FisherLbp::from_bytes(&weights)?),
            _ if self.weights_file().is_some() => {
                Box::new(Neural::new(inflate(&weights)?, &self.model, kernels)?)
            }
            _ => Box::new(Neural::new(weights, &self.model, kernels)?),
        })
    }

    /// The caller's curve, else the package's if it is for this very model, else that in the model's file.
    pub(super) fn curve(
        &self,
        describer: &dyn Describer,
        packaged: Option<Curve>,
    ) -> Option<Arc<Curve>> {
        let packaged = packaged.filter(|curve| curve.model() == Some(describer.id()));
        self.rules.curve.clone().or_else(|| packaged.or(describer.curve().cloned()).map(Arc::new))
    }
}

/// The package holds its network compressed.
fn inflate(file: &[u8]) -> Result<Vec<u8>> {
    miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(file, 4 * file.len())
        .map_err(|_| Error::BadModel("The model is damaged or cut short.".into()))
}

fn choose_model(options: &RecognizerOptions, saved: Option<&Header>) -> Result<ModelOptions> {
    let only = |preset| ModelOptions { preset: Some(preset), ..ModelOptions::default() };
    // A method that is asked for overrules a gallery's model only if it cannot use that model.
    let can_use = |saved: &&Header| {
        let own_method = match ModelPreset::with_id(&saved.model) {
            Some(preset) => preset.model().method,
            None if saved.method.is_trained() => return true,
            None => saved.method,
        };
        options.method.is_none_or(|method| method.is_trained() || method == own_method)
    };
    let model = match (&options.model, saved.filter(can_use)) {
        (Some(model), _) => model.clone(),
        (None, None) => only(options.method.unwrap_or_default().preset()),
        (None, Some(Header { model, method, .. })) => ModelPreset::with_id(model).map(only).ok_or_else(|| {
            let message = format!("The gallery was made by the model {model:?}, which is not in the package. Pass its file as `model.source`.");
            if *method == RecognizerMethod::Neural { Error::BadModel(message) } else { Error::BadGallery(message) }
        })?,
    };
    match model.preset.map(ModelPreset::model) {
        _ if model.source.is_some() => Ok(model),
        None => bail!(BadModel, "`model.source` is missing. Give the model's file."),
        Some(known) if known.network.is_some() && known.weights.is_none() => bail!(
            BadModel,
            "The model {0:?} is not in the package. Pass its file as `model.source`, with the `preset` {0:?}; `npx ownface model` lists those that it can download.",
            known.name
        ),
        Some(_) => Ok(model),
    }
}

/// Distances differ in scale from one model to the next. A threshold or a curve with no id may have
/// been chosen for Fisher-LBP, so it is applied to the default model only if that was asked for.
fn refuse_unlabelled_scale(options: &RecognizerOptions, model: &ModelOptions) -> Result<()> {
    let is_unlabelled = options.threshold.is_some()
        || options.curve.as_ref().is_some_and(|curve| curve.model().is_none());
    let is_named = options.model.is_some()
        || options.method.is_some_and(|method| !method.is_trained())
        || model.preset != Some(ModelPreset::default());
    ensure!(
        is_named || !is_unlabelled,
        BadOption,
        "A `threshold`, or a `curve` with no `model` id, holds for one model only, so name the `method` or `model` that it is for. If it was chosen for Fisher-LBP, the default of ownface 0.1, {OLD_SCALE}. If it is for the default network, {NEW_SCALE}."
    );
    Ok(())
}

fn saved_classifier(saved: Option<&Header>) -> Result<ClassifierOptions> {
    let Some(Header { classifier, .. }) = saved.filter(|saved| !saved.classifier.is_empty()) else {
        return Ok(ClassifierOptions::default());
    };
    let read = postcard::from_bytes(classifier)
        .ok()
        .filter(|read: &ClassifierOptions| read.check().is_ok());
    let message = "The gallery is damaged: its classifier is out of range. Restore it from a copy.";
    read.ok_or_else(|| Error::BadGallery(message.into()))
}
