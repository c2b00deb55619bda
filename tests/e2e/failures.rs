//! The failure page, and games that hang.

use std::process::Command;

use bench::Observer;
use rustix::process::Signal;

use crate::{accessibility::Reader, harness::*};

/// The page darkens all of the background.
pub fn expect_page(observer: &Observer) {
    expect_picture(observer, "the failure page", |picture| {
        picture.at(3, 3) != 0 && channels(picture.at(3, 3))[0] < 40
    });
}

pub fn explaining(sandbox: &Sandbox) -> Process {
    sandbox.write("a.toml", "background.colour = 'red'");
    sandbox.screen(&["--theme=a.toml", "--on-lost=explain"])
}

#[test]
fn the_page_says_what_stopped_where_and_why() {
    let cases = [
        ("fail level2.pak is damaged", "level2.pak is damaged"),
        ("panic as the test asked", "as the test asked"),
        ("crash", "It was ended by signal 6 (SIGABRT)."),
    ];
    for (ending, cause) in cases {
        let (sandbox, _observer) = Sandbox::with_display();
        let reader = Reader::start(&sandbox);
        let options = ["--socket=screen.sock", "--log-path=/var/game.log"];
        let _screen = sandbox.spawn(reader.command(&sandbox).args(options));
        let mut game = sandbox.client();
        game.call(&["begin-holding hide x", "status Textures"]);
        // The page goes after 20 s, so that time must not be spent on getting to hear the screen.
        reader.hear(&["Textures"]);
        game.tell(ending);
        let page = [
            "The game stopped while loading",
            cause,
            "Last step: level: Textures",
            "The log is in /var/game.log",
        ];
        reader.hear(&[&(page.join("\n") + "\nPress any key or click to close")]);
    }
}

#[test]
fn it_frees_the_socket_at_once_and_goes_by_a_click_a_key_or_closing() {
    for dismissal in ["xdotool mousemove 9 9 click 1", "xdotool key Return", ""] {
        let (sandbox, observer) = Sandbox::with_display();
        let mut screen = explaining(&sandbox);
        assert_eq!(sandbox.splash(&["send", "--socket=screen.sock", "fail", "no disk"]).code(), 0);
        expect_page(&observer);
        assert!(sandbox.sockets().is_empty());
        if dismissal.is_empty() {
            close_window(&observer);
        }
        until("it to be dismissed", || {
            sandbox.shell(dismissal).code() == 0 && observer.windows().unwrap().is_empty()
        });
        assert_eq!(screen.code(), 3);
    }
}

#[test]
fn it_closes_by_itself_and_is_above_nothing() {
    let (sandbox, observer, _desktop) = Desktop::Openbox.start();
    sandbox.write("a.toml", "background.colour = 'red'");
    let mut game = sandbox.game(&["--theme=a.toml", "--on-lost=explain"]);
    let window = other_window(&observer, "Game", [0, 0, 640, 360]);
    assert_eq!(game.ask(&format!("attach {window}")), "Possible true");
    game.call(&["begin", "fail no disk"]);
    expect_page(&observer);
    let screen = expect_window(&observer, "Loading");
    until("the page to have the keyboard, and let go of the game", || {
        focus(&observer) == screen && property(&observer, screen, "WM_TRANSIENT_FOR").is_empty()
    });
    expect_page(&observer);
    other_window(&observer, "Crash reporter", [0, 0, 640, 360]);
    expect_picture(&observer, "another window on top", |picture| picture.at(3, 3) == 0xFFFFFF);
    until("the page to close", || find_window(&observer, "Loading").is_none());
}

#[test]
fn it_comes_up_over_the_game_however_late_the_window_manager_is() {
    let (sandbox, observer, desktop) = Desktop::Openbox.start();
    sandbox.write("a.toml", "background.colour = 'red'");
    let mut game = sandbox.game(&["--theme=a.toml", "--on-lost=explain", "--delay=60"]);
    let window = other_window(&observer, "Game", [0, 0, 640, 360]);
    assert_eq!(game.ask(&format!("attach {window}")), "Possible true");
    let manager = desktop[0].child();
    signal(manager, Signal::STOP);
    game.call(&["begin", "fail no disk"]);
    game.expect_stderr("First frame");
    signal(manager, Signal::CONT);
    expect_page(&observer);
}

#[test]
fn a_crash_during_the_delay_still_gets_a_page() {
    let (sandbox, observer) = Sandbox::with_display();
    sandbox.write("a.toml", "background.colour = 'red'");
    let mut game = sandbox.game(&["--theme=a.toml", "--on-lost=explain", "--delay=60"]);
    game.call(&["begin"]);
    assert_eq!(game.ask("flush"), "true");
    let screen = game.child();
    signal(game.pid(), Signal::KILL);
    expect_page(&observer);
    close_window(&observer);
    sandbox.expect_clean(&observer, &[screen]);
}

