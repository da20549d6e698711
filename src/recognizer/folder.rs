//! Opens a recognizer from the model files on disk, for Rust programs.

use std::path::{Path, PathBuf};

use super::{Recognizer, RecognizerOptions, Setup};
use crate::describe::Curve;
use crate::error::{Error, Result};
use crate::gallery::SavedGallery;
use crate::locate::Locator;
use crate::net::Kernels;

impl Recognizer {
    /// Reads the models from `folder`, which is `dist/assets` of the npm package or a copy of it.
    pub fn from_folder(folder: impl AsRef<Path>, options: RecognizerOptions) -> Result<Self> {
        load(folder.as_ref(), &Setup::new(options, None)?)
    }

    /// The same for a saved gallery, which reopens with the method and the model that made it.
    pub fn reopen(
        folder: impl AsRef<Path>,
        options: RecognizerOptions,
        saved: SavedGallery,
    ) -> Result<Self> {
        let mut recognizer = load(folder.as_ref(), &Setup::new(options, Some(saved.header()))?)?;
        recognizer.import(saved).map(|()| recognizer)
    }
}

fn load(folder: &Path, setup: &Setup) -> Result<Recognizer> {
    let read = |path: PathBuf| {
        std::fs::read(&path).map_err(|error| Error::Io { path, kind: error.kind() })
    };
    let packaged = |name: &str| read(folder.join(name));
    let own = setup.model.source.as_ref().map(|path| read(path.into()));
    let weights = own.or_else(|| setup.weights_file().map(packaged)).transpose()?;
    let describer = setup.describer(weights.unwrap_or_default(), Kernels::portable())?;
    let curve = setup.curve_file().map(|name| Curve::from_bytes(&packaged(name)?)).transpose()?;

    let (short_range, mesh) = (packaged("blazeface-short.tflite")?, packaged("face-mesh.tflite")?);
    let mut locator = Locator::new(&short_range, &mesh, Kernels::portable())?;
    match &setup.detector {
        Some(detector) => locator.add_yunet(read(detector.source.clone().into())?)?,
        None => locator.add_full_range(&packaged("blazeface-full.tflite")?)?,
    }
    Recognizer::new(setup, locator, describer, curve)
}
