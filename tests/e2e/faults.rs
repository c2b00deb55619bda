//! Game, helper and screen, each killed, frozen and signalled in every phase; and the screen's own
//! ground giving way. No survivor waits for ever, and no window or socket file is left.

use std::{path::Path, thread};

use bench::processes;
use protocol::{Abort, Event};
use rustix::process::Signal;

use crate::harness::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Victim {
    Game,
    Helper,
    Screen,
}

/// The gate that the helper holds, whether the game has completed, and the phase that this pins.
const PHASES: [(&str, bool, &str); 4] = [
    ("show", false, "appearing"),
    ("completion", false, "shown"),
    ("completion", true, "shown"),
    ("hide", true, "leaving"),
];

fn suffer(victim: Victim, fault: Signal, (gate, completed, phase): (&str, bool, &str)) {
    let (sandbox, observer) = Sandbox::with_display();
    let mut game = sandbox.game(&["--theme=minimal", "--size=64x64"]);
    let socket = game.ask("run echo $SPLASH_SOCKET");
    let mut helper =
        sandbox.spawn(sandbox.command(game_binary()).env(loader::SOCKET_VARIABLE, &socket));
    helper.call(&["join", &format!("hold {gate} mods")]);
    assert_eq!(helper.ask("flush"), "true");
    game.call(&["begin", if completed { "complete" } else { "progress 0.5" }]);
    assert_eq!(game.ask("flush"), "true");
    until(phase, || {
        sandbox
            .splash(&["status", "--socket", &socket])
            .output()
            .1
            .contains(&format!("phase     {phase}"))
    });

    let screen = game.child();
    signal([game.pid(), helper.pid(), screen][victim as usize], fault);
    let case = format!("{victim:?}, {fault:?}, {gate}, {completed}");
    if victim == Victim::Game && fault == Signal::STOP {
        // A frozen game is never given up on.
        assert_eq!(helper.ask("try-hidden"), "TimedOut", "{case}");
        signal(game.pid(), Signal::CONT);
        helper.call(&[&format!("release {gate} mods")]);
    }
    if victim != Victim::Game || fault == Signal::STOP {
        game.call(&["complete"]);
        let outcome = game.ask("wait-hidden");
        assert_eq!(outcome == "Reached", victim != Victim::Screen, "{case}: {outcome}");
        assert_eq!(game.finish(), 0, "{case}");
    }
    if victim != Victim::Helper {
        let outcome = helper.ask("wait-hidden");
        let expected: &[&str] = match (victim, fault) {
            (Victim::Game, Signal::STOP) => &["Reached"],
            (Victim::Game, _) if completed => &["Aborted(Cancelled)"],
            (Victim::Game, _) => &["Aborted(Lost)"],
            _ => &["NoScreen", "Aborted(Cancelled)"],
        };
        assert!(expected.contains(&&*outcome), "{case}: {outcome}");
    }
    sandbox.expect_clean(&observer, &[screen]);
}

fn suffer_all(victim: Victim) {
    thread::scope(|scope| {
        for (fault, phase) in [Signal::KILL, Signal::TERM, Signal::STOP]
            .into_iter()
            .flat_map(|fault| PHASES.map(|phase| (fault, phase)))
        {
            scope.spawn(move || suffer(victim, fault, phase));
        }
    });
}

#[test]
fn the_game_suffers() {
    suffer_all(Victim::Game);
}

#[test]
fn a_helper_suffers() {
    suffer_all(Victim::Helper);
}

#[test]
fn the_screen_suffers() {
    suffer_all(Victim::Screen);
}

#[test]
fn a_driver_is_lost_even_if_a_child_keeps_its_socket_open() {
    let sandbox = Sandbox::headless();
    let mut screen = sandbox.screen(&[]);
    let mut game = sandbox.spawn(sandbox.command(game_binary()).env("SPLASH_DISABLE", "1"));
    game.call(&["leak screen.sock"]);
    signal(game.pid(), Signal::KILL);
    assert_eq!(screen.code(), 3);
    assert_eq!(sandbox.recorded_events(), [Event::Shown, Event::Aborted(Abort::Lost)]);
}

#[test]
fn a_games_child_cannot_take_its_screen_even_between_transitions() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.game(&[]);
    game.call(&["begin", "complete"]);
    assert_eq!(game.ask("wait-hidden"), "Reached");
    let child =
        format!("run printf 'begin\\nwait-shown\\nevents\\n' | {}", game_binary().display());
    assert_eq!(game.ask(&child), "ok | NoScreen | [Rejected(Busy)]");
}

#[test]
fn a_display_server_that_goes_away_holds_up_no_gate_and_no_exit() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let mut screen = sandbox.screen(&["--theme=classic"]);
    let mut game = sandbox.client();
    game.call(&["begin"]);
    expect_motion(&mut observer);
    signal(sandbox.display().pid(), Signal::TERM);
    until("the display to go", || !is_alive(sandbox.display().pid()));
    game.call(&["complete"]);
    assert_eq!((game.ask("wait-hidden"), screen.code()), ("Reached".into(), 0));
    assert_eq!(sandbox.recorded_events().len(), 3);
    assert!(sandbox.sockets().is_empty());
}

