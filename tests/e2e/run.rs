//! `splash run`, around programs that know nothing of it.

use std::os::unix::process::ExitStatusExt;

use bench::processes;
use protocol::{Abort, Event};
use rustix::process::Signal;

use crate::harness::*;

const WHOLE: [Event; 3] = [Event::Shown, Event::LoadingCompleted, Event::Hidden];

fn run(sandbox: &Sandbox, options: &[&str], script: &str) -> Process {
    sandbox.splash(
        &[
            &["run", "--record=log.jsonl", "--size=400x200", "--on-lost=close"],
            options,
            &["--", "sh", "-c", script],
        ]
        .concat(),
    )
}

fn ended(sandbox: &Sandbox) -> Vec<Event> {
    until("the transition to end", || {
        ["\"hidden\"", "aborted"].iter().any(|end| sandbox.recording().contains(end))
    });
    sandbox.recorded_events()
}

#[test]
fn real_games_get_the_screen_first_and_it_leaves_when_they_appear() {
    for (game, desktop) in [("supertux2", Desktop::Openbox), ("openttd", Desktop::Bare)] {
        let (sandbox, observer, _desktop) = desktop.start();
        let before = observer.windows().unwrap().len();
        // `read`, so that which comes first is no race.
        let mut splash =
            run(&sandbox, &[], &format!("read go; SDL_AUDIODRIVER=dummy exec /usr/games/{game}"));
        expect_window(&observer, "Loading");
        splash.tell("");
        assert_eq!(ended(&sandbox).last(), Some(&Event::Hidden), "{game}");
        until("only the game to show", || {
            find_window(&observer, "Loading").is_none()
                && observer.windows().unwrap().len() == before + 1
        });
        let tree = processes::tree(splash.pid());
        signal(splash.pid(), Signal::HUP);
        assert_eq!(splash.code(), 129, "{game}");
        until("no orphan", || {
            !tree.iter().any(|pid| is_alive(*pid)) && sandbox.sockets().is_empty()
        });
    }
}

#[test]
fn arguments_streams_environment_and_the_exit_code_pass_through() {
    let (with_display, _observer) = Sandbox::with_display();
    for (sandbox, added) in [(with_display, "SPLASH_SOCKET"), (Sandbox::headless(), "")] {
        let probe = r#"printf '[%s]' "$@"; cat; echo oops >&2; grep -E 'Sig(Blk|Ign)' /proc/self/status | grep -o '.......$'; ls /proc/self/fd; env | grep -v '^_=' | cut -d= -f1 | sort; exit 7"#;
        let outputs = [&[][..], &["splash", "run", "--on-lost=close", "--"]].map(|wrapper| {
            let mut command = sandbox.command("env");
            command
                .env_remove("SPLASH_LOG")
                .args(wrapper)
                .args(["sh", "-c", probe, "sh", "a b", "", "--theme", "$x"]);
            let mut process = sandbox.spawn(&mut command);
            process.tell("typed");
            let (code, output) = process.output();
            (
                code,
                output.lines().filter(|line| *line != added).collect::<Vec<_>>().join("\n"),
                process.stderr().starts_with("oops\n"),
            )
        });
        assert!(outputs[0].1.starts_with("[a b][][--theme][$x]typed"));
        assert_eq!(outputs[0], outputs[1]);
    }
}

#[test]
fn a_signal_reaches_the_program_and_its_death_by_one_is_passed_on() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut splash =
        run(&sandbox, &[], "trap 'exit 9' USR1; echo ready; while sleep 0.05; do :; done");
    assert_eq!(splash.line(), "ready");
    signal(splash.pid(), Signal::USR1);
    assert_eq!(splash.code(), 9);
    let status = sandbox
        .command(splash_binary())
        .args(["run", "--", "sh", "-c", "kill -INT $$"])
        .stderr(std::process::Stdio::null())
        .status();
    assert_eq!(status.unwrap().signal(), Some(2));
    sandbox.expect_clean(&observer, &[]);
}

#[test]
fn ctrl_c_in_a_terminal_reaches_the_program_once() {
    let (sandbox, _observer) = Sandbox::with_display();
    sandbox.write("count.sh", "n=0; trap 'n=$((n+1))' INT; echo ready; while [ $n = 0 ]; do sleep 0.05; done; sleep 0.5; exit $((40+n))");
    let mut terminal = sandbox.spawn(
        sandbox
            .command("script")
            .args(["-qec", "exec splash run --on-lost=close -- bash count.sh", "/dev/null"])
            .env_remove("SPLASH_LOG"),
    );
    assert_eq!(terminal.line(), "ready");
    terminal.tell("\u{3}");
    assert_eq!(terminal.code(), 41);
}

