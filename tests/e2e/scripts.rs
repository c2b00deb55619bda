//! `splash start` and `splash send`, from real shells.

use protocol::{Abort, Event};
use rustix::process::Signal;

use crate::harness::*;

const WHOLE: [Event; 3] = [Event::Shown, Event::LoadingCompleted, Event::Hidden];

#[test]
fn a_script_drives_a_screen_from_start_to_end() {
    for shell in ["bash", "dash"] {
        let (sandbox, mut observer) = Sandbox::with_display();
        // The redirection makes bash keep a subshell in between.
        let script = r#"set -e; eval "$(splash start --record log.jsonl 2>screen.err)"
            splash send --strict progress 40%; splash send --strict status '-- $HOME `x`'
            sleep 2; echo waiting; read line; splash send --strict complete"#;
        let mut script = sandbox.spawn(sandbox.command(shell).args(["-c", script]));
        assert_eq!(script.line(), "waiting");
        expect_motion(&mut observer);
        script.tell("");
        assert_eq!(script.code(), 0);
        sandbox.expect_clean(&observer, &[]);
        until("the recording to end", || sandbox.recording().contains("hidden"));
        assert_eq!(sandbox.recorded_events(), WHOLE);
        assert!(sandbox.recording().contains(r#"{"progress":0.4}"#));
        assert!(sandbox.recording().contains(r#"{"status":"-- $HOME `x`"}"#));
    }
}

#[test]
fn the_screen_ends_with_the_shell_that_started_it() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let script = sandbox.shell(r#"eval "$(splash start --stay)"; read"#);
    expect_motion(&mut observer);
    signal(script.pid(), Signal::KILL);
    sandbox.expect_clean(&observer, &[]);
}

#[test]
fn the_socket_path_stays_text_in_the_shell() {
    let sandbox = Sandbox::headless();
    let mut script = sandbox.shell(
        r#"eval "$(splash start --socket "it's \$(touch x) .sock")"; cd /
        echo "${SPLASH_SOCKET##*/}"; splash send --strict cancel"#,
    );
    assert_eq!(script.output(), (0, "it's $(touch x) .sock\n".into()));
    assert!(!sandbox.path("x").exists());
}

#[test]
fn start_fails_as_its_screen_does() {
    let sandbox = Sandbox::headless();
    let mut start = sandbox.splash(&["start", "--socket=missing/s"]);
    assert_eq!(start.output(), (4, String::new()));
    assert!(start.stderr().contains("cannot listen at"));
}

#[test]
fn with_no_screen_send_says_so_and_stops_no_script() {
    let sandbox = Sandbox::headless();
    let cases: [(&[&str], i32); 5] = [
        (&["complete"], 0),
        (&["--socket=screen.sock", "progress", "0.5"], 0),
        (&["--socket=screen.sock", "--strict", "progress", "0.5"], 4),
        (&["--socket=screen.sock", "hold", "show", "x", "--", "sh", "-c", "exit 7"], 7),
        (&["--socket=screen.sock", "begin", "--", "no-such-command"], 127),
    ];
    for (args, code) in cases {
        let mut send = sandbox.splash(&[&["send"], args].concat());
        assert_eq!(send.code(), code, "{args:?}");
        assert!(send.stderr().contains("screen"), "{args:?}");
    }
}

#[test]
fn send_hold_holds_while_its_command_runs_and_passes_signals_on() {
    let sandbox = Sandbox::headless();
    let _screen = sandbox.screen(&[]);
    let command = "trap 'exit 9' TERM; echo running; while sleep 0.05; do :; done";
    let mut send = sandbox.splash(&[
        "send",
        "--socket=screen.sock",
        "hold",
        "completion",
        "mods",
        "--",
        "sh",
        "-c",
        command,
    ]);
    assert_eq!(send.line(), "running");
    let mut game = sandbox.client();
    game.call(&["begin", "complete"]);
    assert_eq!(game.ask("try-hidden"), "TimedOut");
    signal(send.pid(), Signal::TERM);
    assert_eq!(send.code(), 9);
    assert_eq!(game.ask("wait-hidden"), "Reached");
}

#[test]
fn send_begin_ends_the_transition_as_its_command_ends() {
    let failed = [Event::Shown, Event::Aborted(Abort::Failed)];
    for (command, code, events) in [("true", 0, &WHOLE[..]), ("false", 1, &failed)] {
        let sandbox = Sandbox::headless();
        let mut screen = sandbox.screen(&[]);
        assert_eq!(
            sandbox.splash(&["send", "--socket=screen.sock", "begin", "--", command]).code(),
            code
        );
        screen.code();
        assert_eq!(sandbox.recorded_events(), events);
    }
}

#[test]
fn a_game_takes_over_from_send_begin() {
    let sandbox = Sandbox::headless();
    let mut screen = sandbox.screen(&[]);
    let game = &game_binary().display().to_string();
    let mut launcher = sandbox.splash(&["send", "--socket=screen.sock", "begin", "--", game]);
    launcher.call(&["begin", "complete"]);
    assert_eq!(launcher.ask("wait-hidden"), "Reached");
    assert_eq!((launcher.finish(), screen.code()), (0, 0));
    assert_eq!(
        sandbox.recorded_events(),
        [Event::Shown, Event::Yielded, Event::LoadingCompleted, Event::Hidden]
    );
}

#[test]
fn with_no_display_the_terminal_shows_the_bar_and_text_stays_text() {
    let sandbox = Sandbox::headless();
    let mut command = sandbox.command("script");
    command
        .args(["-qefc", "stty cols 100; splash --socket screen.sock --title Starfall", "terminal"])
        .env("TERM", "xterm");
    let mut terminal = sandbox.spawn(&mut command);
    let shown = || {
        String::from_utf8_lossy(&std::fs::read(sandbox.path("terminal")).unwrap_or_default())
            .into_owned()
    };
    let mut game = sandbox.client();
    game.call(&["begin", "progress 0.29", "status Tex\u{1b}c\u{7}tures"]);
    until("the bar", || {
        ["Starfall", "29%", "Tex\u{fffd}c\u{fffd}tures"].iter().all(|text| shown().contains(text))
    });
    game.call(&["complete"]);
    assert_eq!(terminal.code(), 0);
}

#[test]
fn start_returns_even_if_its_standard_error_is_captured_and_a_slow_theme_plays_out() {
    let (sandbox, _observer) = Sandbox::with_display();
    assert_eq!(sandbox.shell(r#"eval "$(splash start --theme classic --record log.jsonl 2>&1)"; splash send complete --strict"#).code(), 0);
    until("the screen to end", || sandbox.sockets().is_empty());
    until("the recording to end", || {
        sandbox.recording().contains("hidden") || sandbox.recording().contains("aborted")
    });
    assert_eq!(sandbox.recorded_events(), WHOLE);
}
