use std::cell::RefCell;
use std::rc::Rc;

use super::rates::correct_pairs;
use super::*;
use crate::error::Result;
use crate::math::Matrix;

/// `sizes[p]` samples of person `p`, one person after another.
fn labels(sizes: &[usize]) -> Vec<String> {
    sizes.iter().enumerate().flat_map(|(person, &size)| vec![format!("p{person}"); size]).collect()
}

fn plan(sizes: &[usize], protocol: &Protocol) -> Result<Plan> {
    let labels = labels(sizes);
    Plan::new(&labels, &Vec::from_iter(0..labels.len()), protocol)
}

/// Samples as directions on a circle, in degrees. NaN stands for no face.
fn assess(plan: &Plan, degrees: &[f32]) -> Outcome {
    let vector =
        |angle: &f32| if angle.is_nan() { [0.0; 2] } else { angle.to_radians().sin_cos().into() };
    let contender =
        Descriptors::new(Matrix::new(2, degrees.iter().flat_map(vector).collect()), 2.0);
    Assessment::new(plan, Box::new(contender.unwrap()), || 0.0).finish().unwrap()
}

/// Each trial's training samples, and the samples that it then asked about.
type Log = Rc<RefCell<Vec<(Vec<usize>, Vec<usize>)>>>;

/// Records what it is shown. It has up to three components.
struct Spy(Log, usize);

impl Contender for Spy {
    fn fit<'a>(
        &'a self,
        training: &[usize],
        _: &[u32],
        components: Option<usize>,
    ) -> Result<Box<dyn Fitted + 'a>> {
        self.0.borrow_mut().push((training.to_vec(), Vec::new()));
        Ok(Box::new(Spy(self.0.clone(), components.unwrap_or(3).min(3))))
    }

    fn spared_ms(&self) -> f64 {
        0.0
    }
}

impl Fitted for Spy {
    fn rank(&self, sample: usize) -> Result<Vec<(u32, f32)>> {
        self.0.borrow_mut().last_mut().unwrap().1.push(sample);
        Ok(vec![(0, 1.0)])
    }

    fn distance(&self, a: usize, b: usize) -> Result<f32> {
        self.rank(a).and(self.rank(b)).and(Ok(1.0))
    }

    fn components(&self) -> Option<usize> {
        Some(self.1)
    }

    fn saved_bytes(&self) -> Result<usize> {
        Ok(0)
    }
}

fn spy_on(plan: &Plan) -> (Outcome, Log) {
    let log = Log::default();
    (Assessment::new(plan, Box::new(Spy(log.clone(), 0)), || 0.0).finish().unwrap(), log)
}

#[test]
fn no_test_image_or_copy_of_one_is_ever_fitted_on() {
    let labels = labels(&[6, 5, 4, 1, 7]);
    let mut contents = Vec::from_iter(0..labels.len());
    (contents[3], contents[17]) = (contents[0], contents[7]);
    let everything = Protocol { open_set: true, sweeps: true, ..Protocol::default() };
    for protocol in [
        Protocol { leave_one_out: true, ..everything.clone() },
        Protocol { first: Some(2), ..everything.clone() },
        Protocol { random: Some(3), ..everything.clone() },
        Protocol { test: Some(vec![0, 1, 8, 17]), ..everything.clone() },
        Protocol { pairs: Some(vec![[3, 1], [2, 17]]), ..everything.clone() },
        everything,
    ] {
        let plan = Plan::new(&labels, &contents, &protocol).unwrap();
        assert_eq!((plan.overview.images, plan.overview.duplicates.len()), (21, 2));
        for (training, tested) in spy_on(&plan).1.borrow().iter() {
            assert!(!training.is_empty() && !tested.is_empty());
            let leaks =
                |&test: &usize| training.iter().any(|&seen| contents[seen] == contents[test]);
            assert!(!tested.iter().any(leaks), "{protocol:?}");
        }
    }
}

#[test]
fn folds_are_even_and_test_every_recognisable_image_once() {
    let log = spy_on(&plan(&[7, 1, 3, 5], &Protocol::default()).unwrap()).1.take();
    assert!(log.len() == 5 && log.iter().all(|trial| trial.1.len() == 3));
    let mut tested: Vec<_> = log.into_iter().flat_map(|trial| trial.1).collect();
    tested.sort_unstable();
    assert_eq!(tested, Vec::from_iter((0..16).filter(|&sample| sample != 7)));
}

#[test]
fn the_seed_decides_the_splits() {
    let splits =
        |seed| spy_on(&plan(&[9, 9], &Protocol { seed, ..Protocol::default() }).unwrap()).1;
    assert_eq!(splits(1), splits(1));
    assert_ne!(splits(1), splits(2));
}

#[test]
fn sweeps_stop_where_the_method_and_the_data_do() {
    let (outcome, _) =
        spy_on(&plan(&[4, 4, 9], &Protocol { sweeps: true, ..Protocol::default() }).unwrap());
    let values = |points: &[SweepPoint]| points.iter().map(|point| point.value).collect::<Vec<_>>();
    assert_eq!(values(&outcome.by_components), [2, 3]);
    assert_eq!(values(&outcome.by_training_size), [1, 2, 3]);
}

