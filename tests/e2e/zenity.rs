//! `splash progress`, held to the real `zenity --progress`.

use std::{thread, time::Duration};

use bench::Observer;

use crate::harness::*;

#[derive(Clone, Copy, Debug)]
enum Then {
    /// The input stays open.
    Wait,
    End,
    /// The input ends, the dialog stays, and the player presses this key.
    EndAndPress(&'static str),
    /// The input stays open, the dialog stays, and the player presses this key.
    Press(&'static str),
}

fn stays_open(process: &Process, observer: &Observer, sandbox: &Sandbox) {
    let window = expect_window(observer, "Test");
    thread::sleep(Duration::from_secs(2));
    assert!(is_alive(process.pid()), "it closed");
    assert_eq!(sandbox.shell(&format!("xdotool windowfocus {window}")).code(), 0);
}

/// The exit code, and whether the parent was hung up on.
fn play(program: &str, flags: &str, input: &str, then: Then) -> (i32, bool) {
    let (sandbox, observer) = Sandbox::with_display();
    let script =
        format!("trap 'echo hung up' HUP; NO_AT_BRIDGE=1 {program} --title Test {flags}; exit $?");
    let mut dialog = sandbox.shell(&script);
    dialog.tell(input);
    if matches!(then, Then::End | Then::EndAndPress(_)) {
        dialog.end_input();
    }
    if let Then::Press(key) | Then::EndAndPress(key) = then {
        stays_open(&dialog, &observer, &sandbox);
        until("the key to close it", || {
            sandbox.shell(&format!("xdotool key {key} sleep 0.3")).code() == 0
                && !is_alive(dialog.pid())
        });
    }
    let code = dialog.code();
    sandbox.expect_clean(&observer, &[]);
    (code, dialog.output().1.contains("hung up"))
}

#[test]
fn flags_and_lines_lead_to_the_same_exit_codes() {
    let cases = [
        ("--auto-close --modal --icon-name=x", "50", Then::End, 0),
        (
            "--auto-close --text Hello --width 500 --height 200 --time-remaining --no-cancel",
            "# Almost\n100",
            Then::Wait,
            0,
        ),
        ("--auto-close --pulsate", "pulsate:false\n150", Then::Wait, 0),
        ("--auto-close", "99.5", Then::Press("Escape"), 1),
        ("--auto-close --percentage 100", "# Not yet", Then::Press("Escape"), 1),
        ("", "50", Then::EndAndPress("Return"), 0),
        ("", "100", Then::Press("Return"), 0),
        ("--timeout 1", "50", Then::Wait, 5),
        (
            "--auto-close --pulsate",
            "   100K ........ 12%\n\t100\n+100\n.100\n99.999999",
            Then::Press("Escape"),
            1,
        ),
        (
            "--auto-close --extra-button A --extra-button=B --timeout=-1 --no-markup stray",
            "5\r100K",
            Then::Wait,
            0,
        ),
        (
            "--auto-close --display=$DISPLAY --percentage=150 --name=x --ok-label=-",
            "0100",
            Then::Wait,
            0,
        ),
        ("--auto-close --timeout=soon", "", Then::Wait, 255),
        ("--no-such-flag", "", Then::Wait, 255),
    ];
    thread::scope(|scope| {
        for (flags, input, then, code) in cases {
            scope.spawn(move || {
                let both = ["zenity --progress", "splash progress"]
                    .map(|program| play(program, flags, input, then));
                assert_eq!(both, [(code, false); 2], "{flags}, {input}, {then:?}");
            });
        }
    });
}

#[test]
fn cancelling_hangs_up_on_the_parent_with_auto_kill() {
    assert_eq!(play("zenity --progress", "--auto-kill", "50", Then::Press("space")), (1, true));
    assert_eq!(play("splash progress", "--auto-kill", "50", Then::Press("Escape")), (1, true));
}

#[test]
fn with_no_cancel_closing_the_window_breaks_no_script() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut dialog = sandbox.splash(&["progress", "--no-cancel", "--auto-kill"]);
    close_window(&observer);
    sandbox.expect_no_window(&observer);
    dialog.tell("50");
    assert_eq!(dialog.finish(), 0);
}

#[test]
fn lines_reach_the_screen_and_the_bar_can_go_back_or_sweep_again() {
    let sandbox = Sandbox::headless();
    let mut dialog = sandbox.splash(&[
        "progress",
        "--text=<b>First</b>",
        "--percentage=10",
        "--record=log.jsonl",
    ]);
    let recorded = |text: &str, count| {
        until(text, || {
            sandbox.path("log.jsonl").exists() && sandbox.recording().matches(text).count() == count
        })
    };
    recorded(r#"{"status":"First"}"#, 1);
    recorded(r#"{"progress":0.1}"#, 1);
    for (line, text, count) in [
        ("42,5%\r", r#"{"progress":0.425}"#, 1),
        ("# Maps", r#"{"status":"Maps"}"#, 1),
        ("20", "superseded", 1),
        ("pulsate:true", "superseded", 2),
    ] {
        dialog.tell(line);
        recorded(text, count);
    }
    assert_eq!(dialog.finish(), 0, "with no window there is no key to wait for");
}

#[test]
fn a_dialog_that_its_script_kills_just_goes() {
    let (sandbox, observer) = Sandbox::with_display();
    let dialog = sandbox.splash(&["progress", "--pulsate"]);
    dialog.expect_stderr("Shown");
    let tree = bench::processes::tree(dialog.pid());
    signal(dialog.pid(), rustix::process::Signal::TERM);
    sandbox.expect_clean(&observer, &tree);
    dialog.expect_stderr("no failure page");
}

#[test]
fn the_display_and_no_markup_are_obeyed() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut dialog = sandbox.shell("env -u DISPLAY splash progress --display $DISPLAY --no-markup --title Test --record log.jsonl");
    dialog.tell("# <b>&amp;");
    expect_window(&observer, "Test");
    until("the text", || sandbox.recording().contains("<b>&amp;"));
}

#[test]
fn a_link_or_copy_named_zenity_shows_progress_and_passes_other_dialogs_on() {
    let sandbox = Sandbox::headless();
    sandbox.write("real/zenity", "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 7");
    let setup = "chmod +x real/zenity; mkdir link copy; ln -s $PWD/bin/splash link/zenity; cp bin/splash copy/zenity";
    assert_eq!(sandbox.shell(setup).code(), 0);
    for name in ["link", "copy"] {
        let script = format!(
            "echo 42 | {name}/zenity --auto-close --progress --record {name}.jsonl && grep -q 0.42 {name}.jsonl"
        );
        assert_eq!(sandbox.shell(&script).code(), 0, "{name}");
    }
    let ask = |path: &str| sandbox.shell(&format!("PATH={path}; zenity --question --text 'a b'"));
    assert_eq!(ask("link:copy:link:real:copy").output(), (7, "[--question][--text][a b]\n".into()));
    let mut alone = ask("link:copy");
    assert!(alone.code() == 255 && alone.stderr().contains("no other on the PATH"));
}
