//! How a face is turned into a network's input.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::Definition;
use crate::describe::ModelPreset;
use crate::error::{Result, ensure};
use crate::image::Point;
use crate::locate::Template;
use crate::net::{Network, Precision, Shape};

const SIDES: std::ops::RangeInclusive<usize> = 16..=512;

/// Which model describes faces, and what an ONNX file does not say about itself. Anything given here
/// replaces the preset's value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct ModelOptions {
    /// The settings and thresholds of a known model.
    pub preset: Option<ModelPreset>,
    /// The model's file, if it is not one of the package's.
    pub source: Option<String>,
    /// The side of the input in pixels, for a file that leaves it open. Default 112.
    pub size: Option<usize>,
    /// Where the eyes, the nose and the mouth corners go in the input, as `[x, y]`, the left of the
    /// picture first. The first pixel's centre is `[0, 0]`. Default: ArcFace's, scaled to the input.
    pub template: Option<[[f32; 2]; 5]>,
    /// The network gets `(level - mean) / std`, with levels from 0 to 255. Default 0.
    pub mean: Option<PerChannel>,
    /// Needed unless the file scales its own input.
    pub std: Option<PerChannel>,
    /// Uses each crop's own mean and standard deviation in place of `mean` and `std`.
    pub standardize: Option<bool>,
    /// The order in which the network wants its colours. Default `rgb`.
    pub channels: Option<ChannelOrder>,
    /// Default `int16`, and `int8` under a preset.
    pub precision: Option<Precision>,
}

/// One number for all three colours, or one for each in the network's order.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(untagged, expecting = "a number, or a list of three")]
pub enum PerChannel {
    /// The same for each.
    All(f32),
    /// In the network's order.
    Each([f32; 3]),
}

/// The order of a pixel's colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ChannelOrder {
    /// Red first.
    Rgb,
    /// Blue first, as in OpenCV and Caffe.
    Bgr,
}

impl PerChannel {
    fn values(self) -> [f32; 3] {
        match self {
            Self::All(value) => [value; 3],
            Self::Each(values) => values,
        }
    }
}

impl ModelOptions {
    /// Refuses what is wrong whatever the file.
    pub fn check(&self) -> Result<()> {
        let side = self.side();
        ensure!(SIDES.contains(&side), BadOption, "`model.size` is {side}. Give 16 to 512 pixels.");
        let plain = Self { preset: self.preset, source: self.source.clone(), ..Self::default() };
        ensure!(
            self.preset.is_none() || self.definition().is_some() || *self == plain,
            BadOption,
            "This `model.preset` is no network, and has no settings but `source`. Leave the others out."
        );
        let within = |values: Option<PerChannel>, low: f32| {
            values
                .iter()
                .flat_map(|values| values.values())
                .all(|value| (low..=1000.0).contains(&value))
        };
        ensure!(
            within(self.mean, -1000.0) && within(self.std, 0.001),
            BadOption,
            "`model.mean` must be within 1000 of 0, and `model.std` from 0.001 to 1000. Both are in levels of 0 to 255."
        );
        ensure!(
            self.standardize != Some(true) || (self.mean.is_none() && self.std.is_none()),
            BadOption,
            "`model.standardize` takes the place of `mean` and `std`. Pass one or the other."
        );
        Ok(())
    }

    pub(super) fn definition(&self) -> Option<&'static Definition> {
        self.preset?.model().network.as_ref()
    }

    pub(super) fn side(&self) -> usize {
        let preset = self.definition().map(|preset| preset.preparation.template);
        self.size.unwrap_or(preset.unwrap_or(Template::ARCFACE).width)
    }
}

/// Options with every gap filled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Preparation {
    pub template: Template,
    /// Each channel's mean and standard deviation, or `None` for those of the crop.
    pub levels: Option<([f32; 3], [f32; 3])>,
    pub channels: ChannelOrder,
}

impl Preparation {
    pub const ARCFACE_RAW: Self = Self {
        template: Template::ARCFACE,
        levels: Some(([0.0; 3], [1.0; 3])),
        channels: ChannelOrder::Rgb,
    };

