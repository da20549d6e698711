//! What a caller may choose about a classifier.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Result, ensure};

const MAX_TREES: u32 = 5_000;

/// The kinds of classifier.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ClassifierKind {
    /// A vote among the `k` nearest samples.
    #[default]
    Nearest,
    /// One support vector machine a class, against all the others.
    Svm,
    /// A random forest.
    Forest,
}

/// How a support vector machine compares two samples.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SvmKernel {
    /// The dot product.
    #[default]
    Linear,
    /// `exp(-gamma * distance²)`.
    Rbf,
}

/// A classifier and its settings. The name of a kind alone stands for its default settings.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(remote = "Self", rename_all = "camelCase", default, deny_unknown_fields)]
pub struct ClassifierOptions {
    /// Which classifier. Default `nearest`.
    pub kind: ClassifierKind,
    /// Nearest: how many samples vote. Default 1.
    pub k: u32,
    /// SVM: default `linear`.
    pub kernel: SvmKernel,
    /// SVM: the cost of a sample inside the margin. Features are first centred and scaled to a
    /// mean squared length of 1, so one value suits all methods. Default 10.
    pub c: f32,
    /// SVM: the RBF kernel's sharpness, on the same scaled features. Default 0.5.
    pub gamma: f32,
    /// Forest: the number of trees. Default 300.
    pub trees: u32,
    /// Forest: the same seed grows the same trees. Default 0.
    pub seed: u32,
}

impl Default for ClassifierOptions {
    fn default() -> Self {
        ClassifierKind::default().into()
    }
}

impl From<ClassifierKind> for ClassifierOptions {
    fn from(kind: ClassifierKind) -> Self {
        Self { kind, k: 1, kernel: SvmKernel::Linear, c: 10.0, gamma: 0.5, trees: 300, seed: 0 }
    }
}

impl ClassifierOptions {
    /// Refuses settings outside their ranges.
    pub fn check(&self) -> Result<()> {
        let Self { k, c, gamma, trees, .. } = *self;
        ensure!(k >= 1, BadOption, "classifier.k is 0; at least one neighbour must vote");
        for (name, value) in [("c", c), ("gamma", gamma)] {
            let in_range = (1e-6..=1e6).contains(&value);
            ensure!(in_range, BadOption, "classifier.{name} is {value}; use 1e-6 to 1e6");
        }
        let in_range = (1..=MAX_TREES).contains(&trees);
        ensure!(in_range, BadOption, "classifier.trees is {trees}; use 1 to {MAX_TREES}");
        Ok(())
    }

    /// Whether this is plain matching to the one nearest sample, which needs no classifier.
    pub fn is_plain_nearest(&self) -> bool {
        self.kind == ClassifierKind::Nearest && self.k == 1
    }
}

impl Serialize for ClassifierOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for ClassifierOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A binary format cannot say which form comes next, and always holds the full one.
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NameOrSettings)
        } else {
            Self::deserialize(deserializer)
        }
    }
}

struct NameOrSettings;

impl<'de> Visitor<'de> for NameOrSettings {
    type Value = ClassifierOptions;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#""nearest", "svm", "forest", or an object with one of them as kind"#)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        ClassifierKind::deserialize(StrDeserializer::new(name)).map(Into::into)
    }

    fn visit_map<A: MapAccess<'de>>(self, settings: A) -> Result<Self::Value, A::Error> {
        ClassifierOptions::deserialize(MapAccessDeserializer::new(settings))
    }
}
