//! Components that gate, against the real core on a virtual clock.

use std::{sync::Arc, time::Duration};

use protocol::{
    Begin, ClientId, Event, Gate, Hold, Message,
    log::{Direction, Input},
};
use splash_screen::{
    Component, Frame, Library,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::Transitions,
};

const FRAME: Duration = Duration::from_millis(10);

/// Holds completion until the status is "go", and panics if it is "panic".
struct Waiter(Option<splash_screen::Hold>);

impl Component for Waiter {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        if frame.is_first() {
            self.0 = Some(frame.hold(Gate::Completion, "waiter"));
        }
        assert_ne!(frame.status(), "panic");
        self.0.take_if(|_| frame.status() == "go");
    }
}

fn theme(text: &str) -> Arc<Theme> {
    let library = Library::default().file("it.toml", text.to_owned().leak().as_bytes()).component(
        "waiter",
        |_| (),
        |()| Waiter(None),
    );
    Arc::new(Theme::load("it".as_ref(), &library).unwrap())
}

struct Run {
    core: Transitions,
    theme: Arc<Theme>,
    screen: Option<Screen>,
    now: Duration,
    pressed: bool,
    /// Each with its time in hundredths of a second.
    events: Vec<(u128, Event)>,
}

impl Run {
    fn new(text: &str) -> Self {
        let theme = theme(text);
        let (core, screen) = (Transitions::new(theme.timing), Some(Screen::new(None, false)));
        Self { core, theme, screen, now: Duration::ZERO, pressed: false, events: Vec::new() }
    }

    fn begun(text: &str) -> Self {
        let mut run = Self::new(text);
        run.say(Message::Begin(Begin::default()));
        run
    }

    fn say(&mut self, message: Message) -> &mut Self {
        self.core
            .handle(self.now, Input::Message { client: ClientId(1), transition: None, message });
        self
    }

    /// Draws frames up to `hundredths` of a second, for as long as there is a screen.
    fn until(&mut self, hundredths: u32) -> &mut Self {
        while self.now < hundredths * FRAME {
            self.now += FRAME;
            if let Some(screen) = &mut self.screen {
                let input = FrameInput {
                    pressed: std::mem::take(&mut self.pressed),
                    ..FrameInput::offscreen(self.now, FRAME, [96, 54])
                };
                let outcome =
                    screen.advance(&Snapshot::new(self.core.view(), self.theme.clone()), input);
                self.screen.take_if(|_| outcome.faded == Some(Direction::Out));
                self.core.handle_frame(self.now);
                outcome.inputs().for_each(|input| _ = self.core.handle(self.now, input));
            }
            self.core.advance(self.now);
        }
        let outputs = std::iter::from_fn(|| self.core.poll_output());
        self.events.extend(
            outputs.filter_map(|(at, output)| Some((at.as_millis() / 10, output.event()?))),
        );
        self
    }

    fn opacity(&self) -> f32 {
        self.screen.as_ref().unwrap().scene().opacity
    }

    #[track_caller]
    fn expect(&mut self, [shown, completed, hidden]: [u128; 3]) {
        let expected =
            [(shown, Event::Shown), (completed, Event::LoadingCompleted), (hidden, Event::Hidden)];
        assert_eq!(self.until(3000).events, expected);
    }
}

const PANELS: &str = "components.doors = { type = 'panels', meet = 0.5, part = 0.8 }";
const PROMPT: &str = "components.prompt.type = 'press_any_key'";

#[test]
fn a_theme_with_no_components_lasts_as_long_as_the_load() {
    Run::begun("").until(70).say(Message::Complete).expect([1, 70, 71]);
}

#[test]
fn the_classic_theme_has_fades_of_a_second_and_a_minimum_of_two() {
    Run::begun("extends = 'classic'").say(Message::Complete).expect([100, 200, 300]);
}

#[test]
fn each_fade_has_its_own_time_and_curve() {
    let mut run = Run::begun(
        "components.f = { type = 'fader', fade_in = 0.4, fade_out = 2, curve_in = 'linear', curve_out = [0.42, 0, 1, 1] }",
    );
    assert!((run.until(10).opacity() - 0.25).abs() < 1e-3);
    assert!((run.until(100).say(Message::Complete).until(200).opacity() - 0.3154).abs() < 1e-3);
    run.expect([40, 100, 300]);
}