    pub fn new(options: &ModelOptions, network: &Network) -> Result<Self> {
        let Shape { width, height, .. } = network.input_shape();
        ensure!(
            SIDES.contains(&width) && SIDES.contains(&height),
            BadModel,
            "The model reads images of {width}x{height}, and a face crop has 16 to 512 pixels a side."
        );
        ensure!(
            (options.size.is_none() && options.preset.is_none())
                || [width, height] == [options.side(); 2],
            BadOption,
            "The model reads images of {width}x{height}, but its `preset` or `size` is for {0}x{0}. Choose the preset that goes with this file, or none.",
            options.side()
        );

        let base = options.definition().map_or(Self::ARCFACE_RAW, |preset| preset.preparation);
        let template = match options.template {
            Some(points) => checked_template(points, width, height)?,
            None => {
                // A narrow input, such as SphereFace's 96x112, loses its sides.
                let square = base.template.scaled(height as f32 / base.template.height as f32);
                square.cropped((square.width as f32 - width as f32) / 2.0, 0.0, width, height)
            }
        };
        let levels =
            base.levels.filter(|_| options.standardize != Some(true)).map(|(mean, std)| {
                (
                    options.mean.map_or(mean, PerChannel::values),
                    options.std.map_or(std, PerChannel::values),
                )
            });
        // A network whose input is a hundred times too large or too small finds all faces alike.
        let shrinks = levels.is_none_or(|(_, std)| std[0] > 10.0);
        ensure!(
            shrinks || options.std.is_some() || network.scales_input(),
            BadOption,
            "The model does not scale its own input. Pass the `preset` that goes with it, or the `mean` and `std` that it was trained with: both are 127.5 for most ArcFace models."
        );
        ensure!(
            !(shrinks && network.scales_input()),
            BadOption,
            "The model scales its own input, and these settings would scale it again. Leave out `mean`, `std` and `standardize`."
        );
        Ok(Self { template, levels, channels: options.channels.unwrap_or(base.channels) })
    }

    /// Part of the model's id, so it must never change.
    pub fn hash(&self) -> u32 {
        let Template { width, height, points } = self.template;
        let mut values =
            vec![width as f32, height as f32, f32::from(self.channels == ChannelOrder::Bgr)];
        values.extend(points.iter().flat_map(|point| [point.x, point.y]));
        values.extend(self.levels.iter().flat_map(|&(mean, std)| mean.into_iter().chain(std)));
        let hundredths =
            values.iter().flat_map(|value| ((value * 100.0).round() as i32).to_le_bytes());
        xxh3_128(&hundredths.collect::<Vec<_>>()) as u32
    }

    /// Turns RGB levels into what the network was trained on.
    pub fn normalize(&self, values: &mut [f32]) {
        let (mean, std) = self.levels.unwrap_or_else(|| {
            let count = values.len() as f64;
            let mean = values.iter().map(|&value| f64::from(value)).sum::<f64>() / count;
            let squares =
                values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum::<f64>();
            ([mean as f32; 3], [(squares.max(1.0) / count).sqrt() as f32; 3])
        });
        let gain = std.map(f32::recip);
        for pixel in values.as_chunks_mut::<3>().0 {
            if self.channels == ChannelOrder::Bgr {
                pixel.swap(0, 2);
            }
            (0..3).for_each(|channel| {
                pixel[channel] = (pixel[channel] - mean[channel]) * gain[channel]
            });
        }
    }
}

fn checked_template(points: [[f32; 2]; 5], width: usize, height: usize) -> Result<Template> {
    let inside =
        |&[x, y]: &[f32; 2]| (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y);
    let [left_eye, right_eye, _, left_corner, _] = points;
    ensure!(
        points.iter().all(inside)
            && right_eye[0] - left_eye[0] >= 4.0
            && left_corner[1] - left_eye[1] >= 4.0,
        BadOption,
        "`model.template` is not a face in a {width}x{height} crop. Give pixels, in this order: the eye on the picture's left, the other eye, the nose, and the mouth corners likewise."
    );
    Ok(Template { width, height, points: points.map(|[x, y]| Point::new(x + 0.5, y + 0.5)) })
}
