//! Waiting for a number of frames or for some time.

/// Whichever passes first, so that neither a slow camera nor a recording fed at speed is held up.
pub struct Span {
    pub milliseconds: f64,
    pub frames: usize,
}

/// A run of consecutive frames.
#[derive(Default)]
pub struct Run {
    start: Option<f64>,
    frames: usize,
}

impl Run {
    /// Counts the frame at `time`, and tells whether the run now has that length.
    pub fn lasts(&mut self, span: &Span, time: f64) -> bool {
        self.frames += 1;
        time - *self.start.get_or_insert(time) >= span.milliseconds || self.frames >= span.frames
    }
}
