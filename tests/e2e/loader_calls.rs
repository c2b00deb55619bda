//! What `loader`'s calls do, against a real screen.

use protocol::{Abort, Event};

use crate::harness::*;

#[test]
fn each_kind_of_wait_sees_the_end_and_the_events_come_in_order() {
    for (wait, answer) in
        [("wait-hidden", "Reached"), ("await-hidden", "Reached"), ("poll-hidden", "Some(Hidden)")]
    {
        let (sandbox, _observer) = Sandbox::with_display();
        let mut screen = sandbox.screen(&[]);
        let mut game = sandbox.client();
        game.call(&["begin", "complete"]);
        assert_eq!(game.ask(wait), answer);
        assert_eq!(game.ask("events"), "[Shown, LoadingCompleted, Hidden]");
        assert_eq!(screen.code(), 0);
    }
}

#[test]
fn a_game_that_starts_before_its_screen_finds_it() {
    let sandbox = Sandbox::headless();
    let mut game = sandbox.client();
    game.call(&["begin", "complete"]);
    let mut screen = sandbox.splash(&["--socket=screen.sock"]);
    assert_eq!(game.ask("wait-hidden"), "Reached");
    assert_eq!(screen.code(), 0);
}

#[test]
fn guards_of_one_name_are_counted_with_the_first_holds() {
    let sandbox = Sandbox::headless();
    let _screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.call(&[
        "begin-holding completion shaders",
        "hold completion shaders",
        "hold completion shaders",
        "complete",
    ]);
    for _ in 0..3 {
        assert_eq!(game.ask("try-hidden"), "TimedOut");
        game.call(&["release completion shaders"]);
    }
    assert_eq!(game.ask("wait-hidden"), "Reached");
}

#[test]
fn an_ending_follows_the_progress_reported_before_it() {
    let sandbox = Sandbox::headless();
    let mut screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.tell(&format!(
        "begin\nprogress 0.25\nprogress NaN\nstatus {}\nfail no disk",
        "é".repeat(3000)
    ));
    assert_eq!(screen.code(), 3);
    let recording = sandbox.recording();
    let place =
        |text: &str| recording.find(text).unwrap_or_else(|| panic!("no {text} in {recording}"));
    assert!(place("\"progress\":0.25") < place("no disk"));
    assert!(place(&format!("\"{}\"", "é".repeat(2048))) < place("no disk"));
    assert!(screen.stderr().contains("loading failed: no disk"));
}

#[test]
fn late_and_stuck_holds_are_reported() {
    let sandbox = Sandbox::headless();
    let screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    game.call(&["hold show save", "hold completion \u{1b}[31mmods", "complete"]);
    screen.expect_stderr("the completion gate is held by \u{fffd}[31mmods");
    assert_eq!(game.ask("flush"), "true");
    let expected = r#"[Shown, Late(Hold { gate: Show, owner: "save" }), Stuck { gate: Completion, owners: ["\u{1b}[31mmods"] }]"#;
    assert_eq!(game.ask("events"), expected);
    game.call(&["release completion \u{1b}[31mmods"]);
    assert_eq!(game.ask("wait-hidden"), "Reached");
    game.call(&["hold hide music"]);
    assert!(game.ask("events").ends_with(r#"Hidden, Late(Hold { gate: Hide, owner: "music" })]"#));
}

#[test]
fn a_refused_begin_is_inert() {
    let sandbox = Sandbox::headless();
    let _screen = sandbox.screen(&[]);
    let (mut first, mut second) = (sandbox.client(), sandbox.client());
    first.call(&["begin"]);
    assert_eq!(first.ask("wait-shown"), "Reached");
    second.tell("begin\ncomplete\nfail not mine\nwait-hidden");
    assert_eq!([(); 4].map(|()| second.line())[3], "NoScreen");
    assert_eq!(second.ask("events"), "[Rejected(Busy)]");
    assert_eq!(second.finish(), 0);
    assert_eq!(first.ask("try-hidden"), "TimedOut");
}

#[test]
fn handles_and_guards_of_an_earlier_transition_never_touch_a_later_one() {
    let sandbox = Sandbox::headless();
    let _screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.tell("begin\nhold completion same\nbegin\nhold completion same\ncomplete\nrelease completion same\nswap\ncancel");
    assert!((0..8).all(|_| game.line() == "ok"));
    assert_eq!(game.ask("wait-hidden"), "Aborted(Superseded)");
    game.call(&["drop"]);
    assert_eq!(game.ask("try-hidden"), "TimedOut");
    game.call(&["release completion same"]);
    assert_eq!(game.ask("wait-hidden"), "Reached");
}

#[test]
fn a_helper_joins_late_holds_and_leaves_without_cancelling() {
    let sandbox = Sandbox::headless();
    let _screen = sandbox.screen(&[]);
    let (mut game, mut helper) = (sandbox.client(), sandbox.client());
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    helper.call(&["join", "hold completion mods"]);
    assert_eq!(helper.ask("flush"), "true");
    assert_eq!(helper.ask("events"), "[Shown]");
    game.call(&["complete"]);
    assert_eq!(game.ask("try-hidden"), "TimedOut");
    assert_eq!(helper.finish(), 0);
    assert_eq!(game.ask("wait-hidden"), "Reached");
}

#[test]
fn a_games_children_get_the_socket_when_it_is_shared_and_never_its_descriptor() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.game(&[]);
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    assert_eq!(game.ask("run ls -l /proc/self/fd | grep -c socket:"), "0");
    assert_eq!(game.ask("run splash send --strict complete && echo sent"), "sent");
    assert_eq!(game.ask("wait-hidden"), "Reached");
}

#[test]
fn a_screen_keeps_none_of_its_games_files_open() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.shell(&format!("exec '{}' 7>locked", game_binary().display()));
    assert_eq!(game.ask("flush"), "true");
    let has_it =
        |pid| std::fs::read_link(format!("/proc/{pid}/fd/7")).ok() == Some(sandbox.path("locked"));
    assert_eq!([game.pid(), game.child()].map(has_it), [true, false]);
}