#[test]
fn a_normal_exit_or_a_terminal_gets_no_page() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut screen = explaining(&sandbox);
    let mut game = sandbox.client();
    game.tell("begin\nexit");
    assert_eq!(screen.code(), 1);
    assert!(!screen.stderr().contains(PAGE_OPENS));

    for (command, has_page) in
        [("splash --socket screen.sock", false), ("splash --socket screen.sock 2>&1 | cat", true)]
    {
        let terminal =
            sandbox.spawn(sandbox.command("script").args(["-qec", command, "/dev/null"]));
        let mut game = sandbox.client();
        game.tell("begin\nfail no disk");
        let outcome = eventually("the choice", || {
            Some(terminal.line()).filter(|line| line.contains("failure page"))
        });
        assert_eq!(outcome.contains(PAGE_OPENS), has_page, "{command}");
        until("the socket file to go", || sandbox.sockets().is_empty());
    }
}

const PAGE_OPENS: &str = "showing the failure page";

#[test]
fn a_silent_game_is_told_busy_from_idle_from_stopped_and_never_killed() {
    let states = [("spin", "busy but silent"), ("flush", "idle and silent"), ("flush", "stopped")];
    let runs = states.map(|(command, state)| {
        let sandbox = Sandbox::headless();
        let (screen, mut game) = (sandbox.screen(&[]), sandbox.client());
        game.call(&["begin-holding completion shaders", "status Textures"]);
        assert_eq!(game.ask("flush"), "true");
        game.ask(command);
        if state == "stopped" {
            signal(game.pid(), Signal::STOP);
        }
        (sandbox, screen, game, state)
    });
    for (_sandbox, screen, mut game, state) in runs {
        screen.expect_stderr(&format!("the game is {state}, with no word for 1"));
        screen.expect_stderr("last step: level: Textures; the completion gate is held by shaders");
        signal(game.pid(), Signal::CONT);
        game.call(&["complete", "release completion shaders"]);
        assert_eq!(game.ask("wait-hidden"), "Reached");
    }
}

#[test]
fn the_player_gets_a_calm_line_only_after_a_long_silence_and_until_it_ends() {
    let (sandbox, observer) = Sandbox::with_display();
    let (screen, mut game) = (explaining(&sandbox), sandbox.client());
    game.call(&["begin"]);
    screen.expect_stderr("idle and silent");
    let is_plain = |picture: &bench::Picture| picture.pixels.iter().all(|pixel| *pixel == 0xFF0000);
    assert!(is_plain(&observer.picture().unwrap()));
    expect_picture(&observer, "the line", |picture| {
        picture.at(3, 3) != 0xFF0000 && picture.at(3, 200) == 0xFF0000
    });
    game.call(&["progress 0.1"]);
    expect_picture(&observer, "the line to go", is_plain);
}

/// Runs a game that fails with "data missing" as soon as it has begun: beside a screen that starts at
/// once, and beside one that starts only after the game has gone.
#[track_caller]
pub fn fails_at_once(game: impl Fn(&Sandbox) -> Command) {
    let (sandbox, observer) = Sandbox::with_display();
    sandbox.write("late", "#!/bin/sh\nuntil [ -e gone ]; do sleep 0.02; done; exec splash \"$@\"");
    sandbox.succeed(sandbox.command("chmod").args(["+x", "late"]));
    let mut command = game(&sandbox);
    for screen in [splash_binary(), splash_binary(), splash_binary(), sandbox.path("late")] {
        let _ = std::fs::remove_file(sandbox.path("gone"));
        let mut game = sandbox.spawn(command.env("SPLASH_BIN", screen));
        game.finish();
        sandbox.write("gone", "");
        game.expect_stderr("failure page");
        assert!(
            game.stderr().contains(PAGE_OPENS)
                && game
                    .stderr()
                    .lines()
                    .any(|line| line.contains("loading failed") && line.contains("data missing"))
        );
        close_window(&observer);
        sandbox.expect_clean(&observer, &[]);
    }
}

#[test]
fn a_fail_or_a_panic_in_the_first_millisecond_gets_its_page_even_beside_busy_threads() {
    for commands in [
        "begin\nfail data missing",
        "begin\npanic data missing",
        "saturate\nbegin\nfail data missing",
    ] {
        fails_at_once(|sandbox| {
            sandbox.write("commands", commands);
            let mut command = sandbox.command("sh");
            command.args(["-c", r#"exec "$0" < commands"#]).arg(game_binary());
            command
        });
    }
}

#[test]
fn a_fail_does_not_wait_for_a_frozen_screen_and_reaches_it_all_the_same() {
    let (sandbox, _observer) = Sandbox::with_display();
    let screen = explaining(&sandbox);
    let drawing = screen.child();
    signal(drawing, Signal::STOP);
    sandbox.client().tell_and_end("begin\nstatus Maps\nfail data missing\nexit");
    signal(drawing, Signal::CONT);
    screen.expect_stderr("loading failed: data missing (last step: Maps)");
}

#[test]
fn a_pipeline_does_not_wait_for_the_page() {
    let game = format!("printf 'begin\\nwait-shown\\ncrash\\n' | {}", game_binary().display());
    for script in [game.clone(), format!("export SPLASH_SOCKET=$PWD/a.sock; splash & {game}")] {
        let (sandbox, observer) = Sandbox::with_display();
        let (code, output) = sandbox.shell(&format!("({script}) 2>&1 | cat")).output();
        assert!(code == 0 && output.contains("SIGABRT") && output.contains(PAGE_OPENS), "{output}");
        assert!(!observer.windows().unwrap().is_empty(), "the page has gone");
        close_window(&observer);
        sandbox.expect_clean(&observer, &[]);
    }
}
