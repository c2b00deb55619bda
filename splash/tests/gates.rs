//! Properties of the transition core, over seeded random logs.

use std::{collections::BTreeSet, time::Duration};

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{
    Abort, Begin, ClientId, Event, Gate, Hold, Message, Rejection, Reply, Timing, TransitionId,
    limits,
    log::{Direction, Entry, Frames, Input, Line, Log},
};
use splash_screen::transition::{Output, Replay, Transitions};

const CLIENTS: std::ops::RangeInclusive<u64> = 1..=3;

fn say(client: u64, message: Message) -> Input {
    Input::Message { client: ClientId(client), transition: None, message }
}

fn hold() -> impl Strategy<Value = Hold> {
    (0..3usize, "[ab]").prop_map(|(gate, owner)| Hold::new(Gate::ALL[gate], &owner))
}

fn input() -> impl Strategy<Value = Input> {
    let begin = (vec(hold(), 0..3), prop::bool::weighted(0.3));
    let message = prop_oneof![
        3 => begin.prop_map(|(holds, launcher)| Message::Begin(Begin { holds, launcher, ..Begin::default() })),
        4 => hold().prop_map(Message::Hold),
        5 => hold().prop_map(Message::Release),
        4 => Just(Message::Complete),
        1 => Just(Message::Reveal),
        1 => any::<f32>().prop_map(Message::Progress),
        1 => prop_oneof![Just(Message::Cancel), Just(Message::Fail("no".into()))],
    ];
    prop_oneof![
        18 => (CLIENTS, message).prop_map(|(client, message)| say(client, message)),
        2 => CLIENTS.prop_map(|client| Input::Disconnect(ClientId(client))),
        2 => prop_oneof![Just(Direction::In), Just(Direction::Out)].prop_map(Input::Faded),
    ]
}

/// Inputs with their times, some at the same instant and some far apart.
fn inputs() -> impl Strategy<Value = Vec<(Duration, Input)>> {
    let gap = prop_oneof![3 => Just(0u64), 6 => 0..1500u64, 1 => 0..15_000u64];
    vec((gap, input()), 0..50).prop_map(|steps| {
        let mut now = Duration::ZERO;
        let timed = |(gap, input)| {
            now += Duration::from_millis(gap);
            (now, input)
        };
        steps.into_iter().map(timed).collect()
    })
}

fn timing() -> impl Strategy<Value = Timing> {
    let time = || prop_oneof![Just(0), 0..2500u64].prop_map(Duration::from_millis);
    (time(), time(), time(), time()).prop_map(|(fade_in, fade_out, min_display, delay)| Timing {
        fade_in,
        fade_out,
        min_display,
        delay,
        ..Timing::default()
    })
}

fn outputs(core: &mut Transitions) -> Vec<(Duration, Output)> {
    std::iter::from_fn(|| core.poll_output()).collect()
}

fn events(outputs: &[(Duration, Output)]) -> Vec<(Duration, Event)> {
    outputs.iter().filter_map(|(at, output)| Some((*at, output.event()?))).collect()
}

