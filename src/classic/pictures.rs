//! What a model sees, as pictures.

use super::{Levels, Method, Model, Subspace};
use crate::error::{Error, Result, bail};
use crate::image::{Image, Plane};

impl Model {
    /// The eigenfaces or fisherfaces, or an error that says which methods have them.
    pub fn require_subspace(&self) -> Result<&Subspace> {
        let message = "This model has no subspace. Train \"eigenfaces\" or \"fisherfaces\".";
        self.subspace().ok_or_else(|| Error::BadOption(message.into()))
    }

    /// The face that [`features`](Self::features) stand for. Passing only the first few gives a
    /// rougher one.
    pub fn reconstruct(&self, coordinates: &[f32]) -> Result<Image> {
        let (Method::Eigenfaces, Some(size)) = (self.method, self.extractor.picture_size()) else {
            bail!(
                BadOption,
                "Only Eigenfaces of pixels can redraw a face. Train \"eigenfaces\" without `features`."
            );
        };
        let mut pixels = self.require_subspace()?.reconstruct(coordinates)?;
        if self.extractor.settings().levels == Levels::SquareRoot {
            pixels.iter_mut().for_each(|root| *root *= root.abs() / 255.0);
        }
        Plane::new(pixels, size.width).to_image()
    }

    /// Each pixel's LBP code as a grey level; of a longer code, the highest eight bits.
    pub fn lbp_image(&self, image: &Image) -> Result<Image> {
        let Some(lbp) = &self.extractor.lbp else {
            bail!(
                BadOption,
                "This model does not use LBP. Train \"lbph\", or set `features` to \"lbp\"."
            );
        };
        let codes = lbp.codes(&self.extractor.prepare(image)?);
        let rows = (0..codes.size.height).flat_map(|y| codes.row(y));
        let levels = rows.map(|code| (code << 8 >> lbp.bits()) as u8).collect();
        Image::new(levels, codes.size.width, codes.size.height)
    }
}