#[test]
fn a_driver_that_hangs_at_start_holds_up_no_frame_no_gate_and_no_exit() {
    let (sandbox, mut observer) = Sandbox::with_display();
    // The Vulkan loader waits for ever to read its list of drivers from this.
    assert_eq!(sandbox.shell("mkfifo drivers.json").code(), 0);
    let mut command = sandbox.command(splash_binary());
    command
        .args(["--socket=screen.sock", "--renderer=gpu"])
        .env("VK_ICD_FILENAMES", sandbox.path("drivers.json"));
    let mut screen = sandbox.spawn(&mut command);
    expect_motion(&mut observer);
    assert_eq!(sandbox.splash(&["send", "--socket=screen.sock", "complete"]).code(), 0);
    assert_eq!(screen.code(), 0);
    assert!(!screen.stderr().contains("Renderer"), "it did not hang");
}

#[test]
fn a_full_disk_costs_the_recording_and_not_the_screen() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let mut screen = sandbox.screen(&["--record=/dev/full"]);
    screen.expect_stderr("the recording in /dev/full stops here: No space left on device");
    expect_motion(&mut observer);
    assert_eq!(sandbox.splash(&["send", "--socket=screen.sock", "complete"]).code(), 0);
    assert_eq!(screen.code(), 0);
}

/// Threads, descriptors and resident bytes.
fn footprint(pid: u32) -> [u64; 3] {
    let count = |folder: &str| {
        Path::new(&format!("/proc/{pid}/{folder}")).read_dir().unwrap().count() as u64
    };
    [
        count("task"),
        count("fd"),
        1024 * processes::status(pid, "RssAnon").unwrap().parse::<u64>().unwrap(),
    ]
}

#[test]
fn a_thousand_transitions_grow_nothing() {
    let (sandbox, _observer) = Sandbox::with_display();
    sandbox.write("a.toml", "extends = 'tunnel'\ncomponents.fader = false");
    let mut game = sandbox.game(&["--theme=a.toml", "--size=64x36"]);
    let mut play = |count: u32| {
        for _ in 0..count {
            assert_eq!(game.ask("level ok"), "Reached");
        }
        [game.pid(), game.child()]
    };
    let pids = play(100);
    let before = pids.map(footprint);
    let memory = [(); 3].map(|()| [pids.map(footprint), play(300).map(footprint)]);
    // A window's workers end a moment after it has gone.
    until("no more threads or descriptors than before", || {
        pids.map(footprint)
            .iter()
            .zip(before)
            .all(|(now, then)| now[0] <= then[0] && now[1] <= then[1])
    });
    // A leak shows in every stretch. One more of the allocator's arenas shows in only one.
    for process in 0..2 {
        let grew =
            |[then, now]: &[[[u64; 3]; 2]; 2]| now[process][2] > then[process][2] + 200 * 1024;
        assert!(!memory.iter().all(grew), "{memory:?}");
    }
}

#[test]
fn between_transitions_it_uses_no_cpu() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut game = sandbox.game(&[]);
    assert_eq!(game.ask("level ok"), "Reached");
    sandbox.expect_no_window(&observer);
    // Counted in wake-ups, not in time: what is left is the look at the game's process, and an idle
    // thread of the D-Bus library, twice a second each.
    let wakeups = || processes::wakeups(game.pid());
    until("it to rest", || {
        let before = wakeups();
        thread::sleep(std::time::Duration::from_secs(1));
        wakeups().abs_diff(before) <= 8
    });
}

/// A file of each thread of `pid` whose name starts with `name`.
fn of_threads(pid: u32, name: &str, file: &str) -> Vec<String> {
    let read = |thread: &std::path::Path, file| std::fs::read_to_string(thread.join(file)).unwrap();
    let threads =
        std::fs::read_dir(format!("/proc/{pid}/task")).unwrap().map(|entry| entry.unwrap().path());
    threads
        .filter(|thread| read(thread, "comm").starts_with(name))
        .map(|thread| read(&thread, file))
        .collect()
}

fn field<'a>(text: &'a str, name: &str) -> &'a str {
    text.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim()
}

#[test]
fn loaders_threads_block_the_games_signals_but_not_its_faults() {
    let sandbox = Sandbox::headless();
    let (_screen, mut game) = (sandbox.screen(&[]), sandbox.client());
    assert_eq!(game.ask("flush"), "true");
    let statuses = of_threads(game.pid(), "splash", "status");
    assert_eq!(statuses.len(), 3);
    for status in statuses {
        let blocked = u64::from_str_radix(field(&status, "SigBlk:"), 16).unwrap();
        let is_blocked = |signal: Signal| blocked >> (signal.as_raw() - 1) & 1 == 1;
        assert_eq!([Signal::INT, Signal::SEGV, Signal::BUS].map(is_blocked), [true, false, false]);
    }
}

/// A game can make a read of its files in `/proc` block for as long as it likes.
#[test]
fn the_servers_thread_reads_no_file() {
    let sandbox = Sandbox::headless();
    let (screen, mut game) = (sandbox.screen(&["--stay"]), sandbox.client());
    assert_eq!(game.ask("level ok"), "Reached");
    let reads = || field(&of_threads(screen.pid(), "server", "io")[0], "syscr:").to_owned();
    let before = reads();
    let child =
        format!("run printf 'begin\\nwait-shown\\n' | {}; sleep 1", game_binary().display());
    assert_eq!(game.ask(&child), "ok | NoScreen");
    assert_eq!(reads(), before);
}
