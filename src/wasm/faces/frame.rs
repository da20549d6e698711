//! Pixels and the settings of the call that they belong to.

use crate::convert::{Result, options_from_js};
use ownface::locate::Face;
use ownface::pipeline::{Query, VideoTime};
use ownface::{DescribedFace, FaceChoice, Image, Pipeline, Subject};
use wasm_bindgen::prelude::*;

/// A call that takes a `Frame` by value frees it.
#[wasm_bindgen]
pub struct Frame {
    pub(super) image: Image,
    pub(super) query: Query,
    /// How many times larger the caller's image is.
    pub(super) scale: f32,
}

#[wasm_bindgen]
impl Frame {
    /// A video's frame also has its `source` and its `time`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        data: Vec<u8>,
        width: usize,
        height: usize,
        scale: f32,
        query: JsValue,
        source: Option<u32>,
        time: Option<f64>,
    ) -> Result<Frame> {
        let mut query: Query = options_from_js(query)?;
        query.video = source.zip(time).map(|(source, time)| VideoTime { source, time });
        if let Some(FaceChoice::At(bounds)) = &mut query.face {
            *bounds = bounds.scaled(scale.recip());
        }
        Ok(Self { image: Image::new(data, width, height)?, query, scale })
    }
}

impl Frame {
    pub(super) fn subject(&self) -> Subject<'_> {
        Subject::from(&self.image).with(self.query)
    }

    pub(super) fn for_caller(&self, face: Face) -> Face {
        face.scaled(self.scale)
    }

    pub(super) fn describe(&self, pipeline: &mut Pipeline, face: &Face) -> Result<DescribedFace> {
        Ok(self.sized(pipeline.describe_face(&self.image, face)?))
    }

    /// With its size in the caller's pixels.
    pub(super) fn sized(&self, mut described: DescribedFace) -> DescribedFace {
        described.quality.size *= self.scale;
        described
    }
}
