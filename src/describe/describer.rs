//! What the recognizer needs from a method whose space is fixed beforehand.

use super::Curve;
use crate::Image;
use crate::locate::Face;

/// Turns a face into a vector that is near other vectors of the same person.
pub trait Describer {
    /// Names the weights and the alignment. Descriptors of two ids are never compared.
    fn id(&self) -> &str;

    /// The number of values in a descriptor.
    fn length(&self) -> usize;

    /// The model's thresholds, if it has been calibrated.
    fn curve(&self) -> Option<&Curve>;

    /// The face's descriptor, at unit length. The distance between two is `1 - dot`.
    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32>;
}
