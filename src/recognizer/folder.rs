//! Opens a recognizer from the model files on disk, for Rust programs.

use super::{Recognizer, RecognizerOptions};
use crate::describe::{Describer, FisherLbp, Lbph};
use crate::error::{Error, Result, bail};
use crate::gallery::RecognizerMethod;
use crate::locate::Locator;
use crate::net::Kernels;
use std::path::Path;

const FIX: &str =
    "Pass the folder dist/assets of the npm package ownface, or of a clone after `npm run build`.";

impl Recognizer {
    /// Reads the models from `folder`, which is `dist/assets` of the npm package or a copy of it.
    ///
    /// The neural method needs a model of your own: pass a [`Neural`](crate::describe::Neural) to
    /// [`new`](Self::new).
    pub fn from_folder(folder: impl AsRef<Path>, options: RecognizerOptions) -> Result<Self> {
        let read = |name: &str| {
            let path = folder.as_ref().join(name);
            std::fs::read(&path).map_err(|error| {
                Error::BadModel(format!("Cannot read {} ({error}). {FIX}", path.display()))
            })
        };
        let describer: Box<dyn Describer> = match options.method {
            RecognizerMethod::Neural => bail!(
                BadOption,
                "The folder holds no neural model. Pass a `describe::Neural` to `Recognizer::new`."
            ),
            RecognizerMethod::Lbph => Box::new(Lbph::new()),
            _ => Box::new(FisherLbp::from_bytes(&read("fisher-lbp.bin")?)?),
        };
        let (short_range, mesh) = (read("blazeface-short.tflite")?, read("face-mesh.tflite")?);
        let mut locator = Locator::new(&short_range, &mesh, Kernels::portable())?;
        locator.add_full_range(&read("blazeface-full.tflite")?)?;
        Self::new(locator, describer, options)
    }
}
