mod actor;

use super::Challenge::*;
use super::*;
use crate::locate::{Face, Flaw};
use actor::{Act, Body};

const ALL: [Challenge; 4] = [TurnLeft, TurnRight, Blink, OpenMouth];
/// A slow camera, which keeps the tests short.
const INTERVAL: f64 = 150.0;

fn failed(reason: Failure) -> Status {
    Status::Failed { reason }
}

fn only(challenge: Challenge) -> UnlockOptions {
    UnlockOptions {
        challenges: vec![challenge],
        count: 1,
        timeout: 12.0 * INTERVAL,
        false_match_rate: None,
    }
}

fn perform(challenge: Challenge) -> Act {
    let yaw = match challenge {
        TurnLeft => 20.0,
        TurnRight => -20.0,
        _ => 0.0,
    };
    Act { yaw, eyes_closed: challenge == Blink, mouth_open: challenge == OpenMouth }
}

/// Plays an attempt to its end. `answer` is told the challenge being asked, if any.
fn play(
    options: &UnlockOptions,
    seed: u64,
    body: Body,
    mut answer: impl FnMut(Option<Challenge>) -> (Act, Likeness),
) -> Status {
    let (mut attempt, mut asked) = (Attempt::new(options, seed).unwrap(), None);
    for frame in 0.. {
        let (act, likeness) = answer(asked);
        let (image, face) = act.film(body);
        asked = match attempt
            .step(INTERVAL * f64::from(frame), &image, &[face], |_| Ok(likeness))
            .unwrap()
        {
            Status::Asking { ask: Ask::Challenge(challenge), .. } => Some(challenge),
            Status::Asking { .. } => None,
            over => return over,
        };
    }
    unreachable!()
}

fn obey(asked: Option<Challenge>) -> (Act, Likeness) {
    (asked.map(perform).unwrap_or_default(), Likeness::Same)
}

#[test]
fn the_person_unlocks_by_doing_what_is_asked() {
    for seed in 0..4 {
        let options = UnlockOptions { count: 3, ..UnlockOptions::default() };
        assert_eq!(play(&options, seed, Body::Head, obey), Status::Unlocked);
    }
}

#[test]
fn each_challenge_is_met_by_its_own_act_alone() {
    for wanted in ALL {
        for done in ALL {
            let status = play(&only(wanted), 0, Body::Head, |asked| obey(asked.map(|_| done)));
            let expected = if done == wanted { Status::Unlocked } else { failed(Failure::Timeout) };
            assert_eq!(status, expected, "{done:?} for {wanted:?}");
        }
    }
}

#[test]
fn a_sheet_fails_even_when_its_landmarks_are_those_of_a_head() {
    for challenge in ALL {
        for bend in [0.0, 0.6] {
            assert_eq!(
                play(&only(challenge), 0, Body::Sheet(bend), obey),
                failed(Failure::Timeout)
            );
        }
    }
}

#[test]
fn an_act_counts_only_in_frames_of_the_person() {
    for (likeness, reason) in
        [(Likeness::Unsure, Failure::Timeout), (Likeness::Other, Failure::FaceChanged)]
    {
        let stand_in = |asked: Option<_>| {
            (obey(asked).0, if asked.is_some() { likeness } else { Likeness::Same })
        };
        assert_eq!(play(&only(TurnLeft), 0, Body::Head, stand_in), failed(reason));
    }
}

#[test]
fn a_stranger_gets_a_fixed_number_of_comparisons_and_the_verdict_stays() {
    let (image, face) = Act::default().film(Body::Head);
    let (mut attempt, mut comparisons) = (Attempt::new(&UnlockOptions::default(), 0).unwrap(), 0);
    let mut compare = |_: &Face| {
        comparisons += 1;
        Ok(if comparisons > IDENTITY_TRIES { Likeness::Same } else { Likeness::Unsure })
    };
    let faces = [face];
    let statuses =
        (0..100).map(|frame| attempt.step(33.0 * f64::from(frame), &image, &faces, &mut compare));
    assert_eq!(statuses.collect::<Vec<_>>().pop(), Some(Ok(failed(Failure::NoMatch))));
    assert_eq!(comparisons, IDENTITY_TRIES);
}

