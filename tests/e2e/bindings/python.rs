//! Python, with the wheel installed.

use std::{fs, process::Command};

use protocol::{Abort, Event};
use rustix::process::Signal;

use super::story::tell;
use crate::{failures::fails_at_once, handoff::starts_with_no_gap, harness::*};

fn python(sandbox: &Sandbox) -> Command {
    let mut command = sandbox.command(build_folder().with_file_name("tools/python/bin/python"));
    command.env("PYGAME_HIDE_SUPPORT_PROMPT", "1");
    command
}

fn script(sandbox: &Sandbox, file: &str) -> Command {
    let mut command = python(sandbox);
    command.arg(source(&format!("bindings/python/{file}")));
    command
}

#[test]
fn it_tells_the_story() {
    tell(|sandbox| script(sandbox, "tests/story.py"));
}

#[test]
fn the_pygame_example_hands_off() {
    let (sandbox, mut observer, _desktop) = Desktop::Openbox.start();
    starts_with_no_gap(&sandbox, &mut observer, &mut script(&sandbox, "examples/game.py"));
}

#[test]
fn two_lines_give_a_screen() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut screen = sandbox.screen(&[]);
    let mut program = script(&sandbox, "examples/two_lines.py");
    sandbox.succeed(program.env(loader::SOCKET_VARIABLE, sandbox.socket()));
    assert_eq!(screen.code(), 0);
    assert!(sandbox.recording().contains(r#""state":"finished","done":2,"total":2"#));
}

#[test]
fn an_exception_fails_the_transition_and_an_exit_or_ctrl_c_cancels_it() {
    let cases = [
        ("1 / 0", Abort::Failed, "ZeroDivisionError: division by zero"),
        ("with loading, loading.task('Maps'): {}['key']", Abort::Failed, "KeyError: 'key'"),
        ("with loading.hold('completion', 'x'): loading.complete(); 1 / 0", Abort::Failed, "Zero"),
        ("with loading: raise SystemExit(2)", Abort::Failed, "SystemExit: 2"),
        (
            "def stream():\n with loading.hold('hide', 'x'): yield\nnext(stream()); loading.fail('later')",
            Abort::Failed,
            "later",
        ),
        ("loading.hold('never', 'x')", Abort::Failed, "is not show, completion or hide"),
        ("splash.start(titel='x')", Abort::Failed, "there is no option titel"),
        ("loading.status('a\\udcffb'); raise SystemExit", Abort::Cancelled, ""),
        ("print(flush=True); loading.wait_hidden()", Abort::Cancelled, ""),
    ];
    for (code, why, said) in cases {
        let sandbox = Sandbox::headless();
        let mut screen = sandbox.screen(&[]);
        let code = format!("import splash\nloading = splash.begin()\nloading.wait_shown()\n{code}");
        let mut command = python(&sandbox);
        let program = sandbox
            .spawn(command.args(["-c", &code]).env(loader::SOCKET_VARIABLE, sandbox.socket()));
        if code.contains("print") {
            program.line();
            signal(program.pid(), Signal::INT);
        }
        screen.code();
        assert_eq!(sandbox.recorded_events().last(), Some(&Event::Aborted(why)), "{code}");
        assert!(screen.stderr().contains(said), "{code}");
    }
}

#[test]
fn a_fail_or_an_exception_in_the_first_millisecond_gets_its_page() {
    for ending in
        [".fail('data missing'); import os; os._exit(1)", "; raise OSError('data missing')"]
    {
        fails_at_once(|sandbox| {
            let mut command = python(sandbox);
            command.arg("-c").arg(format!(
                "import splash; splash.begin(on_lost='explain', no_learning=True){ending}"
            ));
            command
        });
    }
}

#[test]
fn its_types_are_those_of_the_extension() {
    let sandbox = Sandbox::headless();
    sandbox.succeed(python(&sandbox).args(["-m", "mypy.stubtest", "splash._loader"]));
}

#[test]
fn in_a_clean_environment_the_wheel_runs_the_demo() {
    let (sandbox, _observer) = Sandbox::with_display();
    let wheel = fs::read_dir(built("wheel")).unwrap().next().unwrap().unwrap().path();
    sandbox.succeed(python(&sandbox).args(["-m", "venv", "--without-pip", "clean"]));
    let install = ["-m", "pip", "--python", "clean/bin/python", "install", "--no-index"];
    sandbox.succeed(python(&sandbox).args(install).arg(wheel));
    sandbox.write("assets/a.bin", [1; 1000]);
    let demo =
        sandbox.succeed(sandbox.command(sandbox.path("clean/bin/splash")).args(["demo", "assets"]));
    assert!(demo.starts_with("Loaded 1 file"), "{demo}");
}
