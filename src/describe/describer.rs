//! What the recognizer needs from a method whose space is fixed beforehand.

use dyn_clone::DynClone;

use super::Curve;
use crate::Image;
use crate::locate::Face;

/// Turns a face into a vector that is near other vectors of the same person.
/// Clones share the weights.
pub trait Describer: DynClone + Send {
    /// Names the weights and the alignment. Descriptors of two ids are never compared.
    fn id(&self) -> &str;

    /// The number of values in a descriptor.
    fn length(&self) -> usize;

    /// The thresholds that the model's own file holds, if any.
    fn curve(&self) -> Option<&Curve> {
        None
    }

    /// The face's descriptor, at unit length. The distance between two is `1 - dot`.
    fn describe(&mut self, image: &Image, face: &Face) -> Vec<f32>;

    /// The same for a frame of a video, where a model may give up a little accuracy for speed.
    fn glance(&mut self, image: &Image, face: &Face) -> Vec<f32> {
        self.describe(image, face)
    }
}

dyn_clone::clone_trait_object!(Describer);
