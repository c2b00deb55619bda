//! C#, on Mono as in Unity; or on .NET, if `SPLASH_TEST_DOTNET` names its executable.

use std::{env, process::Command};

use protocol::{Abort, Event};

use super::story::tell;
use crate::{failures::fails_at_once, harness::*};

fn on_mono(sandbox: &Sandbox, what: &str) -> Command {
    let mut command = sandbox.command("mono");
    // The binary is beside it, and is found there.
    command.arg(built("mono/Tests.exe")).arg(what).env("LD_LIBRARY_PATH", built("package/lib"));
    command
}

/// `bindings/csharp/Tests/Program.cs`.
fn program(sandbox: &Sandbox, what: &str) -> Command {
    let Some(dotnet) = env::var_os("SPLASH_TEST_DOTNET") else { return on_mono(sandbox, what) };
    let mut command = sandbox.command(dotnet);
    command.arg(built("dotnet/Tests.dll")).arg(what);
    command.env("LD_LIBRARY_PATH", built("package/lib")).env("SPLASH_BIN", splash_binary());
    command
}

#[test]
fn it_tells_the_story() {
    tell(|sandbox| program(sandbox, "story"));
}

#[test]
fn holds_go_by_owner_and_with_it_and_events_come_by_polling() {
    let (sandbox, observer) = Sandbox::with_display();
    sandbox.succeed(&mut program(&sandbox, "owners"));
    sandbox.expect_clean(&observer, &[]);
}

#[test]
fn a_transition_completes_or_fails_as_its_load_does() {
    let (sandbox, _observer) = Sandbox::with_display();
    sandbox.write("harbour.pak", "");
    sandbox.succeed(&mut program(&sandbox, "level"));
    let failed = Event::Aborted(Abort::Failed);
    let events = [Event::Shown, Event::LoadingCompleted, Event::Hidden, Event::Shown, failed];
    assert_eq!(sandbox.recorded_events(), events);
    assert!(sandbox.recording().contains(r#""fail":"Could not find file"#));
}

#[test]
fn a_fail_in_the_first_millisecond_gets_its_page() {
    fails_at_once(|sandbox| program(sandbox, "fail"));
}

#[test]
fn an_editors_reload_leaves_no_screen_behind() {
    let (sandbox, observer) = Sandbox::with_display();
    let mut editor = sandbox.spawn(&mut on_mono(&sandbox, "reload"));
    assert_eq!(editor.line(), "Reached");
    let screen = editor.child();
    editor.tell("");
    sandbox.expect_clean(&observer, &[screen]);
    assert!(is_alive(editor.pid()));
}
