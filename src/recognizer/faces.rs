//! Which faces a call is about: all of them, or the one that is plainly meant.

use super::{Query, Recognizer};
use crate::Image;
use crate::error::{Result, bail, ensure};
use crate::locate::{BoundingBox, Face, Tracker};

/// A face is in the background when its area is under this share of the largest: half its width.
const BACKGROUND: f32 = 0.25;
/// The least overlap, as intersection over union, of a face with the box that a caller passes for it.
const MIN_OVERLAP: f32 = 0.3;
/// From this `min_face` up, a search is one run of the detector.
const ONE_LOOK: f32 = 0.2;
const MAX_VIDEOS: usize = 8;

impl Recognizer {
    /// The smallest face that a call looks for, as a share of the image's long side.
    pub fn min_face(&self, query: &Query) -> Result<f32> {
        self.options.min_face_for(query)
    }

    /// Every face, largest first.
    pub fn detect(&mut self, image: &Image, query: &Query) -> Result<Vec<Face>> {
        let min_face = self.min_face(query)?;
        let Some(video) = query.video else { return self.locator.find(image, min_face) };
        let known = self.trackers.iter().position(|(source, _)| *source == video.source);
        let mut tracker =
            known.map_or_else(Tracker::default, |place| self.trackers.remove(place).1);
        let faces = self.locator.follow(image, min_face, &mut tracker, video.time);
        self.trackers.drain(..self.trackers.len().saturating_sub(MAX_VIDEOS - 1));
        self.trackers.push((video.source, tracker));
        faces
    }

    /// The face that the query points at, or else the only one that is not in the background.
    ///
    /// It searches even a video's frame afresh, so that a second person is never overlooked.
    pub fn subject(&mut self, image: &Image, query: &Query) -> Result<Face> {
        let min_face = self.min_face(query)?;
        let long_side = image.width().max(image.height()) as f32;
        let quick = min_face.max(ONE_LOOK);
        let mut faces = self.locator.find(image, quick)?;
        // Faces in the background do not matter, so the slower search need not go down to them.
        let meant = query.face.or(faces.first().map(|face| face.detection.bounds));
        let rival = meant.map_or(0.0, |meant| (BACKGROUND * meant.area()).sqrt() / long_side);
        let needed = min_face.max(rival);
        if needed < quick {
            faces = self.locator.find(image, needed)?;
        }
        let boxes: Vec<BoundingBox> = faces.iter().map(|face| face.detection.bounds).collect();
        Ok(faces.swap_remove(choose(&boxes, query.face)?))
    }
}

/// `boxes` are largest first.
fn choose(boxes: &[BoundingBox], wanted: Option<BoundingBox>) -> Result<usize> {
    let Some(largest) = boxes.first() else {
        bail!(
            NoFace,
            "No face was found. Use a picture with the whole face in good light; for a very small face, lower `minFace`."
        );
    };
    let Some(wanted) = wanted else {
        let count =
            boxes.iter().filter(|other| other.area() >= BACKGROUND * largest.area()).count();
        ensure!(
            count == 1,
            MultipleFaces,
            "There are {count} faces of about one size. Use a picture of one person, or pass {{ face }} with one of the results of `detect`."
        );
        return Ok(0);
    };
    let overlaps = boxes.iter().map(|found| overlap(found, &wanted)).enumerate();
    match overlaps.filter(|&(_, overlap)| overlap >= MIN_OVERLAP).max_by(|a, b| a.1.total_cmp(&b.1))
    {
        Some((index, _)) => Ok(index),
        None => bail!(
            NoFace,
            "No face was found where `face` points. Pass one of the results of `detect` for the same image."
        ),
    }
}

fn overlap(a: &BoundingBox, b: &BoundingBox) -> f32 {
    let shared = |a: f32, a_length: f32, b: f32, b_length: f32| {
        ((a + a_length).min(b + b_length) - a.max(b)).max(0.0)
    };
    let both = shared(a.x, a.width, b.x, b.width) * shared(a.y, a.height, b.y, b.height);
    if (b.x + b.y).is_finite() { both / (a.area() + b.area() - both) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn square(x: f32, side: f32) -> BoundingBox {
        BoundingBox { x, y: 0.0, width: side, height: side }
    }

    #[test]
    fn only_a_much_smaller_face_is_ignored() {
        assert_eq!(choose(&[square(0.0, 100.0), square(200.0, 45.0)], None), Ok(0));
        assert_eq!(
            choose(&[square(0.0, 100.0), square(200.0, 60.0)], None).unwrap_err().code(),
            "multiple-faces"
        );
        assert_eq!(choose(&[], None).unwrap_err().code(), "no-face");
    }

    #[test]
    fn a_box_must_point_at_a_face() {
        let faces = [square(0.0, 100.0), square(200.0, 60.0)];
        assert_eq!(choose(&faces, Some(square(205.0, 55.0))), Ok(1));
        for wrong in [
            square(120.0, 60.0),
            square(0.0, 400.0),
            square(f32::NAN, 100.0),
            square(0.0, f32::NAN),
        ] {
            assert_eq!(choose(&faces, Some(wrong)).unwrap_err().code(), "no-face");
        }
    }
}
