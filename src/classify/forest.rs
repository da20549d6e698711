//! A random forest (Breiman 2001): each tree sees a bootstrap sample, and each split a few features.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::options::ClassifierOptions;
use super::tree::{Grower, Node};
use crate::math::Matrix;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    trees: Vec<Vec<Node>>,
}

impl Forest {
    pub fn fit(
        features: &Matrix,
        labels: &[u32],
        classes: usize,
        options: &ClassifierOptions,
    ) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(options.seed.into());
        let mut grower = Grower::new(features, labels, classes, random);
        Self { trees: (0..options.trees).map(|_| grower.grow()).collect() }
    }

    /// Children must follow their parent, so that every walk ends.
    pub fn fits(&self, classes: usize, dimensions: usize) -> bool {
        let is_sound = |tree: &Vec<Node>| {
            !tree.is_empty()
                && tree.iter().enumerate().all(|(index, node)| match *node {
                    Node::Leaf { class } => (class as usize) < classes,
                    Node::Split { feature, children, .. } => {
                        (feature as usize) < dimensions
                            && (index + 1..tree.len() - 1).contains(&(children as usize))
                    }
                })
        };
        !self.trees.is_empty() && self.trees.iter().all(is_sound)
    }

    /// Each class's share of the trees' votes.
    pub fn scores(&self, query: &[f32], classes: usize) -> Vec<f32> {
        let mut votes = vec![0u32; classes];
        for tree in &self.trees {
            let mut index = 0;
            let class = loop {
                match tree[index] {
                    Node::Leaf { class } => break class,
                    Node::Split { feature, threshold, children } => {
                        index =
                            children as usize + usize::from(query[feature as usize] >= threshold);
                    }
                }
            };
            votes[class as usize] += 1;
        }
        votes.into_iter().map(|votes| votes as f32 / self.trees.len() as f32).collect()
    }
}
