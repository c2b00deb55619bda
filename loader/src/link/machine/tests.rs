//! The state machine against a screen that answers late, stalls or dies at any step.

use std::collections::VecDeque;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{Begin, Gate, Hold, Rejection, TransitionId, wire};

use super::*;

#[derive(Clone, Debug)]
enum Step {
    Begin,
    Join,
    /// By the handle with this number.
    Say(usize, Message),
    Leave(usize),
    Flush,
    Close,
    /// The screen starts to listen.
    Listen,
    Write,
    /// One reply arrives.
    Read,
    Wait(u64),
    /// Another client takes the screen, so that the next `begin` is refused.
    Occupy,
    Stall,
    Die,
}

#[derive(Default)]
struct Screen {
    replies: VecDeque<Reply>,
    attached: Vec<TransitionId>,
    is_greeted: bool,
    is_occupied: bool,
    is_stalled: bool,
    has_hung_up: bool,
}

/// The game, the link's threads and the screen, taking turns on a virtual clock.
struct World {
    machine: Machine,
    screen: Screen,
    now: Duration,
    trackers: Vec<Arc<Tracker>>,
    /// Each `fail`, by its reason, and the reasons that have reached a pipe or a socket.
    failures: Vec<(String, Arc<Tracker>, Receipt)>,
    written: Vec<String>,
    flushes: Vec<u64>,
    screens: usize,
}

impl World {
    fn new(running: bool, can_start: bool) -> Self {
        let name = (can_start || !running).then_some((|| "own".into()) as fn() -> PathBuf);
        Self {
            machine: Machine::new(running.then(|| "running".into()), name, true),
            screen: Screen::default(),
            now: Duration::ZERO,
            trackers: Vec::new(),
            failures: Vec::new(),
            written: Vec::new(),
            flushes: Vec::new(),
            screens: 0,
        }
    }

    fn is_connected(&self) -> bool {
        matches!(self.machine.state, State::Connected(..))
    }

    fn send(&mut self, number: usize, mut action: Action) {
        let Some(tracker) = self.trackers.get(number % self.trackers.len().max(1)) else { return };
        let receipt = matches!(action, Action::Say(Message::Fail(_))).then(Receipt::default);
        if let Some(receipt) = &receipt {
            let reason = self.failures.len().to_string();
            action = Action::Say(Message::Fail(reason.clone()));
            self.failures.push((reason, tracker.clone(), receipt.clone()));
        }
        self.machine.send(tracker, action, receipt, self.now);
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Begin | Step::Join => {
                self.trackers.push(Arc::default());
                let action = if matches!(step, Step::Join) {
                    Action::Join
                } else {
                    Action::Begin(Begin::default())
                };
                self.send(self.trackers.len() - 1, action);
            }
            Step::Say(number, message) => self.send(number, Action::Say(message)),
            Step::Leave(number) => self.send(number, Action::Leave),
            Step::Flush => self.flushes.push(self.machine.request_flush()),
            Step::Close => self.machine.close(),
            Step::Listen if self.is_connected() => {}
            Step::Listen => match self.machine.next_screen() {
                Some(Next::Finish) => self.machine.finish(),
                _ => self.machine.handle_connect(self.now),
            },
            Step::Write => self.write(),
            Step::Read if self.screen.is_stalled => {}
            Step::Read => match self.screen.replies.pop_front() {
                Some(reply) => self.machine.handle_reply(reply, self.now),
                None if self.screen.has_hung_up => self.step(Step::Die),
                None => {}
            },
            Step::Wait(millis) => {
                let due = self.machine.next_ping(self.now);
                self.now += Duration::from_millis(millis);
                if due.is_some_and(|due| due <= self.now) && !self.machine.ping(self.now) {
                    self.step(Step::Die);
                }
            }
            Step::Occupy => self.screen.is_occupied = true,
            Step::Stall => self.screen.is_stalled = true,
            Step::Die if self.machine.expects_screen() => {
                self.machine.handle_disconnect(Error::Unresponsive);
                (self.screen, self.screens) = (Screen::default(), self.screens + 1);
            }
            Step::Die => {}
        }
        self.machine.take_changed();
    }

    fn write(&mut self) {
        if matches!(&self.machine.state, State::Connecting(target) if target.is_own)
            && let Some((Request::Message { message: Message::Fail(reason), .. }, _)) =
                self.machine.last_request()
        {
            self.written.push(reason);
        }
        let Some(transmit) = self.machine.poll_transmit(self.now) else { return };
        let mut bytes = &transmit.bytes[..];
        if !mem::replace(&mut self.screen.is_greeted, true) {
            wire::read_greeting(&mut bytes).unwrap();
        }
        while !bytes.is_empty() {
            self.answer(wire::read(&mut bytes).unwrap());
        }
    }

    fn answer(&mut self, request: Request) {
        let screen = &mut self.screen;
        let next = TransitionId(screen.attached.len() as u64 + 1);
        let reply = match request {
            Request::Hello { .. } => Reply::Welcome(next, Phase::Appearing),
            Request::Ping(number) => Reply::Pong(number),
            Request::Message { message: Message::Begin(_), .. }
                if mem::take(&mut screen.is_occupied) =>
            {
                Reply::Refused(Rejection::Busy)
            }
            Request::Join | Request::Message { message: Message::Begin(_), .. } => {
                screen.attached.push(next);
                Reply::Attached(next, Phase::Shown)
            }
            Request::Message { transition, message } => {
                let id = transition.expect("a message would touch whichever transition is current");
                let is_failure = matches!(message, Message::Fail(_));
                assert!(
                    screen.attached.contains(&id)
                        || (is_failure && id == TransitionId::LAST_ATTACHED)
                );
                match message {
                    Message::Complete => Reply::Event(id, Event::Hidden),
                    Message::Cancel => Reply::Event(id, Event::Aborted(Abort::Cancelled)),
                    Message::Fail(reason) => {
                        self.written.push(reason);
                        Reply::Event(id, Event::Aborted(Abort::Failed))
                    }
                    _ => return,
                }
            }
            Request::Goodbye => return screen.has_hung_up = true,
            _ => return,
        };
        screen.replies.push_back(reply);
    }

    /// Lets all the threads run for twenty seconds.
    fn settle(&mut self, screens_stall: bool) {
        for _ in 0..2000 {
            self.screen.is_stalled |= screens_stall;
            [Step::Listen, Step::Write, Step::Read, Step::Wait(10)]
                .into_iter()
                .for_each(|step| self.step(step));
        }
    }
}

