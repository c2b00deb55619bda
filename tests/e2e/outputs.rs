//! The files that the screen and its commands write, and those that they must leave alone.

use std::{fs, os::unix::fs::PermissionsExt};

use rustix::process::Signal;

use crate::harness::*;

#[test]
fn a_write_that_fails_leaves_the_old_file_and_one_that_works_keeps_its_link_and_mode() {
    let log = source("tests/stored/0433e35/log.jsonl");
    for command in
        ["render --size=320x180 --output".into(), format!("profile {} --trace", log.display())]
    {
        let sandbox = Sandbox::headless();
        sandbox.write("out/real.png", "good");
        assert_eq!(sandbox.shell("chmod 640 out/real.png; ln -s out/real.png a.png").code(), 0);
        let script = format!(
            "(trap '' XFSZ; ulimit -f 0; splash {command} a.png 2>&1; echo $?) | tail -n 1"
        );
        assert_eq!(sandbox.shell(&script).output().1, "3\n", "{command}");
        assert_eq!(fs::read(sandbox.path("a.png")).unwrap(), b"good");
        assert_eq!(sandbox.shell(&format!("splash {command} a.png")).code(), 0);
        let file = fs::metadata(sandbox.path("out/real.png")).unwrap();
        assert!(file.len() > 100 && file.permissions().mode() & 0o777 == 0o640);
        assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1, "a draft is left");
    }
}

fn play(sandbox: &Sandbox, status: &str) -> Process {
    let mut screen = sandbox.screen(&[]);
    sandbox.client().tell_and_end(&format!("begin\nstatus {status}\ncomplete\nwait-hidden\nexit"));
    assert_eq!(screen.code(), 0);
    screen
}

#[test]
fn a_recording_replaces_an_earlier_log_and_no_other_file() {
    let sandbox = Sandbox::headless();
    play(&sandbox, "First");
    play(&sandbox, "Second");
    assert!(sandbox.recording().contains("Second") && !sandbox.recording().contains("First"));
    assert_eq!(sandbox.recorded_events().len(), 3);

    sandbox.write("log.jsonl", "{\"save\": 1}");
    play(&sandbox, "Third").expect_stderr("cannot record to log.jsonl: it is not a log");
    assert_eq!(sandbox.recording(), "{\"save\": 1}");
}

#[test]
fn a_recording_that_is_in_use_is_left_to_its_screen() {
    let sandbox = Sandbox::headless();
    let _first = sandbox.splash(&["--socket=first.sock", "--record=log.jsonl", "--renderer=none"]);
    until("the first screen to record", || !sandbox.recording().is_empty());
    play(&sandbox, "Second").expect_stderr("another screen is recording there");
    assert!(!sandbox.recording().contains("Second"));
}

#[test]
fn a_restarted_screen_records_beside_its_predecessor() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut game = sandbox.game(&[]);
    game.call(&["begin", "status Before"]);
    until("the first recording", || sandbox.recording().contains("Before"));
    signal(game.child(), Signal::KILL);
    assert_eq!(game.ask("wait-hidden"), "NoScreen");
    game.call(&["begin", "status After"]);
    until("the second", || {
        fs::read_to_string(sandbox.path("log.2.jsonl")).is_ok_and(|log| log.contains("After"))
    });
    assert!(sandbox.recording().contains("Before"));
}
