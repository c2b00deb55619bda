//! However a screen ends, it leaves no process, window or socket file.

use bench::processes;
use protocol::{Abort, Event};
use rustix::process::Signal;

use crate::harness::*;

#[test]
fn the_player_closing_the_window_reaches_the_game() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut screen = sandbox.screen(&[]);
    let mut game = sandbox.client();
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    close_window(&observer);
    assert_eq!(game.ask("wait-hidden"), "Closed");
    assert_eq!(screen.code(), 1);
    sandbox.expect_clean(&observer, &[]);
    assert_eq!(sandbox.recorded_events(), [Event::Shown, Event::Aborted(Abort::Closed)]);
}

#[test]
fn closing_one_games_screen_leaves_the_next_game_its_own() {
    let (sandbox, observer) = Sandbox::with_display();
    let (_screen, mut first) = (sandbox.screen(&["--stay"]), sandbox.client());
    first.call(&["begin"]);
    assert_eq!(first.ask("wait-shown"), "Reached");
    close_window(&observer);
    assert_eq!(first.ask("wait-hidden"), "Closed");
    first.finish();
    let mut second = sandbox.client();
    second.call(&["begin"]);
    assert_eq!(second.ask("wait-shown"), "Reached");
}

#[test]
fn a_standard_error_that_nobody_reads_holds_up_nothing() {
    let sandbox = Sandbox::headless();
    // The shell keeps the pipe open, and `dd` fills it.
    let mut screen = sandbox.shell(&format!(
        "mkfifo full; exec 3<>full; dd if=/dev/zero of=full oflag=nonblock 2>/dev/null
         SPLASH_LOG=warn exec '{}' --socket=screen.sock --renderer=none 2>&3",
        splash_binary().display()
    ));
    until("the screen to listen", || platform::socket::connect(&sandbox.socket()).is_ok());
    let mut game = sandbox.client();
    game.call(&["begin", "fail no disk"]);
    assert_eq!((game.ask("wait-hidden"), screen.code()), ("Aborted(Failed)".into(), 3));
}

#[test]
fn a_signal_to_either_process_clears_both_away() {
    let cases = [
        (false, Signal::INT, 130),
        (false, Signal::TERM, 130),
        (false, Signal::HUP, 130),
        (false, Signal::KILL, 137),
        (true, Signal::TERM, 130),
        (true, Signal::KILL, 3),
    ];
    for (to_drawer, sent, code) in cases {
        let (sandbox, mut observer) = Sandbox::with_display();
        let mut screen = sandbox.screen(&[]);
        expect_motion(&mut observer);
        let tree = processes::tree(screen.pid());
        signal(tree[usize::from(to_drawer)], sent);
        assert_eq!(screen.code(), code, "{sent:?}");
        sandbox.expect_clean(&observer, &tree);
    }
}

#[test]
fn a_games_screen_ends_with_the_game_in_any_phase() {
    let phases: [&[&str]; 4] = [
        &["flush"],
        &["begin", "wait-shown"],
        &["begin", "hold hide music", "complete", "try-hidden"],
        &["begin", "complete", "wait-hidden"],
    ];
    for commands in phases {
        let (sandbox, observer) = Sandbox::with_display();
        let mut game = sandbox.game(&[]);
        commands.iter().for_each(|command| drop(game.ask(command)));
        let screen = game.child();
        signal(game.pid(), Signal::KILL);
        sandbox.expect_clean(&observer, &[screen]);
    }
}

#[test]
fn a_games_screen_ends_if_the_game_died_before_connecting() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut game = sandbox.shell("read");
    let mut screen = sandbox.screen(&["--stay", &format!("--game={}", game.pid())]);
    game.finish();
    assert_eq!(screen.code(), 3);
    sandbox.expect_clean(&observer, &[]);
}

#[test]
fn a_screen_that_nobody_connects_to_gives_up() {
    let sandbox = Sandbox::headless();
    let mut screen = sandbox.screen(&["--stay"]);
    assert_eq!(screen.code(), 3);
    assert!(screen.stderr().contains("no game connected within 30 s"));
    assert!(!screen.stderr().contains("went away"));
    assert!(sandbox.sockets().is_empty());
}

#[test]
fn bad_usage_is_named_and_exits_with_2() {
    let sandbox = Sandbox::headless();
    let cases: [(&[&str], &str); 5] = [
        (&[], "give --socket PATH"),
        (&["--socket=s", "--size=0x5"], "each side from 16 to 8192"),
        (&["--socket=s", "--renderer=vulkan"], "auto, gpu, cpu, terminal, none"),
        (&["send", "progress", "half"], "a number from 0 to 1"),
        (&["demo", "no such folder"], "cannot read the folder no such folder"),
    ];
    for (args, cause) in cases {
        let mut splash = sandbox.splash(args);
        assert_eq!(splash.code(), 2);
        assert!(splash.stderr().contains(cause), "{}", splash.stderr());
    }
}

#[test]
fn a_run_that_goes_well_says_nothing() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.spawn(sandbox.command(game_binary()).env_remove("SPLASH_LOG"));
    game.call(&["begin", "status Textures", "complete"]);
    assert_eq!(game.ask("wait-hidden"), "Reached");
    assert_eq!((game.finish(), game.stderr()), (0, String::new()));
}