#[test]
fn each_point_of_a_sweep_has_its_own_times() {
    let protocol = Protocol { training_sizes: Some(vec![1, 2]), ..Protocol::default() };
    let outcome = assess(&plan(&[3, 3], &protocol).unwrap(), &[0.0, 1.0, 2.0, 90.0, 91.0, 92.0]);
    // A descriptor takes 2 ms, and each size is drawn three times.
    let costs = outcome.by_training_size.iter().map(|p| (p.tests, p.train_ms, p.match_ms));
    assert_eq!(Vec::from_iter(costs), [(12, 4.0, 2.0), (6, 8.0, 2.0)]);
}

#[crate::portable_test]
fn figures_agree_with_a_count_by_hand() {
    // Enrolled at 0, 60 and 120 degrees. The probe at 40 is nearer to p1, and one has no face.
    let plan = plan(&[3, 2, 2], &Protocol { first: Some(1), ..Protocol::default() }).unwrap();
    let outcome = assess(&plan, &[0.0, 10.0, 40.0, 60.0, 65.0, 120.0, f32::NAN]);
    assert_eq!((outcome.accuracy, outcome.tests), (0.5, 4));
    assert_eq!(outcome.rank_curve, [0.5, 0.75, 0.75]);
    let mistakes: Vec<_> =
        outcome.mistakes.iter().map(|m| (m.sample, m.predicted.as_deref())).collect();
    assert_eq!(mistakes, [(2, Some("p1")), (6, None)]);
    assert_eq!(outcome.no_face, [6]);
    assert_eq!(outcome.confusion.iter().map(|cell| cell.count).collect::<Vec<_>>(), [1; 4]);
    let rates = outcome.verification.unwrap();
    assert_eq!((rates.genuine, rates.impostors, rates.equal_error_rate), (4, 6, 0.25));
    assert_eq!((outcome.train_ms, outcome.match_ms, outcome.open_set), (6.0, 2.0, None));
}

#[test]
fn strangers_count_towards_the_open_set_only() {
    let plan = plan(&[2, 2, 2], &Protocol { test: Some(vec![1, 3, 4, 5]), ..Protocol::default() })
        .unwrap();
    let outcome = assess(&plan, &[0.0, 5.0, 90.0, 110.0, 10.0, 180.0]);
    assert_eq!((outcome.accuracy, outcome.tests), (1.0, 2));
    // Refusing the stranger at 10 degrees also refuses p1 at 20.
    let rates = outcome.open_set.unwrap();
    assert_eq!((rates.genuine, rates.impostors, rates.equal_error_rate), (2, 2, 0.5));
}

#[test]
fn a_threshold_never_lets_in_more_than_its_rate() {
    // Ties: each of 250 distances occurs four times.
    let impostors: Vec<f32> = (0..1_000).map(|i| (i / 4) as f32).collect();
    let rates = Rates::new(vec![-1.0, 0.0, 1.5, 30.0], impostors.clone()).unwrap();
    let accepted: Vec<_> =
        rates.accept_rates.iter().map(|p| (p.false_match_rate, p.accept_rate)).collect();
    assert_eq!(accepted, [(0.1, 0.75), (0.01, 0.75), (0.001, 0.25)]);
    for point in &rates.roc {
        let let_in = impostors.iter().filter(|&&distance| distance < point.threshold).count();
        assert!(let_in as f64 <= point.false_match_rate * 1_000.0 + 1e-6);
    }
    assert!(rates.roc.is_sorted_by_key(|point| point.accept_rate));
}

#[test]
fn intervals_agree_with_scipy() {
    for (rate, trials, expected) in
        [(0.9, 200, [0.850_594, 0.934_330]), (1.0, 10, [0.722_467, 1.0])]
    {
        let found = interval(rate, trials);
        assert!((0..2).all(|end| (found[end] - expected[end]).abs() < 1e-5), "{found:?}");
    }
}

#[test]
fn a_pair_is_not_judged_by_a_threshold_fitted_on_it() {
    let mut pairs: Vec<_> = (0..20).flat_map(|_| [(1.0, true), (9.0, false)]).collect();
    assert_eq!(correct_pairs(&pairs), 40);
    // A threshold of 8.5 would get this one right too.
    pairs[0].0 = 8.0;
    assert_eq!(correct_pairs(&pairs), 39);
    pairs[1].0 = f32::INFINITY;
    assert_eq!(correct_pairs(&pairs), 38);
}

#[test]
fn impossible_requests_say_why() {
    let usual = Protocol::default;
    for (sizes, protocol, cause) in [
        (&[5][..], usual(), "two people"),
        (&[], usual(), "two people"),
        (&[1, 1, 1], usual(), "Nobody has both"),
        (&[3, 3], Protocol { first: Some(3), ..usual() }, "person has is 3"),
        (&[3, 3], Protocol { folds: Some(1), ..usual() }, "2 or more"),
        (&[3, 3], Protocol { folds: Some(2), first: Some(1), ..usual() }, "`folds` and `first`"),
        (&[3, 3], Protocol { test: Some(vec![6]), ..usual() }, "names sample 6"),
        (&[3, 3], Protocol { pairs: Some(vec![[0, 1]]), ..usual() }, "both kinds"),
        (&[3, 3], Protocol { repeats: Some(4), ..usual() }, "applies only"),
    ] {
        let message = plan(sizes, &protocol).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
