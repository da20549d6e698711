//! What an evaluation needs from a method. Samples are named by their position in the plan.

use crate::error::Result;

/// Gives the time in milliseconds from any fixed moment. WebAssembly has no clock of its own.
pub type Clock = fn() -> f64;

/// A way of recognising faces, holding whatever it has computed from each sample alone.
pub trait Contender {
    /// Fits on the `training` samples only. `classes` has every sample's class. `components`
    /// replaces the method's own number of components.
    fn fit<'a>(
        &'a self,
        training: &[usize],
        classes: &[u32],
        components: Option<usize>,
    ) -> Result<Box<dyn Fitted + 'a>>;

    /// The milliseconds spared so far by reusing work. They are added to the times reported,
    /// which are then those of training and matching from pixels.
    fn spared_ms(&self) -> f64;

    /// False for a sample in which it found no face.
    fn has_face(&self, _sample: usize) -> bool {
        true
    }
}

/// A method after fitting.
pub trait Fitted {
    /// Each class that was fitted on, best first, with its distance. Empty if the sample failed.
    fn rank(&self, sample: usize) -> Result<Vec<(u32, f32)>>;

    /// The distance between two samples, or infinity if either failed.
    fn distance(&self, a: usize, b: usize) -> Result<f32>;

    /// The number of components that it keeps, if it has any.
    fn components(&self) -> Option<usize>;

    /// Its size when saved.
    fn saved_bytes(&self) -> Result<usize>;
}
