//! The session's rules and timers, on a virtual clock.

use protocol::{Begin, Gate};

use super::*;
use crate::{os::Termination, screen::Failure};

const GAME: ClientId = ClientId(1);
const HELPER: ClientId = ClientId(2);
/// Each client's process has its own number.
const GAME_PID: u32 = 1;
const CRASH: Termination = Termination::Signal(11);

struct Run {
    session: Session,
    now: Duration,
    /// What the processes are doing.
    activities: HashMap<u32, Activity>,
    outputs: Vec<Output>,
}

impl Run {
    fn new(origin: Origin) -> Self {
        let theme = Theme::minimal();
        let (timing, failure) = (theme.timing, FailureReport::Ready(None));
        let session = Session::new(Settings {
            origin,
            stay: true,
            theme,
            timing,
            failure,
            above: None,
            has_picture: true,
        });
        Self { session, now: Duration::ZERO, activities: HashMap::new(), outputs: Vec::new() }
    }

    /// A game's own screen, on which it has begun.
    fn begun() -> Self {
        let mut run = Self::new(Origin::Loader(GAME_PID));
        run.connect(GAME).say(GAME, Message::Begin(Begin::default()));
        run
    }

    fn handle(&mut self, input: Input) -> &mut Self {
        self.session.handle(self.now, input);
        while let Some(output) = self.session.poll_output() {
            self.outputs.push(output);
        }
        self
    }

    fn connect(&mut self, id: ClientId) -> &mut Self {
        self.activities.insert(id.0 as u32, Activity::Idle);
        let hello = Request::Hello { pid: id.0 as u32, game: id == GAME };
        self.handle(Input::Connected(id, Some(id.0 as u32))).handle(Input::Request(id, hello, None))
    }

    fn say(&mut self, id: ClientId, message: Message) -> &mut Self {
        self.handle(Input::Request(id, Request::Message { transition: None, message }, None))
    }

    /// Runs every timer, and samples the processes, up to `seconds` on the screen's clock.
    fn until(&mut self, seconds: f64) -> &mut Self {
        let end = Duration::from_secs_f64(seconds);
        while self.now < end {
            let sample = Duration::from_millis((self.now.as_millis() as u64 / 500 + 1) * 500);
            self.now = self.session.poll_timeout(self.now).min(sample).min(end);
            self.session.advance(self.now, Duration::ZERO);
            self.handle(Input::Sampled(self.activities.clone()));
        }
        self
    }

    fn warnings(&self) -> Vec<&str> {
        self.outputs
            .iter()
            .filter_map(|output| {
                if let Output::Log(Level::Warn, text) = output { Some(&**text) } else { None }
            })
            .collect()
    }

    fn page(&self) -> Option<Arc<Failure>> {
        self.session.failure.page()
    }

    /// The phase, and the page's cause if there is a page.
    fn ending(&self) -> (Phase, Option<Option<Cause>>) {
        (self.session.core.phase(), self.page().map(|page| page.cause.clone()))
    }
}

const CANCELLED: (Phase, Option<Option<Cause>>) = (Phase::Aborted(Abort::Cancelled), None);

fn lost(termination: Option<Termination>) -> (Phase, Option<Option<Cause>>) {
    (Phase::Aborted(Abort::Lost), Some(termination.map(Cause::Ended)))
}

#[test]
fn a_silent_driver_is_logged_after_10_s_and_the_player_told_after_30() {
    for (activity, state, mode) in [
        (Activity::Busy, "busy but silent", Mode::StillWorking),
        (Activity::Idle, "idle and silent", Mode::Waiting),
        (Activity::Stopped, "stopped", Mode::Waiting),
    ] {
        let mut run = Run::begun();
        run.activities.insert(GAME_PID, activity);
        run.say(GAME, Message::Status("Maps".into()))
            .say(GAME, Message::Hold(Hold::new(Gate::Completion, "shaders")));
        assert!(run.until(9.9).warnings().is_empty());
        let warning = format!(
            "the game is {state}, with no word for 10 s; last step: Maps; the completion gate is held by shaders"
        );
        assert_eq!(run.until(29.9).warnings(), [&warning]);
        assert_eq!(run.session.snapshot().mode, Mode::Loading);
        assert_eq!(run.until(30.5).session.snapshot().mode, mode);
        assert_eq!(run.until(3600.0).warnings(), [&warning]);
        assert_eq!(run.say(GAME, Message::Progress(0.1)).session.snapshot().mode, Mode::Loading);
    }
}

#[test]
fn a_launchers_silence_is_no_hang() {
    let mut run = Run::new(Origin::Loader(GAME_PID));
    run.connect(GAME).say(GAME, Message::Begin(Begin { launcher: true, ..Begin::default() }));
    assert!(run.until(100.0).warnings().is_empty());
    assert_eq!(run.session.snapshot().mode, Mode::Loading);
}

#[test]
fn a_helper_that_is_stopped_for_30_s_loses_its_holds() {
    let mut run = Run::begun();
    run.connect(HELPER).say(HELPER, Message::Hold(Hold::new(Gate::Completion, "mods")));
    run.activities.insert(2, Activity::Stopped);
    assert_eq!(run.say(GAME, Message::Complete).until(29.9).session.core.phase(), Phase::Shown);
    assert!(
        run.warnings().contains(&"still waiting after 10 s: the completion gate is held by mods")
    );
    assert_eq!(run.until(32.0).session.core.phase(), Phase::Hidden);
}

#[test]
fn a_client_has_2_s_to_shake_hands() {
    let mut run = Run::begun();
    assert!(run.handle(Input::Connected(HELPER, None)).until(1.99).warnings().is_empty());
    assert!(run.until(2.0).outputs.contains(&Output::HangUp(HELPER)));
}