#[test]
fn a_launcher_that_forks_and_exits_is_followed_and_a_strangers_window_is_not() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut splash = run(
        &sandbox,
        &[],
        "mkfifo go; (read word < go; exec timeout 5 xev -geometry 100x100) >/dev/null 2>&1 & echo forked",
    );
    assert_eq!(splash.line(), "forked");
    expect_window(&observer, "Loading");
    other_window(&observer, "Stranger", [0, 0, 200, 200]);
    assert_eq!(sandbox.shell("sleep 1; ! grep -q complete log.jsonl && echo > go").code(), 0);
    assert_eq!(splash.code(), 0);
    assert_eq!(ended(&sandbox), WHOLE);
}

#[test]
fn a_program_that_dies_gets_the_failure_page_and_one_that_is_merely_done_does_not() {
    let (sandbox, observer) = Sandbox::with_display();
    assert_eq!(run(&sandbox, &["--on-lost=explain"], "true").code(), 0);
    sandbox.expect_clean(&observer, &[]);
    let mut splash = run(&sandbox, &["--on-lost=explain"], "kill -SEGV $$");
    assert_eq!(splash.code(), 139);
    splash.expect_stderr("loading failed: It was ended by signal 11 (SIGSEGV).");
    splash.expect_stderr("showing the failure page");
    close_window(&observer);
    sandbox.expect_clean(&observer, &[]);

    let mut missing = sandbox.splash(&["run", "--on-lost=close", "--", "no-such-game"]);
    assert!(
        missing.code() == 127 && missing.stderr().matches("cannot run no-such-game").count() == 1
    );
}

#[test]
fn what_a_launcher_leaves_running_gets_a_page_only_for_its_own_failure() {
    let cases = [
        (
            "splash send progress 0.4; (sleep 0.3; exec sh -c 'kill -SEGV $$') &",
            Some("It was ended by signal 11"),
        ),
        ("(sleep 0.5; exit 7) &", Some("It exited with code 7")),
        (
            "(sleep 1; exit 7) & (sleep 0.3; exec sh -c 'kill -SEGV $$') &",
            Some("It was ended by signal 11"),
        ),
        ("(sh -c 'sleep 0.1; kill -SEGV $$' &); sleep 1;", Some("It was ended by signal 11")),
        ("setsid sleep 2 &", None),
        ("false & exec sleep 0.5", None),
        ("(sleep 0.3; exit 1) & sleep 2 &", None),
    ];
    for (script, cause) in cases {
        let (sandbox, _observer) = Sandbox::with_display();
        let mut splash = run(&sandbox, &[], script);
        assert_eq!(splash.code(), 0);
        let why = if cause.is_some() { Abort::Failed } else { Abort::Cancelled };
        assert_eq!(ended(&sandbox).last(), Some(&Event::Aborted(why)), "{script}");
        cause.inspect(|cause| splash.expect_stderr(&format!("loading failed: {cause}")));
    }
}

#[test]
fn a_program_that_fails_through_loader_and_exits_with_0_at_once_gets_its_page() {
    let (sandbox, _observer) = Sandbox::with_display();
    for _ in 0..5 {
        let script = format!(
            "until splash send --strict status Ready; do :; done; printf 'begin\\nfail data missing\\n' | {}",
            game_binary().display()
        );
        run(&sandbox, &["--record=/dev/null"], &script)
            .expect_stderr("loading failed: data missing");
    }
}

#[test]
fn a_child_that_the_shell_gave_it_is_not_waited_for() {
    let (sandbox, _observer) = Sandbox::with_display();
    assert_eq!(
        sandbox
            .shell("sleep 0 & false & exec splash run --record=log.jsonl -- sleep 0.3 > >(cat)")
            .code(),
        0
    );
    assert_eq!(ended(&sandbox).last(), Some(&Event::Aborted(Abort::Cancelled)));
}

#[test]
fn a_program_that_links_loader_takes_over_and_until_client_ignores_its_windows() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut game = run(
        &sandbox,
        &["--until=client"],
        &format!("timeout 5 xev -name Engine >/dev/null 2>&1 & exec {}", game_binary().display()),
    );
    expect_window(&observer, "Engine");
    assert_eq!(game.ask("run sleep 0.5"), "");
    game.call(&["begin", "complete"]);
    assert_eq!(
        (game.ask("wait-hidden"), game.ask("level ok")),
        ("Reached".into(), "Reached".into())
    );
    assert_eq!(game.finish(), 0);
    until("the socket file to go", || sandbox.sockets().is_empty());
    assert_eq!(
        sandbox
            .recorded_events()
            .iter()
            .filter(|event| **event == Event::Yielded || **event == Event::Hidden)
            .count(),
        3
    );
}

