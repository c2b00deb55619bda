//! Whose timing is learned, and how it is kept.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use crate::{harness::*, tasks::timing_files};

/// Runs a program with `argument` to its end, and gives the screen's own arguments.
fn launch(sandbox: &Sandbox, before: &str, argument: &str) -> String {
    let script = format!(
        "exec env {before} -- env KEY={argument} sh -c 'read go; splash send complete; read go'"
    );
    let mut run = sandbox.shell(&script);
    let arguments = |pid| {
        String::from_utf8_lossy(&fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default())
            .into_owned()
    };
    let (screen, arguments) = eventually("the screen", || {
        bench::processes::tree(run.pid())
            .into_iter()
            .map(|pid| (pid, arguments(pid)))
            .find(|(_, arguments)| arguments.contains("--game="))
    });
    run.expect_stderr("Shown");
    run.tell("");
    run.expect_stderr("LoadingCompleted");
    until("the window to go", || sandbox.recording().contains("hidden"));
    run.finish();
    until("the screen to end", || !is_alive(screen));
    arguments
}

const RUN: &str = "splash run --record=log.jsonl";

fn folders(sandbox: &Sandbox) -> Vec<PathBuf> {
    fs::read_dir(sandbox.path(".cache/splash"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[track_caller]
pub fn expect_private(sandbox: &Sandbox) {
    for folder in folders(sandbox).into_iter().chain([sandbox.path(".cache/splash")]) {
        assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o077, 0, "{folder:?}");
    }
    for path in folders(sandbox).into_iter().chain(timing_files(sandbox)) {
        assert!(
            path.file_stem().unwrap().to_str().unwrap().chars().all(|c| c.is_ascii_hexdigit()),
            "{path:?}"
        );
    }
}

#[test]
fn a_secret_in_the_command_reaches_neither_the_cache_nor_the_screens_arguments() {
    let (sandbox, _observer) = Sandbox::with_display();
    assert!(!launch(&sandbox, RUN, "secret").contains("secret"));
    assert_eq!(timing_files(&sandbox).len(), 1);
    expect_private(&sandbox);
}

#[test]
fn steams_app_id_or_the_title_identifies_a_program_whatever_its_arguments() {
    for before in [format!("SteamAppId=480 {RUN}"), format!("{RUN} --title=Starfall")] {
        let (sandbox, _observer) = Sandbox::with_display();
        for token in ["first", "second"] {
            launch(&sandbox, &before, token);
        }
        let [file] = &timing_files(&sandbox)[..] else { panic!("one history for {before}") };
        assert_eq!(fs::read_to_string(file).unwrap().matches("total").count(), 2);
    }
}

#[test]
fn only_the_latest_200_programs_are_kept() {
    let (sandbox, _observer) = Sandbox::with_display();
    (0..250).for_each(|number| {
        sandbox.write(
            &format!(".cache/splash/game_{number}-{number:012x}/start-82f10d2fd204.json"),
            "{}",
        )
    });
    launch(&sandbox, RUN, "");
    assert_eq!(folders(&sandbox).len(), 200);
    assert!(
        timing_files(&sandbox)
            .iter()
            .any(|file| fs::read_to_string(file).unwrap().contains("total"))
    );
    expect_private(&sandbox);
}

#[test]
fn no_learning_neither_reads_nor_writes() {
    let (sandbox, _observer) = Sandbox::with_display();
    let without = format!("{RUN} --app-id=a --no-learning");
    launch(&sandbox, &without, "");
    assert!(!sandbox.path(".cache/splash").exists());
    launch(&sandbox, &format!("{RUN} --app-id=a"), "");
    let (_screen, mut game) = (sandbox.screen(&["--app-id=a", "--no-learning"]), sandbox.client());
    game.call(&["begin"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    assert!(crate::inspection::json_status(&sandbox)["progress"].is_null());
}
