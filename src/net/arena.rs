//! One block of memory for all the feature maps of a network.

use std::ops::Range;

use wide::f32x4;

use super::graph::Id;
use super::kernels::{View, ViewMut};
use super::shape::Shape;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub shape: Shape,
    /// The distance between pixels, in values.
    pub stride: usize,
}

impl Layout {
    pub fn padded(shape: Shape) -> Self {
        Self { shape, stride: shape.stride() }
    }

    pub fn dense(shape: Shape) -> Self {
        Self { shape, stride: shape.channels }
    }

    pub fn is_whole_vectors(self) -> bool {
        self.stride.is_multiple_of(4)
    }

    /// The vectors to set aside: whole cache lines, with room for a dense map's last pixel to be
    /// read and written as a vector.
    fn footprint(self) -> usize {
        (self.shape.pixels() * self.stride + 3).next_multiple_of(16) / 4
    }
}

/// Hands out places while planning.
pub(super) struct Places {
    layouts: Vec<Layout>,
    /// For each map, its vectors in the arena.
    ranges: Vec<Range<usize>>,
    /// The maps in use, by position.
    alive: Vec<Id>,
    size: usize,
}

impl Places {
    pub fn new(layouts: Vec<Layout>) -> Self {
        Self { ranges: vec![0..0; layouts.len()], layouts, alive: Vec::new(), size: 0 }
    }

    pub fn release(&mut self, finished: impl Fn(Id) -> bool) {
        self.alive.retain(|&id| !finished(id));
    }

    /// Takes the first gap that is large enough.
    pub fn claim(&mut self, id: Id) {
        let length = self.layouts[id].footprint();
        let (mut start, mut position) = (0, 0);
        while self.alive.get(position).is_some_and(|&next| self.ranges[next].start < start + length)
        {
            start = self.ranges[self.alive[position]].end;
            position += 1;
        }
        self.alive.insert(position, id);
        self.ranges[id] = start..start + length;
        self.size = self.size.max(start + length);
    }

    pub fn bytes(&self) -> usize {
        self.size * size_of::<f32x4>()
    }

    pub fn into_arena(self) -> Arena {
        Arena { data: vec![f32x4::ZERO; self.size], layouts: self.layouts, ranges: self.ranges }
    }
}

#[derive(Clone)]
pub(super) struct Arena {
    data: Vec<f32x4>,
    layouts: Vec<Layout>,
    ranges: Vec<Range<usize>>,
}

/// The arena around the map that is being written.
pub(super) struct Others<'a> {
    before: &'a [f32x4],
    after: &'a [f32x4],
    after_start: usize,
    layouts: &'a [Layout],
    ranges: &'a [Range<usize>],
}

impl Arena {
    pub fn get(&self, id: Id) -> View<'_> {
        let Layout { shape, stride } = self.layouts[id];
        View { data: &self.data[self.ranges[id].clone()], shape, stride }
    }

    /// One map to write, and the others to read.
    pub fn split(&mut self, id: Id) -> (Others<'_>, ViewMut<'_>) {
        let (Layout { shape, stride }, range) = (self.layouts[id], &self.ranges[id]);
        let (before, rest) = self.data.split_at_mut(range.start);
        let (data, after) = rest.split_at_mut(range.len());
        let others = Others {
            before,
            after,
            after_start: range.end,
            layouts: &self.layouts,
            ranges: &self.ranges,
        };
        (others, ViewMut { data, shape, stride })
    }
}

impl<'a> Others<'a> {
    pub fn get(&self, id: Id) -> View<'a> {
        let (Layout { shape, stride }, range) = (self.layouts[id], &self.ranges[id]);
        let data = match range.start.checked_sub(self.after_start) {
            Some(start) => &self.after[start..][..range.len()],
            None => &self.before[range.clone()],
        };
        View { data, shape, stride }
    }
}
