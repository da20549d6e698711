//! Descriptors from a deep network that the user supplies as an ONNX file.

mod options;
mod presets;
mod probe;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use xxhash_rust::xxh3::xxh3_128;

use super::{Curve, Describer};
use crate::Image;
use crate::error::{Result, ensure};
use crate::locate::Face;
use crate::math::vector;
use crate::net::{Infer, Kernels, Network, Precision};
use options::Preparation;
pub use options::{ChannelOrder, NeuralOptions, PerChannel};
pub use presets::NeuralPreset;

/// The lengths that an embedding may have. A longer output is a classifier's, not an embedder's.
const LENGTHS: std::ops::RangeInclusive<usize> = 16..=4096;

/// An embedder together with the crop and the normalisation that it was trained on.
pub struct Neural {
    network: Network,
    preparation: Preparation,
    id: String,
    curve: Option<Curve>,
}

impl Neural {
    /// Loads an ONNX file. The precision of `kernels` is replaced by that of the options.
    ///
    /// A preset's curve is used only with the network and the settings that it was measured on.
    pub fn new(onnx: Vec<u8>, options: &NeuralOptions, kernels: Kernels) -> Result<Self> {
        options.check()?;
        let preset = options.preset.map(NeuralPreset::definition);
        let hash = xxh3_128(&onnx);
        let published =
            preset.and_then(|preset| preset.file).filter(|file| file.length == onnx.len());
        ensure!(
            published.is_none_or(|file| file.hash == hash),
            BadModel,
            "The model is damaged: it has the length of the published file, but other content."
        );

        let precision =
            options.precision.or(preset.map(|preset| preset.precision)).unwrap_or(Precision::Int16);
        let network = Network::from_onnx(onnx, options.side(), kernels.with_precision(precision))?;
        let preparation = Preparation::new(options, &network)?;
        let mut neural = Self { network, preparation, id: String::new(), curve: None };
        ensure!(
            LENGTHS.contains(&neural.length()),
            BadModel,
            "The model gives {} values, and an embedder gives {} to {}. Export it without its classification layer.",
            neural.length(),
            LENGTHS.start(),
            LENGTHS.end()
        );

        let answer = if published.is_some() { None } else { Some(neural.probe()?) };
        let known = preset.filter(|preset| {
            preset.preparation == neural.preparation
                && answer.as_ref().is_none_or(|answer| probe::agrees(answer, &preset.answer))
        });
        let weights =
            known.map_or_else(|| format!("onnx-{hash:032x}"), |preset| preset.name.into());
        neural.id = format!("{weights}-{:08x}", neural.preparation.hash());
        neural.curve = known.and_then(|preset| Curve::from_table(&preset.thresholds).ok());
        Ok(neural)
    }

    /// The embedding of a drawn face.
    fn probe(&mut self) -> Result<Vec<f32>> {
        let shape = self.network.input_shape();
        probe::draw(self.network.input(), shape.width, shape.height);
        let answer = self.embed();
        ensure!(
            answer.iter().any(|&value| value != 0.0),
            BadModel,
            "The model is damaged: it answers with zeros, or with values that are not numbers."
        );
        Ok(answer)
    }

    /// Runs the network on the RGB levels in its input. If it overflows, the result is all zeros,
    /// which is at a distance of 1 from everybody.
    fn embed(&mut self) -> Vec<f32> {
        self.preparation.normalize(self.network.input());
        let mut embedding = self.network.run().get(0).to_vec();
        if !vector::dot(&embedding, &embedding).is_normal() {
            embedding.fill(0.0);
        }
        vector::normalize(&mut embedding);
        embedding
    }
}

impl Describer for Neural {
    fn id(&self) -> &str {
        &self.id
    }

    fn length(&self) -> usize {
        self.network.output_lengths()[0]
    }

    fn curve(&self) -> Option<&Curve> {
        self.curve.as_ref()
    }

    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        face.window(&self.preparation.template).write_rgb(image, 1.0, 0.0, self.network.input());
        self.embed()
    }
}