fn log_of(timing: Timing, inputs: Vec<(Duration, Input)>) -> Log {
    let lines = inputs.into_iter().map(|(at, input)| Line::new(at, Entry::Input(input)));
    Log { timing, lines: lines.collect(), cut_off: false }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn events_come_in_order_once_each_and_none_after_the_end(timing in timing(), inputs in inputs()) {
        let mut core = Transitions::new(timing);
        inputs.into_iter().for_each(|(at, input)| _ = core.handle(at, input));
        core.advance(Duration::from_secs(10_000));
        let outputs = outputs(&mut core);
        prop_assert!(outputs.is_sorted_by_key(|(at, _)| *at));

        let (mut current, mut opened, mut over, mut warned) = (TransitionId(1), 0, false, false);
        for (_, output) in outputs {
            let Output::Reply(None, Reply::Event(transition, event)) = output else { continue };
            if transition != current {
                prop_assert!(over && transition.0 == current.0 + 1);
                (current, opened, over, warned) = (transition, 0, false, false);
            }
            prop_assert!(!over, "{event:?} came after the end");
            match event {
                Event::Aborted(_) => over = true,
                Event::Stuck { gate, owners } => {
                    prop_assert!(!warned && gate == Gate::ALL[opened] && !owners.is_empty() && owners.is_sorted());
                    warned = true;
                }
                event => {
                    prop_assert_eq!(&event, &[Event::Shown, Event::LoadingCompleted, Event::Hidden][opened]);
                    (opened, over, warned) = (opened + 1, opened == 2, false);
                }
            }
        }
    }

    #[test]
    fn no_gate_opens_while_a_client_holds_it(timing in timing(), inputs in inputs()) {
        let (mut core, mut held) = (Transitions::new(timing), BTreeSet::<(ClientId, Hold)>::new());
        let mut steps = Vec::new();
        for (at, input) in inputs {
            core.advance(at);
            steps.push((None, outputs(&mut core)));
            core.handle(at, input.clone());
            steps.push((Some(input), outputs(&mut core)));
        }
        let mut up = true;
        for (input, outputs) in steps {
            let mut taken = Vec::new();
            match input {
                Some(Input::Disconnect(gone)) => held.retain(|(client, _)| *client != gone),
                Some(Input::Message { client, message, .. }) => match message {
                    Message::Release(hold) => drop(held.remove(&(client, hold))),
                    Message::Hold(hold) if up => drop(held.insert((client, hold))),
                    Message::Begin(begin) => taken.extend(begin.holds.into_iter().map(|hold| (client, hold))),
                    _ => {}
                },
                _ => {}
            }
            for (_, output) in outputs {
                let gate = match (&output, output.event()) {
                    (Output::Reply(_, Reply::Attached(..)), _) => {
                        up = true;
                        held.extend(taken.drain(..));
                        None
                    }
                    (_, Some(Event::Shown)) => Some(Gate::Show),
                    (_, Some(Event::LoadingCompleted)) => Some(Gate::Completion),
                    (_, Some(Event::Hidden)) => Some(Gate::Hide),
                    _ => None,
                };
                prop_assert!(!held.iter().any(|(_, hold)| Some(hold.gate) == gate), "{gate:?} opened under {held:?}");
                if matches!(output.event(), Some(Event::Hidden | Event::Aborted(_))) {
                    up = false;
                    held.clear();
                }
            }
        }
    }

    #[test]
    fn once_every_holder_has_gone_a_completed_transition_ends(
        timing in timing(),
        mut inputs in inputs(),
        stall in prop::option::of(0..100u64),
    ) {
        inputs.retain(|(_, input)| !matches!(input, Input::Faded(_)));
        let last = inputs.last().map_or(Duration::ZERO, |(at, _)| *at);
        inputs.push((last, say(9, Message::Complete)));
        inputs.extend(CLIENTS.map(|client| (last, Input::Disconnect(ClientId(client)))));
        let mut log = log_of(timing, inputs);
        log.lines.extend(stall.map(|seconds| Line::new(last, Entry::Stall(Duration::from_secs(seconds)))));
        let mut replay = Replay::new(log);
        let end = replay.by_ref().map(|(at, _)| at).last();
        prop_assert!(!replay.view().phase.is_up());
        let longest = timing.fade_in + timing.min_display + timing.fade_out + Duration::from_millis(2100);
        prop_assert!(end.unwrap() <= last + longest);
    }

    #[test]
    fn a_recording_replays_to_exactly_the_same_events(timing in timing(), inputs in inputs()) {
        let mut core = Transitions::new(timing);
        let (mut recorded, mut live) = (vec![(Duration::ZERO, Input::Frames(Frames::Recorded))], Vec::new());
        let end = (Duration::from_secs(10_000), Input::Abort(Abort::Closed));
        for (at, input) in inputs.into_iter().chain([end]) {
            core.advance(at);
            for (at, output) in outputs(&mut core) {
                if let Output::Assumed(input) = &output {
                    recorded.push((at, input.clone()));
                }
                live.push((at, output));
            }
            recorded.push((at, input.clone()));
            core.handle(at, input);
        }
        live.extend(outputs(&mut core));
        prop_assert_eq!(Replay::new(log_of(timing, recorded)).collect::<Vec<_>>(), events(&live));
    }
}

#[test]
fn a_client_may_have_128_holds_and_is_told_of_the_next() {
    let mut core = Transitions::new(Timing::default());
    let mut take = |number: usize| {
        core.handle(
            Duration::ZERO,
            say(1, Message::Hold(Hold::new(Gate::ALL[number % 3], &number.to_string()))),
        );
        events(&outputs(&mut core)).pop().map(|(_, event)| event)
    };
    assert!((0..limits::HOLDS).all(|number| take(number).is_none()));
    assert_eq!(take(0), None, "taking one again takes no room");
    assert_eq!(take(limits::HOLDS), Some(Event::Rejected(Rejection::TooManyHolds)));
}

#[test]
fn with_no_picture_a_complete_passes_every_gate_at_once() {
    let timing = Timing { min_display: Duration::from_secs(5), ..Timing::default() };
    let inputs = [
        Input::Frames(Frames::None),
        say(1, Message::Begin(Begin::default())),
        say(1, Message::Complete),
    ];
    let replay = Replay::new(log_of(timing, inputs.map(|input| (Duration::ZERO, input)).into()));
    let expected =
        [Event::Shown, Event::LoadingCompleted, Event::Hidden].map(|event| (Duration::ZERO, event));
    assert_eq!(replay.collect::<Vec<_>>(), expected);
}

#[test]
fn a_launcher_that_has_yielded_cannot_end_the_games_transition() {
    let mut core = Transitions::new(Timing::default());
    let launcher = Begin { launcher: true, ..Begin::default() };
    for input in [
        say(1, Message::Begin(launcher)),
        say(2, Message::Begin(Begin::default())),
        say(1, Message::Cancel),
    ] {
        core.handle(Duration::ZERO, input);
    }
    assert!(core.view().phase.is_up());
}

#[test]
fn a_delay_keeps_the_picture_back_until_its_time_or_a_wait() {
    let ms = Duration::from_millis;
    let timing = Timing { delay: ms(1000), min_display: ms(500), ..Timing::default() };
    let times = |inputs: &[(u64, Message)]| {
        let inputs =
            [(0, Message::Begin(Begin::default()))].into_iter().chain(inputs.iter().cloned());
        let replay = Replay::new(log_of(
            timing,
            inputs.map(|(at, message)| (ms(at), say(1, message))).collect(),
        ));
        replay.map(|(at, _)| (at.as_millis() + 5) / 10).collect::<Vec<_>>()
    };
    assert_eq!(times(&[(900, Message::Complete)]), [90, 90, 90]);
    assert_eq!(times(&[(1100, Message::Complete)]), [125, 150, 175]);
    assert_eq!(times(&[(200, Message::Reveal), (300, Message::Complete)]), [45, 70, 95]);
    let hold = Hold::new(Gate::Completion, "first frame");
    let held = [
        (100, Message::Hold(hold.clone())),
        (200, Message::Complete),
        (3000, Message::Release(hold)),
    ];
    assert_eq!(times(&held), [20, 300, 325], "a held screen still comes, and fades out");
}
