//! The one table of the models that ownface knows: each one's id, files, crop and thresholds.

use serde::{Deserialize, Serialize};

use super::neural::{ChannelOrder, Definition, Origin, Preparation, PublishedFile};
use crate::image::Point;
use crate::locate::Template;

/// A model whose settings and thresholds come with ownface.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ModelPreset {
    /// The project's own small network.
    #[default]
    Compact,
    /// OpenCV's SFace of December 2021.
    Sface,
    /// David Sandberg's FaceNet 20180408-102900.
    Facenet,
    /// LBP around landmarks, through a Fisher projection that was fitted beforehand.
    FisherLbp,
    /// LBP histograms of the frontal view.
    Lbph,
}

/// A way to recognise faces in whole photos.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RecognizerMethod {
    /// A network's embedding.
    #[default]
    Neural,
    /// LBP around landmarks, through a Fisher projection that was fitted beforehand.
    FisherLbp,
    /// LBP histograms of the frontal view.
    Lbph,
    /// Eigenfaces of the gallery give a pick, and a model's descriptor decides the name.
    Eigenfaces,
    /// Fisherfaces of the gallery give a pick, and a model's descriptor decides the name.
    Fisherfaces,
}

pub(crate) struct Model {
    /// As the option `preset` spells it.
    pub name: &'static str,
    /// Galleries and templates hold it, so it is frozen.
    pub id: &'static str,
    /// The method that does nothing but compare its descriptors.
    pub method: RecognizerMethod,
    /// Its file in the package, if it has weights and they ship.
    pub weights: Option<&'static str>,
    /// The file of its thresholds, which `npm run curves` writes.
    pub curve: &'static str,
    pub network: Option<Definition>,
}

/// In the order of [`ModelPreset`].
static MODELS: [(ModelPreset, Model); 5] = [
    (ModelPreset::Compact, COMPACT),
    (ModelPreset::Sface, SFACE),
    (ModelPreset::Facenet, FACENET),
    (ModelPreset::FisherLbp, FISHER_LBP),
    (ModelPreset::Lbph, LBPH),
];

impl ModelPreset {
    pub(crate) fn model(self) -> &'static Model {
        &MODELS[self as usize].1
    }

    /// The preset whose descriptors have this id.
    pub(crate) fn with_id(id: &str) -> Option<Self> {
        MODELS.iter().find(|(_, model)| model.id == id).map(|(preset, _)| *preset)
    }
}

impl RecognizerMethod {
    /// The model of its own, or the one that decides for it unless another is chosen.
    pub(crate) fn preset(self) -> ModelPreset {
        let own = MODELS.iter().find(|(_, model)| model.method == self);
        own.map(|(preset, _)| *preset).unwrap_or_default()
    }

    /// Whether it is trained on the gallery, which must then hold a small picture of each sample.
    pub(crate) fn is_trained(self) -> bool {
        matches!(self, Self::Eigenfaces | Self::Fisherfaces)
    }
}

const COMPACT: Model = Model {
    name: "compact",
    // It names the space in train/space.npy, so better weights for that space keep it.
    id: "compact-1",
    method: RecognizerMethod::Neural,
    weights: Some("compact.bin"),
    curve: "compact.curve",
    network: Some(Definition {
        preparation: Preparation {
            template: Template::ARCFACE.cropped(8.0, 16.0, 96, 96),
            levels: Some(([127.5; 3], [127.5; 3])),
            channels: ChannelOrder::Rgb,
        },
        origin: Origin::Ours,
        mirrors: true,
    }),
};

const SFACE: Model = Model {
    name: "sface",
    id: "sface-2021dec-1ed155d5",
    method: RecognizerMethod::Neural,
    weights: None,
    curve: "sface.curve",
    network: Some(Definition {
        preparation: Preparation::ARCFACE_RAW,
        origin: Origin::Theirs {
            answer: [
                -60, -18, 24, -15, -17, 112, -2, -16, -1, 28, 91, 51, 65, 30, -35, -7, -127, -29,
                18, -4, -13, 38, 85, -16, -3, 50, 27, 13, -44, -22, 26, -35, 24, 4, 40, -29, 76,
                -17, -42, -38, -1, -36, 5, -14, 68, -9, -11, 46, 28, 4, -42, -34, 57, -27, 56, -12,
                39, -20, 27, 1, -42, 0, -6, -27,
            ],
            file: Some(PublishedFile {
                length: 10_667_852,
                hash: 0x39b8ae8cf9fe40fc869320193b2aa8f8,
            }),
        },
        mirrors: false,
    }),
};

const FACENET: Model = Model {
    name: "facenet",
    id: "facenet-20180408-20065e11",
    method: RecognizerMethod::Neural,
    weights: None,
    curve: "facenet.curve",
    network: Some(Definition {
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
        origin: Origin::Theirs {
            answer: [
                -11, 57, 43, -43, 31, 34, -47, 44, -12, -9, 43, 12, 25, -31, -13, 52, 14, 37, -7,
                -15, -46, -36, 68, 18, -21, -109, -18, 44, 33, 85, -16, 75, 6, 44, 79, -35, -39,
                41, -35, 95, 71, -21, 18, -8, -14, 28, -31, -68, 2, -93, -73, -3, -112, -36, 17,
                -74, 88, -55, -127, -100, -61, -93, -52, 14,
            ],
            file: None,
        },
        mirrors: false,
    }),
};

const FISHER_LBP: Model = Model {
    name: "fisher-lbp",
    id: "fisher-lbp-bb77ed99",
    method: RecognizerMethod::FisherLbp,
    weights: Some("fisher-lbp.bin"),
    curve: "fisher-lbp.curve",
    network: None,
};

const LBPH: Model = Model {
    name: "lbph",
    id: "lbph-1",
    method: RecognizerMethod::Lbph,
    weights: None,
    curve: "lbph.curve",
    network: None,
};

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::describe::Curve;

    #[test]
    fn each_model_is_in_its_place_and_ships_with_a_curve_of_its_own() {
        for (preset, model) in &MODELS {
            assert_eq!(ModelPreset::with_id(preset.model().id), Some(*preset));
            let path = format!("{}/weights/{}", env!("CARGO_MANIFEST_DIR"), model.curve);
            let curve = Curve::from_bytes(&std::fs::read(path).unwrap()).unwrap();
            assert_eq!(curve.model(), Some(model.id));
            assert!(curve.crowd().is_some());
        }
    }
}
