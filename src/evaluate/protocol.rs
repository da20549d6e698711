//! What a caller may choose about an evaluation.

use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};

const MAX_REPEATS: usize = 1_000;
const MAX_SWEEP_POINTS: usize = 100;
const MAX_PAIRS: usize = 5_000_000;

/// How the images are divided, and what is measured. Give at most one of `folds`, `leaveOneOut`,
/// `first`, `random`, `test` and `pairs`. The default is five folds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct Protocol {
    /// Deal each person's images into this many folds, and test on each in turn.
    pub folds: Option<usize>,
    /// Test on each image in turn, training on all the others.
    pub leave_one_out: bool,
    /// Train on each person's first images, this many, and test on the rest.
    pub first: Option<usize>,
    /// Train on this many random images of each person, and test on the rest.
    pub random: Option<usize>,
    /// Test on the samples at these positions, and train on the rest.
    pub test: Option<Vec<usize>>,
    /// Judge whether the two samples at these positions show one person. Methods are fitted on
    /// the samples that are in no pair.
    pub pairs: Option<Vec<[usize; 2]>>,
    /// How many random splits are drawn: for `random` (default 10) and for each of
    /// `trainingSizes` (default 3).
    pub repeats: Option<usize>,
    /// The same seed gives the same splits. Default 0.
    pub seed: u32,
    /// Also measure how often strangers get a name, by leaving people out of training.
    pub open_set: bool,
    /// Also measure accuracy at a usual range of `componentCounts` and `trainingSizes`.
    pub sweeps: bool,
    /// Also measure accuracy with each of these numbers of components.
    pub component_counts: Option<Vec<usize>>,
    /// Also measure accuracy with each of these numbers of training images a person.
    pub training_sizes: Option<Vec<usize>>,
}

impl Protocol {
    pub(super) fn check(&self, samples: usize) -> Result<()> {
        let ways = [
            ("folds", self.folds.is_some()),
            ("leaveOneOut", self.leave_one_out),
            ("first", self.first.is_some()),
            ("random", self.random.is_some()),
            ("test", self.test.is_some()),
            ("pairs", self.pairs.is_some()),
        ];
        let chosen: Vec<_> = ways.iter().filter(|way| way.1).map(|way| way.0).collect();
        let names = chosen.join("` and `");
        ensure!(chosen.len() <= 1, BadOption, "`{names}` each divide the images. Choose one.");

        for (name, value, least) in [
            ("folds", self.folds, 2),
            ("first", self.first, 1),
            ("random", self.random, 1),
            ("repeats", self.repeats, 1),
        ] {
            let value = value.unwrap_or(least);
            ensure!(value >= least, BadOption, "`{name}` is {value}. Use {least} or more.");
        }
        let repeats = self.repeats.unwrap_or(1);
        ensure!(
            repeats <= MAX_REPEATS,
            BadOption,
            "`repeats` is {repeats}. Use at most {MAX_REPEATS}."
        );
        ensure!(
            self.repeats.is_none() || self.random.is_some() || !self.training_sizes().is_empty(),
            BadOption,
            "`repeats` applies only to `random` and `trainingSizes`. Give one of those."
        );

        for (name, values) in
            [("componentCounts", self.component_counts()), ("trainingSizes", self.training_sizes())]
        {
            let is_sound = values.len() <= MAX_SWEEP_POINTS && !values.contains(&0);
            ensure!(
                is_sound,
                BadOption,
                "`{name}` takes up to {MAX_SWEEP_POINTS} numbers above 0."
            );
        }

        let pairs = self.pairs.as_deref().unwrap_or_default();
        let count = pairs.len();
        ensure!(count <= MAX_PAIRS, TooLarge, "There are {count} pairs. Use at most {MAX_PAIRS}.");
        for position in self.test.iter().flatten().chain(pairs.as_flattened()) {
            ensure!(
                *position < samples,
                BadOption,
                "`{names}` names sample {position}, but there are {samples}, counted from 0."
            );
        }
        Ok(())
    }

    pub(super) fn component_counts(&self) -> &[usize] {
        self.sweep(&self.component_counts, &[2, 5, 10, 20, 40, 80, 160])
    }

    pub(super) fn training_sizes(&self) -> &[usize] {
        self.sweep(&self.training_sizes, &[1, 2, 3, 5, 7, 9, 15, 30])
    }

    fn sweep<'a>(&self, given: &'a Option<Vec<usize>>, usual: &'a [usize]) -> &'a [usize] {
        given.as_deref().unwrap_or(if self.sweeps { usual } else { &[] })
    }
}
