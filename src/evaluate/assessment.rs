//! Takes one method through a plan's trials.

use std::collections::BTreeMap;

use super::contender::{Clock, Contender, Fitted};
use super::outcome::{Confusion, Mistake, Outcome, SweepPoint};
use super::plan::{Plan, Purpose};
use super::tally::Tally;
use crate::error::{Error, Result};

/// An evaluation of one method that runs a trial at a time, so that its caller can report
/// progress, attend to other things, or stop.
pub struct Assessment {
    plan: Plan,
    method: Box<dyn Contender>,
    clock: Clock,
    done: usize,
    tallies: BTreeMap<Purpose, Tally>,
    /// The saved size of the first trial's model.
    model_bytes: usize,
}

impl Assessment {
    /// `method` holds the same samples as `plan`, in the same order.
    pub fn new(plan: &Plan, method: Box<dyn Contender>, clock: Clock) -> Self {
        Self {
            plan: plan.clone(),
            method,
            clock,
            done: 0,
            tallies: BTreeMap::new(),
            model_bytes: 0,
        }
    }

    /// Runs the next trial. Returns false if none was left.
    pub fn step(&mut self) -> Result<bool> {
        let Some((purpose, test)) = self.plan.trial(self.done) else { return Ok(false) };
        self.done += 1;
        let components = match purpose {
            Purpose::Components(count) if !self.can_keep(count) => return Ok(true),
            Purpose::Components(count) => Some(count),
            _ => None,
        };
        let training = self.plan.training(test);
        let now = || (self.clock)() + self.method.spared_ms();
        let started = now();
        let fitted = match self.method.fit(&training, &self.plan.classes, components) {
            // A sweep passes over points where no model exists.
            Err(Error::BadSamples(_) | Error::BadOption(_)) if purpose != Purpose::Main => {
                return Ok(true);
            }
            fitted => fitted?,
        };
        let trained = now();

        let tally = self.tallies.entry(purpose).or_default();
        tally.components = tally.components.max(fitted.components());
        let matches = match &self.plan.pairs {
            Some(pairs) => {
                judge_pairs(&self.plan, pairs, &*fitted, tally)?;
                pairs.len()
            }
            None => {
                let enrolled = self.plan.enrolled(&training);
                for &sample in test {
                    let (class, ranking) = (self.plan.classes[sample], fitted.rank(sample)?);
                    if !enrolled[class as usize] {
                        tally.add_stranger(&ranking);
                        continue;
                    }
                    tally.add_probe(sample, class, &ranking);
                    if purpose == Purpose::Main {
                        tally.add_impostors(class, &ranking);
                    }
                }
                test.len()
            }
        };

        tally.costs.add_trial(trained - started, matches, now() - trained);
        if self.done == 1 {
            self.model_bytes = fitted.saved_bytes()?;
        }
        Ok(true)
    }

    /// False if the method has no components, or a lower count has already shown its limit.
    fn can_keep(&self, count: usize) -> bool {
        self.tallies.iter().all(|(purpose, tally)| match *purpose {
            Purpose::Components(asked) if asked < count => tally.components >= Some(asked),
            _ => tally.components.is_some(),
        })
    }

    /// Runs any trials that are left, and gives the figures.
    pub fn finish(mut self) -> Result<Outcome> {
        while self.step()? {}
        let mut main = self.tallies.remove(&Purpose::Main).unwrap_or_default();
        // A fixed test set may bring its own strangers.
        let strangers = self.tallies.remove(&Purpose::OpenSet).map(|tally| tally.open_set);
        let open_set = strangers.unwrap_or(std::mem::take(&mut main.open_set)).rates();
        let (mut by_components, mut by_training_size) = (Vec::new(), Vec::new());
        for (purpose, tally) in &self.tallies {
            let point = |value| SweepPoint {
                value,
                accuracy: tally.accuracy(),
                interval: tally.interval(),
                tests: tally.tests,
                train_ms: tally.costs.ms_to_train(),
                match_ms: tally.costs.ms_to_match(),
            };
            match *purpose {
                Purpose::TrainingSize(size) => by_training_size.push(point(size)),
                _ => by_components.extend(tally.components.map(point)),
            }
        }
        by_components.dedup_by_key(|point| point.value);
        let (confusion, mistakes) = name_answers(&self.plan, &main);
        let mut no_face = self.plan.training(&[]);
        no_face.retain(|&sample| !self.method.has_face(sample));
        Ok(Outcome {
            accuracy: main.accuracy(),
            interval: main.interval(),
            tests: main.tests,
            rank_curve: if self.plan.pairs.is_some() { Vec::new() } else { main.rank_curve() },
            confusion,
            mistakes,
            no_face,
            verification: main.verification.rates(),
            open_set,
            train_ms: main.costs.ms_to_train(),
            match_ms: main.costs.ms_to_match(),
            model_bytes: self.model_bytes,
            by_components,
            by_training_size,
        })
    }
}

fn judge_pairs(
    plan: &Plan,
    pairs: &[[usize; 2]],
    fitted: &dyn Fitted,
    tally: &mut Tally,
) -> Result<()> {
    let judge =
        |&[a, b]: &[usize; 2]| Ok((fitted.distance(a, b)?, plan.classes[a] == plan.classes[b]));
    tally.add_pairs(&pairs.iter().map(judge).collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn name_answers(plan: &Plan, tally: &Tally) -> (Vec<Confusion>, Vec<Mistake>) {
    let name = |class: u32| plan.overview.labels[class as usize].clone();
    let mut cells = BTreeMap::new();
    let mut mistakes = Vec::new();
    for (&(sample, answer), count) in &tally.answers {
        let class = plan.classes[sample];
        *cells.entry((class as usize, answer)).or_default() += count;
        if answer != Some(class) {
            mistakes.push(Mistake { sample, predicted: answer.map(name) });
        }
    }
    let cell = |((class, answer), count): ((usize, Option<u32>), usize)| Confusion {
        label: name(class as u32),
        predicted: answer.map(name),
        count,
    };
    (cells.into_iter().map(cell).collect(), mistakes)
}