#[test]
fn closing_the_screen_or_its_timeout_leaves_the_program_running() {
    for (option, why) in [("--timeout=600", Abort::Closed), ("--timeout=1", Abort::Cancelled)] {
        let (sandbox, observer) = Sandbox::with_display();
        let mut splash = run(&sandbox, &[option], "read word; echo $word");
        until("the screen", || {
            sandbox.path("log.jsonl").exists() && sandbox.recording().contains("shown")
        });
        if why == Abort::Closed {
            close_window(&observer);
        }
        assert_eq!(ended(&sandbox).last(), Some(&Event::Aborted(why)));
        assert_eq!((splash.ask("alive"), splash.code()), ("alive".into(), 0));
    }
}

#[test]
fn on_wayland_where_windows_cannot_be_seen_it_leaves_by_itself() {
    let sandbox = Sandbox::headless();
    let _weston = crate::wayland::compositor(&sandbox);
    let mut command = sandbox.command(splash_binary());
    let splash = sandbox.spawn(
        command
            .args(["run", "--record=log.jsonl", "--", "cat"])
            .env("WAYLAND_DISPLAY", "wayland-9"),
    );
    splash.expect_stderr("Aborted(Cancelled)");
    assert!(is_alive(splash.pid()));
}

#[test]
fn a_renamed_copy_finds_its_file_with_any_ending_and_in_any_letter_case() {
    for (copy, file) in [("Star.x86_64", "star.TOML"), ("Star-1.5", "Star-1.5.toml")] {
        let sandbox = Sandbox::headless();
        sandbox.write(file, "command = ['echo', 'playing']");
        let launcher = sandbox.shell(&format!("cp bin/splash {copy}; ./{copy}"));
        assert_eq!(launcher.line(), "playing");
    }
}

#[test]
fn a_renamed_copy_with_a_file_beside_it_acts_as_run() {
    let (sandbox, observer) = Sandbox::with_display();
    sandbox.write("game/Starfall.toml", "\u{feff}Command = ['bin\\real.sh', 'first']\r\ntheme = 'look.toml'\r\napp-id = 'starfall'\r\n");
    sandbox.write("game/look.toml", "background.colour = 'red'");
    sandbox.write("game/bin/real.sh", "#!/bin/sh\nprintf '[%s]' \"$@\"; echo; read word");
    assert_eq!(sandbox.shell("chmod +x game/bin/real.sh; cp bin/splash game/Starfall").code(), 0);
    let mut launcher =
        sandbox.spawn(sandbox.command(sandbox.path("game/Starfall")).args(["--help", "a b"]));
    assert_eq!(launcher.line(), "[first][--help][a b]");
    crate::themes::expect_background(&observer, 0xFF0000);
    launcher.tell("");
    assert_eq!(launcher.code(), 0);
    sandbox.expect_clean(&observer, &[]);

    for (file, cause) in [
        ("comand = 'x'", "Starfall.toml:1: unknown key `comand`"),
        ("command = 'Starfall'", "this launcher itself"),
        ("command = 'true'\nsize = '720p'", "Starfall.toml:2: `size`: expected a size such as"),
        (
            "command = 'true'\nuntil = 'windows'",
            "Starfall.toml:2: `until`: expected one of: window, client",
        ),
        (
            "command = 'true'\ndelay = 100",
            "Starfall.toml:2: `delay`: expected a number from 0 to 60",
        ),
        ("command = 'true'\ndirectory = 'nowhere'", "Starfall.toml:2: `directory`: cannot run in"),
        ("\ncommand = 'no-such-game'", "Starfall.toml:2: cannot run no-such-game"),
    ] {
        sandbox.write("game/Starfall.toml", file);
        let mut launcher = sandbox.spawn(&mut sandbox.command(sandbox.path("game/Starfall")));
        assert_eq!(launcher.code(), if cause.contains("no-such-game") { 127 } else { 2 });
        launcher.expect_stderr(cause);
        // For a player who double-clicked, and has no terminal.
        launcher.expect_stderr("showing the failure page");
        close_window(&observer);
        sandbox.expect_clean(&observer, &[]);
    }
}
