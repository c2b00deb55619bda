//! C and C++, built by pkg-config and CMake against what a release archive has.

use std::{path::PathBuf, process::Command};

use protocol::{Abort, Event};

use super::story::tell;
use crate::{failures::fails_at_once, handoff::starts_with_no_gap, harness::*};

const STRICT: &str = "-Wall -Wextra -Wpedantic -Werror";

fn package() -> PathBuf {
    built("package")
}

/// Builds `file` against the shared library, and gives the command that runs it.
fn compile(sandbox: &Sandbox, compiler: &str, file: &str, libraries: &str) -> Command {
    let script =
        format!(r#"{compiler} {STRICT} "$0" -o program $(pkg-config --cflags --libs {libraries})"#);
    let mut build = sandbox.command("sh");
    build.args(["-c", &script]).arg(source(&format!("bindings/c/{file}")));
    sandbox.succeed(build.env("PKG_CONFIG_PATH", package().join("lib/pkgconfig")));
    let mut program = sandbox.command(sandbox.path("program"));
    program.env("LD_LIBRARY_PATH", package().join("lib")).env("SPLASH_BIN", splash_binary());
    program
}

/// A C program dies of SIGPIPE, so the killed screen also shows that none is raised.
#[test]
fn c_tells_the_story() {
    tell(|sandbox| compile(sandbox, "cc -std=c99", "tests/story.c", "splash"));
}

#[test]
fn cpp_tells_the_story() {
    tell(|sandbox| compile(sandbox, "c++ -std=c++11", "tests/story.cpp", "splash"));
}

#[test]
fn bad_handles_text_and_numbers_and_endings_under_other_threads_are_harmless() {
    let (sandbox, _observer) = Sandbox::with_display();
    let _screen = sandbox.screen(&["--stay"]);
    let mut misuse =
        compile(&sandbox, "cc -pthread -fsanitize=address", "tests/misuse.c", "splash");
    sandbox.succeed(
        misuse.env(loader::SOCKET_VARIABLE, sandbox.socket()).env("ASAN_OPTIONS", "detect_leaks=0"),
    );
    let cancelled = |event: &&Event| **event == Event::Aborted(Abort::Cancelled);
    until("all three endings", || sandbox.recording().matches("cancelled").count() == 3);
    assert_eq!(sandbox.recorded_events().iter().filter(cancelled).count(), 3);
    assert!(sandbox.recording().contains("bad \u{FFFD} byte"));
    assert!(!sandbox.recording().contains(r#""progress":0.75"#), "a stale handle reported");
}

#[test]
fn a_host_can_close_the_library() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let mut host = compile(&sandbox, "cc -Wl,--as-needed", "tests/unload.c", "splash");
    let mut host = sandbox.spawn(host.arg("libsplash_loader.so"));
    expect_motion(&mut observer);
    let screen = host.child();
    assert_eq!(host.finish(), 0);
    sandbox.expect_clean(&observer, &[screen]);
}

#[test]
fn the_sdl_example_hands_off_as_c_by_cmake_and_the_static_library() {
    let (sandbox, mut observer, _desktop) = Desktop::Openbox.start();
    let mut configure = sandbox.command("cmake");
    configure.arg(source("bindings/c/examples")).args(["-B", "build"]).env("CFLAGS", STRICT);
    sandbox.succeed(configure.env("CMAKE_PREFIX_PATH", package()));
    sandbox.succeed(sandbox.command("cmake").args(["--build", "build"]));
    starts_with_no_gap(&sandbox, &mut observer, &mut sandbox.command(sandbox.path("build/game")));
}

#[test]
fn the_sdl_example_hands_off_as_cpp_by_pkg_config_and_the_shared_library() {
    let (sandbox, mut observer, _desktop) = Desktop::Openbox.start();
    let mut game = compile(&sandbox, "c++ -x c++", "examples/game.c", "splash sdl2");
    starts_with_no_gap(&sandbox, &mut observer, &mut game);
}

fn process(sandbox: &Sandbox, what: &str) -> Command {
    let mut program = compile(sandbox, "cc -std=c11 -pthread", "tests/process.c", "splash");
    program.arg(what);
    program
}

#[test]
fn a_fail_in_the_first_millisecond_gets_its_page() {
    fails_at_once(|sandbox| process(sandbox, "fail"));
}

#[test]
fn a_forked_childs_handles_are_inert_and_it_can_start_or_join_a_screen() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut game = sandbox.spawn(&mut process(&sandbox, "fork"));
    assert_eq!(game.code(), 0);
    assert!(game.stderr().contains("the option `no_such`: there is no such option"));
    sandbox.expect_clean(&observer, &[]);
    assert!(
        sandbox.recording().contains(r#""name":"Harbour""#)
            && !sandbox.recording().contains("child")
    );
}

#[test]
fn a_game_that_daemonises_or_becomes_another_program_gets_no_page() {
    for what in ["daemon", "exec"] {
        let (sandbox, observer) = Sandbox::with_display();
        let game = sandbox.spawn(&mut process(&sandbox, what));
        game.expect_stderr("Aborted(");
        assert!(game.stderr().contains("Aborted(Cancelled)"), "{what}");
        sandbox.expect_clean(&observer, &[]);
    }
}