#[test]
fn the_page_frees_the_socket_at_once_ignores_early_keys_and_goes_after_20_s() {
    for (pressed_at, exits_at) in [(0.6, 20.0), (0.8, 0.8)] {
        let mut run = Run::begun();
        assert!(
            run.handle(Input::Disconnected(GAME, ProcessState::Ended(Some(CRASH))))
                .outputs
                .contains(&Output::Close)
        );
        run.until(pressed_at).handle(Input::Window(WindowReport::Pressed));
        assert_eq!(run.until(19.9).session.exit().is_some(), exits_at < 19.9);
        assert_eq!(run.until(20.0).session.exit(), Some(Exit::Failed));
    }
}

#[test]
fn only_a_game_that_has_ended_badly_gets_a_page() {
    let zero = Some(Termination::Code(0));
    for (state, ending) in [
        (ProcessState::Running, CANCELLED),
        (ProcessState::Ended(zero), CANCELLED),
        (ProcessState::Ended(Some(CRASH)), lost(Some(CRASH))),
        (ProcessState::Ended(None), lost(None)),
    ] {
        assert_eq!(Run::begun().handle(Input::Disconnected(GAME, state)).ending(), ending);
        // The same before it could connect.
        let mut run = Run::new(Origin::Loader(GAME_PID));
        assert_eq!(
            run.handle(Input::Lifeline(Lifeline::Closed(state))).until(2.0).ending(),
            ending
        );
    }
    // A fork keeps the socket open.
    for (activity, ending) in [
        (Activity::Dead(zero), CANCELLED),
        (Activity::Detached, CANCELLED),
        (Activity::Dead(None), lost(None)),
        (Activity::Dead(Some(CRASH)), lost(Some(CRASH))),
    ] {
        let mut run = Run::begun();
        run.activities.insert(GAME_PID, activity);
        assert_eq!(run.until(1.0).ending(), ending);
    }
}

#[test]
fn a_game_that_fails_as_its_launcher_leaves_gets_its_page() {
    let mut run = Run::new(Origin::Loader(2));
    run.connect(HELPER).say(HELPER, Message::Begin(Begin { launcher: true, ..Begin::default() }));
    run.connect(GAME).handle(Input::Request(HELPER, Request::Goodbye, None));
    assert!(
        run.say(GAME, Message::Begin(Begin::default()))
            .say(GAME, Message::Fail("no".into()))
            .page()
            .is_some()
    );
}

#[test]
fn a_helpers_end_is_never_the_cause() {
    let mut run = Run::begun();
    run.connect(HELPER)
        .handle(Input::Disconnected(HELPER, ProcessState::Ended(Some(Termination::Code(0)))));
    assert_eq!(run.say(GAME, Message::Fail(String::new())).page().unwrap().cause, None);
}

#[test]
fn the_last_request_of_a_game_that_never_connected_counts() {
    let fail = Request::Message { transition: None, message: Message::Fail("no data".into()) };
    let failed = (Phase::Aborted(Abort::Failed), Some(Some(Cause::Message("no data".into()))));
    for (request, ending) in [(fail, failed), (Request::Goodbye, CANCELLED)] {
        let mut run = Run::new(Origin::Loader(GAME_PID));
        run.handle(Input::Lifeline(Lifeline::LastRequest(request)));
        assert_eq!(
            run.handle(Input::Lifeline(Lifeline::Closed(ProcessState::Ended(None))))
                .until(2.0)
                .ending(),
            ending
        );
    }
}

#[test]
fn an_early_fail_behind_a_refused_begin_touches_nothing() {
    let early = || Request::Message {
        transition: Some(TransitionId::LAST_ATTACHED),
        message: Message::Fail("no".into()),
    };
    let mut run = Run::begun();
    run.connect(HELPER)
        .handle(Input::Request(HELPER, Request::Join, None))
        .say(HELPER, Message::Begin(Begin::default()));
    assert!(run.handle(Input::Request(HELPER, early(), None)).session.core.phase().is_up());
    assert!(run.handle(Input::Request(GAME, early(), None)).page().is_some());
}

#[test]
fn a_socket_screen_waits_30_s_for_a_first_client() {
    let mut run = Run::new(Origin::Parent(Some(7)));
    assert_eq!(run.until(29.9).session.exit(), None);
    assert_eq!(run.until(30.0).session.exit(), Some(Exit::Failed));
}

#[test]
fn a_socket_screen_outlives_its_parent_until_30_s_of_silence() {
    let mut run = Run::new(Origin::Parent(Some(7)));
    let visit = |run: &mut Run| {
        _ = run.connect(HELPER).handle(Input::Request(HELPER, Request::Goodbye, None))
    };
    visit(&mut run);
    run.until(1000.0).activities.insert(7, Activity::Dead(None));
    visit(run.until(1020.0));
    assert!(run.until(1049.9).session.core.phase().is_up());
    assert_eq!(run.until(1050.0).ending(), lost(None));
}

#[test]
fn a_shells_screen_stays_for_its_clients_and_a_games_does_not() {
    for (origin, stays) in [(Origin::Shell(7), true), (Origin::Loader(7), false)] {
        let mut run = Run::new(origin);
        run.connect(HELPER).until(100.0).activities.insert(7, Activity::Dead(None));
        assert_eq!(run.until(102.0).session.exit().is_none(), stays);
        assert_eq!(
            run.handle(Input::Request(HELPER, Request::Goodbye, None)).session.exit(),
            Some(Exit::Cancelled)
        );
    }
}
