//! Tells from the pixels alone whether a face has changed since an earlier frame.

use crate::image::{Image, Plane};
use crate::locate::{Face, Template};
use crate::math::vector;

/// Two people before one camera were seen to reach 0.90, and one face that shifts by a pixel keeps 0.95.
const UNCHANGED: f32 = 0.94;
/// From the brows to the mouth, at a third of the usual crop's resolution.
const PART: Template = Template::ARCFACE.cropped(20.0, 32.0, 72, 72);
/// The Gaussian radius of what is taken for light and left out, in the thumbnail's pixels.
const LIGHT: f32 = 2.0;

/// The aligned face's detail, at unit length.
#[derive(Debug, Clone, Default)]
pub struct Thumbnail(Vec<f32>);

impl Thumbnail {
    pub fn new(image: &Image, face: &Face) -> Self {
        let template = PART.scaled(1.0 / 3.0);
        let levels = Plane::new(face.window(&template).grey(image), template.width);
        let light = levels.blurred(LIGHT);
        let mut detail = levels.into_values();
        vector::add_scaled(&mut detail, -1.0, light.values());
        vector::normalize(&mut detail);
        Self(detail)
    }

    /// False if either is the empty default.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && vector::dot(&self.0, &other.0) > UNCHANGED
    }
}
