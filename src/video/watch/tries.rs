//! Shares one search's false match rate among all the searches of a visit, however many.
//!
//! The nth search gets 1 / (n (n + 1)) of it, and those shares add up to 1. Whether a search is made
//! never depends on its answer, so a stranger's whole visit is no likelier to get a name than one photo.

use crate::describe::Descriptor;

/// Poor views have a part of their own, so that walking up to the camera does not use up the rest.
const POOR_PART: f64 = 0.15;
/// A face within this distance of one that was searched for would get the same answer.
pub const SAME_VIEW: f32 = 0.015;
const REMEMBERED: usize = 64;
const PAUSE_MILLISECONDS: f64 = 200.0;

#[derive(Debug, Clone, Default)]
pub struct Tries {
    /// The searches for poor views, and for clear ones.
    made: [u32; 2],
    searched: Vec<Vec<f32>>,
    next: f64,
}

impl Tries {
    /// The share of the rate for a search for this face, unless it is too soon or would say nothing new.
    pub fn spend(&mut self, time: f64, face: &Descriptor, is_clear: bool) -> Option<f64> {
        if time < self.next || self.searched.iter().any(|known| face.distance(known) < SAME_VIEW) {
            return None;
        }
        self.next = time + PAUSE_MILLISECONDS;
        self.searched.insert(0, face.to_vec());
        self.searched.truncate(REMEMBERED);
        let made = &mut self.made[usize::from(is_clear)];
        *made = made.saturating_add(1);
        let part = if is_clear { 1.0 - POOR_PART } else { POOR_PART };
        Some(part / (f64::from(*made) * (f64::from(*made) + 1.0)))
    }

    /// The same face may now get another answer, as after a change to the gallery.
    pub fn allow_repeat(&mut self) {
        self.searched.clear();
    }
}