#[test]
fn a_fade_that_turns_round_does_not_jump_to_the_other_curve() {
    let mut run = Run::begun(
        "components.f = { type = 'fader', fade_in = 1, fade_out = 1, curve_in = 'ease_out', curve_out = 'ease_in' }",
    );
    let before = run.until(100).say(Message::Complete).until(150).opacity();
    let after = run.say(Message::Begin(Begin::default())).until(151).opacity();
    assert!(after > before && after - before < 0.02);
}

#[test]
fn max_frame_step_limits_how_far_a_frame_takes_a_fade() {
    Run::begun(
        "components.f = { type = 'fader', fade_in = 0.1, fade_out = 0, max_frame_step = 0.002 }",
    )
    .say(Message::Complete)
    .expect([50, 50, 51]);
}

#[test]
fn panels_release_each_gate_when_their_slide_has_ended() {
    let mut run = Run::begun(PANELS);
    assert_eq!(
        run.say(Message::Complete).until(100).opacity(),
        1.0,
        "with no fader they part in full view"
    );
    run.expect([50, 50, 130]);
}

#[test]
fn panels_and_a_fader_know_nothing_of_each_other() {
    let theme =
        format!("{PANELS}\ncomponents.f = {{ type = 'fader', fade_in = 1, fade_out = 0.2 }}");
    Run::begun(&theme).until(200).say(Message::Complete).expect([100, 200, 280]);
}

#[test]
fn a_theme_that_begin_brings_is_in_time_to_hold_every_gate() {
    let mut run = Run::new("");
    run.until(100).theme = theme(PANELS);
    let begin = Begin { theme: Some("it".into()), ..Begin::default() };
    run.say(Message::Begin(begin)).say(Message::Complete).expect([150, 150, 230]);
}

#[test]
fn a_prompt_waits_for_a_key_that_comes_after_the_game_has_finished() {
    let (mut run, hold) = (Run::begun(PROMPT), Hold::new(Gate::Completion, "first frame"));
    run.say(Message::Hold(hold.clone())).until(50).pressed = true;
    run.until(100).say(Message::Complete).until(150).pressed = true;
    assert_eq!(run.until(200).screen.as_ref().unwrap().prompt(), None);
    run.say(Message::Release(hold)).until(1500).pressed = true;
    assert_eq!(run.screen.as_ref().unwrap().prompt(), Some("Press any key"));
    run.expect([1, 1501, 1502]);
}

#[test]
fn the_game_can_dismiss_a_prompt_before_or_after_it_appears() {
    Run::begun(PROMPT)
        .say(Message::Complete)
        .until(100)
        .say(Message::Dismiss)
        .expect([1, 101, 102]);
    Run::begun(PROMPT)
        .say(Message::Dismiss)
        .until(100)
        .say(Message::Complete)
        .expect([1, 101, 102]);
}

#[test]
fn components_that_get_no_frames_keep_no_gate_shut() {
    let mut run = Run::begun(&format!("{PANELS}\n{PROMPT}"));
    run.until(20).screen = None;
    run.until(300).say(Message::Complete).expect([120, 400, 500]);
}

#[test]
fn a_custom_component_takes_holds_and_is_named_when_it_is_stuck() {
    let mut run = Run::begun("components.own.type = 'waiter'");
    run.say(Message::Complete).until(1200).say(Message::Status("go".into())).until(1300);
    let stuck = Event::Stuck { gate: Gate::Completion, owners: vec!["waiter".into()] };
    assert_eq!(
        run.events,
        [(1, Event::Shown), (1001, stuck), (1201, Event::LoadingCompleted), (1202, Event::Hidden)]
    );
}

#[test]
fn a_components_holds_drop_when_it_does() {
    let mut run = Run::begun("components.own.type = 'waiter'");
    run.say(Message::Complete).until(100).theme = theme("");
    run.expect([1, 101, 102]);
}

#[test]
fn a_component_that_panics_costs_only_itself_and_its_hold() {
    let mut run = Run::begun("components.a.type = 'waiter'\ncomponents.b.type = 'plate'");
    run.say(Message::Complete).until(5).say(Message::Status("panic".into())).until(6);
    assert_eq!(run.screen.as_ref().unwrap().scene().layers.len(), 1);
    assert_eq!(run.until(10).events.last().unwrap().1, Event::Hidden);
}

#[test]
fn a_terminals_colour_codes_are_dropped_from_a_status() {
    let mut run = Run::begun("");
    run.say(Message::Status(
        "\x1b[1;32mCompiling\x1b[0m \x1b]8;;file:///a\x1b\\[a]\x1b]8;;\x07".into(),
    ));
    assert_eq!(&*run.core.view().status, "Compiling [a]");
}
