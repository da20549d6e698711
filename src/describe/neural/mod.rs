//! Descriptors from a network in an ONNX file.

mod options;
mod origin;
mod probe;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use xxhash_rust::xxh3::xxh3_128;

use super::Describer;
use crate::Image;
use crate::error::{Result, ensure};
use crate::locate::{Face, Template};
use crate::math::vector;
use crate::net::{Infer, Kernels, Network, Precision};
pub(super) use options::Preparation;
pub use options::{ChannelOrder, ModelOptions, PerChannel};
pub(super) use origin::{Origin, PublishedFile};

/// The lengths that an embedding may have. A longer output is a classifier's, not an embedder's.
const LENGTHS: std::ops::RangeInclusive<usize> = 16..=4096;

/// A face and its mirror image are cropped this many pixels off, in opposite directions. That is half
/// the first layer's stride apart, where their errors have least in common.
const STAGGER: f32 = 1.0;

/// How a preset's network is fed, and how it is known.
pub(crate) struct Definition {
    pub preparation: Preparation,
    pub origin: Origin,
    /// Whether a photo's descriptor is the mean of those of the face and of its mirror image.
    pub mirrors: bool,
}

/// An embedder together with the crop and the normalisation that it was trained on.
#[derive(Clone)]
pub struct Neural {
    network: Network,
    preparation: Preparation,
    mirrors: bool,
    id: String,
}

impl Neural {
    /// Loads an ONNX file. The precision of `kernels` is replaced by that of the options.
    ///
    /// It gets a preset's id, and so its thresholds, only with the network and the settings that
    /// those were measured on.
    pub fn new(onnx: Vec<u8>, options: &ModelOptions, kernels: Kernels) -> Result<Self> {
        options.check()?;
        let (preset, hash) = (options.preset.map(|preset| preset.model()), xxh3_128(&onnx));
        let is_known_file = match preset.zip(options.definition()) {
            Some((preset, definition)) => definition.origin.knows(&onnx, hash, preset.id)?,
            None => false,
        };
        let usual = if preset.is_some() { Precision::Int8 } else { Precision::Int16 };
        let precision = options.precision.unwrap_or(usual);
        let network = Network::from_onnx(onnx, options.side(), kernels.with_precision(precision))?;
        let preparation = Preparation::new(options, &network)?;
        let mut neural = Self { network, preparation, mirrors: false, id: String::new() };
        ensure!(
            LENGTHS.contains(&neural.length()),
            BadModel,
            "The model gives {} values, and an embedder gives {} to {}. Export it without its classification layer.",
            neural.length(),
            LENGTHS.start(),
            LENGTHS.end()
        );

        let answer = if is_known_file { None } else { Some(neural.probe()?) };
        let definition =
            options.definition().filter(|Definition { preparation, origin, .. }| {
                *preparation == neural.preparation
                    && answer.is_none_or(|answer| origin.gives(&answer))
            });
        neural.mirrors = definition.is_some_and(|definition| definition.mirrors);
        neural.id = match preset {
            Some(preset) if definition.is_some() => preset.id.into(),
            _ => format!("onnx-{hash:032x}-{:08x}", neural.preparation.hash()),
        };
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

    /// Puts the face's crop in the network's input, moved right and down by `shift` pixels.
    fn load(&mut self, image: &Image, face: &Face, shift: f32) {
        let template @ Template { width, height, .. } = self.preparation.template;
        let window = face.window(&template.cropped(shift, shift, width, height));
        window.write_rgb(image, 1.0, 0.0, self.network.input());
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

    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        if !self.mirrors {
            return self.glance(image, face);
        }
        self.load(image, face, STAGGER);
        let mut sum = self.embed();
        self.load(image, face, -STAGGER);
        let pixels = self.network.input().as_chunks_mut::<3>().0;
        pixels.chunks_mut(self.preparation.template.width).for_each(<[_]>::reverse);
        vector::add_scaled(&mut sum, 1.0, &self.embed());
        vector::normalize(&mut sum);
        sum
    }

    fn glance(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        self.load(image, face, 0.0);
        self.embed()
    }
}
