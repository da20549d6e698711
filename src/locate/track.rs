//! Follows faces through a video, so that most frames need the mesh alone.
//!
//! Only positions are carried over. Every frame's mesh is fitted to that frame's pixels, and a
//! frame in which a face changes abruptly is searched as if it were the first.

use super::Face;
use super::region::Region;
use super::search::{Found, Search};
use super::views::Plan;
use crate::image::{Border, Image};
use crate::math::vector::{dot, normalize};

/// Every view is searched for newcomers once in this time, or in this many frames if sooner.
const SWEEP_MILLISECONDS: f64 = 400.0;
const SWEEP_FRAMES: f64 = 12.0;
/// The side of the thumbnail by which an abrupt change is noticed.
const GLANCE_SIDE: usize = 16;
/// Aligned thumbnails that correlate less than this are not of a face that merely moved.
const MIN_LIKENESS: f32 = 0.93;

/// Where faces were in the last frame of one video.
#[derive(Debug, Clone, Default)]
pub struct Tracker {
    /// The plan and the time of the last frame.
    last: Option<(Plan, f64)>,
    tracks: Vec<Track>,
    /// How many sweeps have passed since the last full search.
    sweeps: f64,
}

#[derive(Debug, Clone)]
struct Track {
    region: Region,
    score: f32,
    /// A thumbnail with a mean of 0 and a length of 1, so that a change of exposure does not show.
    glance: Vec<f32>,
}

impl Track {
    fn new(image: &Image, region: Region, score: f32) -> Self {
        let mut glance = region.grown(0.75).window(GLANCE_SIDE, Border::Repeat).grey(image);
        let mean = glance.iter().sum::<f32>() / glance.len() as f32;
        glance.iter_mut().for_each(|level| *level -= mean);
        normalize(&mut glance);
        Self { region, score, glance }
    }
}

impl Tracker {
    pub(super) fn follow(&mut self, mut search: Search, time: f64) -> Vec<Face> {
        let last = self.last.replace((search.plan, time));
        let elapsed = last.filter(|(plan, _)| *plan == search.plan).map(|(_, last)| time - last);
        match elapsed.filter(|elapsed| (0.0..SWEEP_MILLISECONDS).contains(elapsed)) {
            Some(elapsed) if self.resume(&mut search) => self.sweep(&mut search, elapsed),
            _ => {
                search.found.clear();
                search.look_everywhere();
                self.sweeps = 0.0;
            }
        }
        let earlier = std::mem::take(&mut self.tracks);
        self.tracks.extend(search.found.iter().map(|Found { mesh, score }| {
            let resumed = earlier.iter().find(|track| track.region == mesh.region).cloned();
            resumed.unwrap_or_else(|| Track::new(search.image, mesh.region, *score))
        }));
        search.into_faces()
    }

    /// Moves each track to its face, and tells whether all are there and look much as before.
    fn resume(&mut self, search: &mut Search) -> bool {
        self.tracks.iter_mut().all(|track| {
            search.resume(track.region, track.score).is_some_and(|region| {
                let before =
                    std::mem::replace(track, Track::new(search.image, region, track.score));
                dot(&before.glance, &track.glance) > MIN_LIKENESS
            })
        })
    }

    /// Looks at the views that have come due, so that their cost is spread over the frames.
    fn sweep(&mut self, search: &mut Search, elapsed: f64) {
        let mut views = search.plan.upright();
        if self.tracks.is_empty() {
            // With no mesh to run there is time for more, and the first face is awaited.
            search.look(&[views.remove(0)]);
            views.extend(search.plan.second_thoughts());
        }
        let before = self.sweeps;
        self.sweeps += (elapsed / SWEEP_MILLISECONDS).max(1.0 / SWEEP_FRAMES);
        let [first, end] = [before, self.sweeps].map(|sweeps| (sweeps * views.len() as f64) as u64);
        let due: Vec<_> =
            (first..end).map(|turn| views[(turn % views.len() as u64) as usize]).collect();
        search.look(&due);
    }
}