#[test]
fn a_screen_that_has_ended_is_replaced_for_the_next_transition() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let mut screen = sandbox.screen(&[]);
    let mut game = sandbox
        .spawn(sandbox.command(game_binary()).env(loader::SOCKET_VARIABLE, sandbox.socket()));
    game.tell("begin\ncomplete\nwait-hidden\nbegin\nwait-shown");
    assert_eq!([(); 5].map(|()| game.line()), ["ok", "ok", "Reached", "ok", "Reached"]);
    assert_eq!(screen.code(), 0);
    expect_motion(&mut observer);
}

#[test]
fn how_the_game_leaves_decides_the_abort_and_the_exit_code() {
    let cases = [
        ("begin\ndrop", Abort::Cancelled, 1),
        ("begin\ncancel", Abort::Cancelled, 1),
        ("begin\nhold completion x\nexit", Abort::Cancelled, 1),
        ("exit", Abort::Cancelled, 1),
        ("begin\npanic", Abort::Failed, 3),
        ("begin\nhold completion x\ncomplete\npanic", Abort::Failed, 3),
        ("begin\nflush\ncrash", Abort::Lost, 3),
        ("flush\ncrash", Abort::Lost, 3),
    ];
    for (commands, why, code) in cases {
        let sandbox = Sandbox::headless();
        let mut screen = sandbox.screen(&[]);
        let mut game = sandbox.client();
        game.tell(commands);
        assert_eq!(screen.code(), code, "{commands}");
        assert_eq!(sandbox.recorded_events().last(), Some(&Event::Aborted(why)), "{commands}");
    }
}

#[test]
fn a_normal_exit_after_complete_releases_its_holds() {
    let sandbox = Sandbox::headless();
    let mut screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.tell("begin\nhold completion first frame\ncomplete\nexit");
    assert_eq!(screen.code(), 0);
}

#[test]
fn a_transition_around_a_closure_or_a_future_covers_first_and_fails_on_an_error() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.game(&[]);
    for verb in ["level", "level-async"] {
        assert_eq!(game.ask(&format!("{verb} ok")), "Reached");
        assert_eq!(
            game.ask(&format!("{verb} {verb} is damaged")),
            format!("Err(\"{verb} is damaged\")")
        );
        game.expect_stderr(&format!("loading failed: {verb} is damaged"));
    }
}

#[test]
fn error_says_why_a_begin_was_refused_until_one_is_accepted() {
    let sandbox = Sandbox::headless();
    let (_screen, mut first, mut second) =
        (sandbox.screen(&["--stay"]), sandbox.client(), sandbox.client());
    first.call(&["begin"]);
    assert_eq!(first.ask("wait-shown"), "Reached");
    second.call(&["begin"]);
    assert_eq!(second.ask("wait-shown"), "NoScreen");
    assert!(second.ask("error").contains("another process is driving"));
    first.call(&["complete"]);
    assert_eq!(first.ask("wait-hidden"), "Reached");
    assert_eq!((second.ask("level ok"), second.ask("error")), ("Reached".into(), "none".into()));
    second.call(&["exclusive", "begin"]);
    assert!(second.ask("error").contains("exclusive fullscreen"));
}
