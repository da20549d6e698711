//! Which of an image's faces a call is about.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::image::{Image, Point};
use crate::locate::{BoundingBox, Face, Locator, Template};
use crate::math::vector::order;
use crate::terms::MIN_FACE;

/// A face is in the background when its area is under this share of the largest: half its width.
const BACKGROUND: f32 = 0.25;
/// The least overlap of a face with the box that a caller passes for it.
const MIN_OVERLAP: f32 = 0.3;
/// From this `min_face` up, a search is one run of the detector.
const ONE_LOOK: f32 = 0.2;

/// One face among several.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FaceChoice {
    /// The one whose box has the largest area.
    Largest,
    /// The one whose box's centre is nearest to the image's.
    Central,
    /// The one that was found there before.
    At(BoundingBox),
    /// The image is a face's aligned 112x112 crop, with any even margin, and is not searched.
    Aligned,
}

impl FaceChoice {
    /// Searches an image for that face.
    pub fn find(self, locator: &mut Locator, image: &Image, min_face: f32) -> Result<Option<Face>> {
        let mut faces = search(locator, image, min_face, Some(self))?;
        Ok(self.place(&boxes(&faces), middle(image)).map(|place| faces.swap_remove(place)))
    }

    /// `boxes` are largest first.
    fn place(self, boxes: &[BoundingBox], middle: Point) -> Option<usize> {
        let best =
            |cost: &dyn Fn(&BoundingBox) -> f32| order(boxes.iter().map(cost)).first().copied();
        match self {
            Self::Largest | Self::Aligned => (!boxes.is_empty()).then_some(0),
            Self::Central => best(&|found| (found.centre() - middle).length()),
            Self::At(wanted) => best(&|found| -found.overlap(&wanted))
                .filter(|&place| boxes[place].overlap(&wanted) >= MIN_OVERLAP),
        }
    }
}

/// The chosen face, or else those that are not in the background: at least one, largest first.
pub(super) fn subjects(
    locator: &mut Locator,
    image: &Image,
    min_face: f32,
    choice: Option<FaceChoice>,
) -> Result<Vec<Face>> {
    let mut faces = search(locator, image, min_face, choice)?;
    let meant = meant(&boxes(&faces), choice, middle(image))?;
    Ok(faces.drain(meant).collect())
}

fn meant(boxes: &[BoundingBox], choice: Option<FaceChoice>, middle: Point) -> Result<Range<usize>> {
    ensure!(
        !boxes.is_empty(),
        NoFace,
        "No face was found. Use a picture with the whole face in good light; for a very small face, lower {MIN_FACE}."
    );
    let Some(choice) = choice else {
        return Ok(0..boxes.partition_point(|other| other.area() >= BACKGROUND * boxes[0].area()));
    };
    let message = "No face was found where `face` points. Pass one of the results of `detect` for the same image.";
    let place = choice.place(boxes, middle).ok_or_else(|| Error::NoFace(message.into()))?;
    Ok(place..place + 1)
}

/// The faces that could be meant, which are those that can be recognised. The slower search for small ones is made only if they matter.
fn search(
    locator: &mut Locator,
    image: &Image,
    min_face: f32,
    choice: Option<FaceChoice>,
) -> Result<Vec<Face>> {
    if choice == Some(FaceChoice::Aligned) {
        let (width, height) = (image.width(), image.height());
        ensure!(
            width == height && width >= Template::ARCFACE.width,
            BadImage,
            "An aligned crop is 112x112, or a larger square, and this image is {width}x{height}. Leave out `face`."
        );
        return Ok(vec![locator.aligned(image)]);
    }
    let quick = min_face.max(ONE_LOOK);
    let faces = locator.find_fitted(image, quick)?;
    let (found, middle) = (boxes(&faces), middle(image));
    let area_that_matters = match choice {
        None => found.first().map(|largest| BACKGROUND * largest.area()),
        Some(FaceChoice::Largest | FaceChoice::Aligned) => found.first().map(BoundingBox::area),
        Some(FaceChoice::At(wanted)) => Some(BACKGROUND * wanted.area()),
        // No other face fits between the middle and a face that lies over it.
        Some(FaceChoice::Central) => {
            let covers =
                |found: &&BoundingBox| (found.centre() - middle).length() < 0.5 * found.width;
            found.iter().find(covers).map(|_| f32::INFINITY)
        }
    };
    let long_side = image.width().max(image.height()) as f32;
    let needed = min_face.max(area_that_matters.unwrap_or(0.0).sqrt() / long_side);
    if needed < quick { locator.find_fitted(image, needed) } else { Ok(faces) }
}

fn boxes(faces: &[Face]) -> Vec<BoundingBox> {
    faces.iter().map(|face| face.detection.bounds).collect()
}

fn middle(image: &Image) -> Point {
    Point::new(image.width() as f32, image.height() as f32) * 0.5
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: f32, side: f32) -> BoundingBox {
        BoundingBox { x, y: 0.0, width: side, height: side }
    }

    fn choose(
        boxes: &[BoundingBox],
        choice: Option<FaceChoice>,
    ) -> Result<Range<usize>, &'static str> {
        meant(boxes, choice, Point::new(180.0, 50.0)).map_err(|error| error.code())
    }

    #[test]
    fn only_a_much_smaller_face_is_ignored() {
        assert_eq!(choose(&[square(0.0, 100.0), square(200.0, 45.0)], None), Ok(0..1));
        assert_eq!(choose(&[square(0.0, 100.0), square(200.0, 60.0)], None), Ok(0..2));
        assert_eq!(choose(&[], None), Err("no-face"));
    }

    #[test]
    fn a_choice_must_point_at_a_face() {
        let faces = [square(0.0, 100.0), square(200.0, 60.0)];
        assert_eq!(choose(&faces, Some(FaceChoice::Largest)), Ok(0..1));
        assert_eq!(choose(&faces, Some(FaceChoice::Central)), Ok(1..2));
        assert_eq!(choose(&faces, Some(FaceChoice::At(square(205.0, 55.0)))), Ok(1..2));
        for wrong in [
            square(120.0, 60.0),
            square(0.0, 400.0),
            square(f32::NAN, 100.0),
            square(0.0, f32::NAN),
        ] {
            assert_eq!(choose(&faces, Some(FaceChoice::At(wrong))), Err("no-face"));
        }
    }
}