#[test]
fn a_face_that_leaves_must_look_straight_before_it_goes_on() {
    let mut attempt =
        Attempt::new(&UnlockOptions { timeout: 9000.0, ..only(TurnLeft) }, 0).unwrap();
    let mut time = 0.0;
    let mut show = |act: Option<Act>| {
        let (image, face) = act.unwrap_or_default().film(Body::Head);
        time += 400.0;
        attempt
            .step(time, &image, &[face][..usize::from(act.is_some())], |_| Ok(Likeness::Same))
            .unwrap()
    };
    let (rest, turn) = (Some(Act::default()), Some(perform(TurnLeft)));
    let statuses = [rest, rest, None, turn, turn, rest, turn, turn, rest].map(&mut show);
    assert_eq!(
        statuses[4],
        Status::Asking { ask: Ask::Guidance(Guidance::LookStraight), done: 0, total: 1 }
    );
    assert_eq!(statuses[8], Status::Unlocked);
}

#[test]
fn guidance_names_what_is_wrong_and_costs_no_try() {
    let (image, face) = Act::default().film(Body::Head);
    let changed = |size: f32, flaws: &[Flaw]| {
        let mut face = face.clone();
        (face.detection.quality.size, face.detection.quality.flaws) = (size, flaws.into());
        face
    };
    let mut attempt = Attempt::new(&UnlockOptions::default(), 0).unwrap();
    for (faces, guidance) in [
        (vec![], Guidance::ShowFace),
        (vec![changed(100.0, &[Flaw::CutOff])], Guidance::ShowFace),
        (vec![changed(100.0, &[]), changed(80.0, &[])], Guidance::OneFace),
        (vec![changed(50.0, &[Flaw::TooSmall])], Guidance::ComeCloser),
        (vec![changed(100.0, &[Flaw::TooDark]), changed(40.0, &[])], Guidance::MoreLight),
        (vec![perform(TurnLeft).film(Body::Head).1], Guidance::LookStraight),
    ] {
        let status = attempt.step(0.0, &image, &faces, |_| unreachable!());
        assert_eq!(status, Ok(Status::Asking { ask: Ask::Guidance(guidance), done: 0, total: 2 }));
    }
    assert_eq!(
        attempt.step(f64::NAN, &image, &[face], |_| unreachable!()),
        Ok(failed(Failure::NoFace))
    );
    assert!(!attempt.has_compared());
}

#[test]
fn parted_lips_stand_in_the_way_of_one_challenge_only_and_are_named() {
    let (image, face) = Act { mouth_open: true, ..Act::default() }.film(Body::Head);
    for challenge in ALL {
        let mut attempt = Attempt::new(&only(challenge), 0).unwrap();
        let faces = [face.clone()];
        let mut show = |time| attempt.step(time, &image, &faces, |_| Ok(Likeness::Same));
        let [_, status] = [0.0, 400.0].map(&mut show);
        let ask = match challenge {
            OpenMouth => Ask::Guidance(Guidance::CloseMouth),
            _ => Ask::Challenge(challenge),
        };
        assert_eq!(status, Ok(Status::Asking { ask, done: 0, total: 1 }));
    }
}

#[test]
fn eyes_that_stay_shut_are_asked_to_open() {
    let mut attempt = Attempt::new(&only(Blink), 0).unwrap();
    let mut show = |(time, act): (f64, Act)| {
        let (image, face) = act.film(Body::Head);
        attempt.step(time, &image, &[face], |_| Ok(Likeness::Same)).unwrap()
    };
    let (rest, shut) = (Act::default(), perform(Blink));
    let [.., waiting, over] =
        [(0.0, rest), (400.0, rest), (500.0, shut), (600.0, shut), (700.0, rest)].map(&mut show);
    assert_eq!(
        waiting,
        Status::Asking { ask: Ask::Guidance(Guidance::OpenEyes), done: 1, total: 1 }
    );
    assert_eq!(over, Status::Unlocked);
}

#[test]
fn challenges_vary_and_include_a_turn_when_one_is_allowed() {
    let mut draws: Vec<_> = (0..300).map(|seed| UnlockOptions::default().draw(seed)).collect();
    assert!(
        draws
            .iter()
            .all(|draw| draw[0] != draw[1]
                && (draw.contains(&TurnLeft) || draw.contains(&TurnRight)))
    );
    draws.sort_by_key(|draw| (draw[0] as u8, draw[1] as u8));
    draws.dedup();
    assert_eq!(draws.len(), 10);
    assert_eq!(UnlockOptions { count: 3, ..only(Blink) }.draw(1), [Blink; 3]);
}

#[test]
fn options_that_would_let_a_photo_pass_or_never_end_are_refused() {
    for options in [
        UnlockOptions { challenges: Vec::new(), ..only(Blink) },
        UnlockOptions { count: 0, ..only(Blink) },
        UnlockOptions { timeout: f64::NAN, ..only(Blink) },
        UnlockOptions { timeout: f64::INFINITY, ..only(Blink) },
    ] {
        assert_eq!(Attempt::new(&options, 0).err().unwrap().code(), "bad-option");
    }
}
