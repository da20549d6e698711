//! The models that have been measured. Each binds a crop, a normalisation and a curve.

use serde::{Deserialize, Serialize};

use super::options::{ChannelOrder, Preparation};
use crate::describe::curve::Table;
use crate::image::Point;
use crate::locate::Template;
use crate::net::Precision;

/// A model whose settings and thresholds are built in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum NeuralPreset {
    /// OpenCV's SFace of December 2021.
    SFace,
    /// David Sandberg's FaceNet 20180408-102900.
    FaceNet,
}

pub(super) struct Definition {
    /// Begins the id of galleries, so it is frozen.
    pub name: &'static str,
    pub preparation: Preparation,
    pub precision: Precision,
    /// How onnxruntime's embedding of the probe's face begins, scaled to fill a byte.
    pub answer: [i8; 64],
    /// What `npx ownface calibrate` gives on the sets named in docs/neural.md.
    pub thresholds: Table,
    pub file: Option<PublishedFile>,
}

/// A file that needs no probe, and in which one changed bit shows.
#[derive(Clone, Copy)]
pub(super) struct PublishedFile {
    pub length: usize,
    /// XXH3, 128 bits.
    pub hash: u128,
}

impl NeuralPreset {
    pub(super) fn definition(self) -> &'static Definition {
        match self {
            Self::SFace => &SFACE,
            Self::FaceNet => &FACENET,
        }
    }
}

static SFACE: Definition = Definition {
    name: "sface-2021dec",
    preparation: Preparation::ARCFACE_RAW,
    precision: Precision::Int8,
    answer: [
        -60, -18, 24, -15, -17, 112, -2, -16, -1, 28, 91, 51, 65, 30, -35, -7, -127, -29, 18, -4,
        -13, 38, 85, -16, -3, 50, 27, 13, -44, -22, 26, -35, 24, 4, 40, -29, 76, -17, -42, -38, -1,
        -36, 5, -14, 68, -9, -11, 46, 28, 4, -42, -34, 57, -27, 56, -12, 39, -20, 27, 1, -42, 0,
        -6, -27,
    ],
    thresholds: [
        [0.692, 0.612, 0.558, 0.505, 0.456, 0.413],
        [0.683, 0.608, 0.554, 0.502, 0.445, 0.395],
        [0.680, 0.605, 0.554, 0.497, 0.441, 0.391],
        [0.677, 0.605, 0.554, 0.490, 0.434, 0.384],
        [0.673, 0.599, 0.545, 0.480, 0.423, 0.372],
    ],
    file: Some(PublishedFile { length: 10_667_852, hash: 0x39b8ae8cf9fe40fc869320193b2aa8f8 }),
};

static FACENET: Definition = Definition {
    name: "facenet-20180408",
    preparation: Preparation {
        template: Template {
            width: 160,
            height: 160,
            points: [
                Point::new(57.0, 63.0),
                Point::new(103.0, 63.0),
                Point::new(80.0, 89.0),
                Point::new(61.0, 116.0),
                Point::new(99.0, 116.0),
            ],
        },
        levels: Some(([127.5; 3], [128.0; 3])),
        channels: ChannelOrder::Rgb,
    },
    precision: Precision::Int8,
    answer: [
        -11, 57, 43, -43, 31, 34, -47, 44, -12, -9, 43, 12, 25, -31, -13, 52, 14, 37, -7, -15, -46,
        -36, 68, 18, -21, -109, -18, 44, 33, 85, -16, 75, 6, 44, 79, -35, -39, 41, -35, 95, 71,
        -21, 18, -8, -14, 28, -31, -68, 2, -93, -73, -3, -112, -36, 17, -74, 88, -55, -127, -100,
        -61, -93, -52, 14,
    ],
    thresholds: [
        [0.463, 0.214, 0.203, 0.137, 0.0933, 0.0632],
        [0.445, 0.197, 0.187, 0.127, 0.0844, 0.0560],
        [0.440, 0.188, 0.179, 0.122, 0.0801, 0.0526],
        [0.435, 0.183, 0.174, 0.118, 0.0776, 0.0506],
        [0.428, 0.174, 0.165, 0.109, 0.0674, 0.0402],
    ],
    file: None,
};