fn step() -> impl Strategy<Value = Step> {
    let hold = Hold::new(Gate::Hide, "a");
    let messages = vec![
        Message::Hold(hold.clone()),
        Message::Release(hold),
        Message::Complete,
        Message::Cancel,
        Message::Fail(String::new()),
    ];
    let usual = vec![
        Step::Begin,
        Step::Join,
        Step::Flush,
        Step::Listen,
        Step::Write,
        Step::Write,
        Step::Read,
        Step::Read,
    ];
    prop_oneof![
        12 => prop::sample::select(usual),
        6 => (0..4usize, prop::sample::select(messages)).prop_map(|(number, message)| Step::Say(number, message)),
        1 => (0..4usize).prop_map(Step::Leave),
        2 => (0..1500u64).prop_map(Step::Wait),
        2 => prop::sample::select(vec![Step::Close, Step::Occupy, Step::Stall, Step::Die, Step::Die]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_wait_ends_when_no_screen_answers_any_more(running: bool, can_start: bool, steps in vec(step(), 0..60)) {
        let mut world = World::new(running, can_start);
        steps.into_iter().for_each(|step| world.step(step));
        let screens = world.screens;
        world.settle(true);
        prop_assert!(world.trackers.iter().all(|tracker| tracker.is_over()));
        prop_assert!(world.failures.iter().all(|(.., receipt)| receipt.is_settled()));
        prop_assert!(world.screens <= screens + 2, "it keeps starting screens");
    }

    #[test]
    fn a_screen_that_is_only_late_gets_everything(running: bool, steps in vec(step(), 0..60)) {
        let mut world = World::new(running, true);
        for step in steps.into_iter().filter(|step| !matches!(step, Step::Stall | Step::Die | Step::Close | Step::Wait(_))) {
            world.step(step);
        }
        (0..world.trackers.len()).for_each(|number| world.send(number, Action::Say(Message::Complete)));
        world.settle(false);
        prop_assert_eq!(world.screens, 0);
        prop_assert!(world.trackers.iter().all(|tracker| tracker.is_over()));
        prop_assert!(world.flushes.iter().all(|number| world.machine.poll_flush(*number) == Some(true)));
    }

    #[test]
    fn fail_returns_only_once_its_reason_has_left_or_is_moot(running: bool, steps in vec(step(), 0..60)) {
        let mut world = World::new(running, true);
        for step in steps {
            world.step(step);
            for (reason, tracker, receipt) in &world.failures {
                prop_assert!(!receipt.is_settled() || world.written.contains(reason) || tracker.is_over());
            }
        }
    }
}

#[test]
fn fail_waits_for_no_answer_and_never_overtakes_another_ending() {
    let fail = Step::Say(0, Message::Fail(String::new()));
    for (between, is_sent) in [(Message::Reveal, true), (Message::Cancel, false)] {
        for listens in [Step::Listen, Step::Wait(0)] {
            let mut world = World::new(false, true);
            for step in [
                Step::Stall,
                Step::Begin,
                Step::Say(0, between.clone()),
                fail.clone(),
                listens,
                Step::Write,
            ] {
                world.step(step);
            }
            assert_eq!(
                (world.failures[0].2.is_settled(), world.written.len() == 1),
                (is_sent, is_sent)
            );
        }
    }
}

#[test]
fn the_players_close_ends_the_first_begin_wherever_that_has_got_to() {
    use Step::{Begin, Read, Write};
    for steps in [[Read, Begin, Write], [Begin, Read, Write], [Begin, Write, Read]] {
        let mut world = World::new(false, true);
        [Step::Listen, Write, Read].into_iter().for_each(|step| world.step(step));
        let closed = Reply::Event(TransitionId(1), Event::Aborted(Abort::Closed));
        world.screen.replies.push_back(closed);
        steps.into_iter().for_each(|step| world.step(step));
        world.step(Begin);
        world.settle(false);
        let phases = Vec::from_iter(world.trackers.iter().map(|tracker| tracker.phase()));
        assert_eq!(phases, [Some(Phase::Aborted(Abort::Closed)), Some(Phase::Shown)]);
    }
}
