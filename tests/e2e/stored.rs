//! What users stored with a released version still opens whole. `tests/stored` has a folder for each.

use std::{fs, path::PathBuf};

use crate::{harness::*, inspection::json_status, learning::expect_private, tasks::timing_files};

fn stored(name: &str) -> PathBuf {
    source("tests/stored/0433e35").join(name)
}

fn copy(sandbox: &Sandbox, name: &str, to: &str) {
    sandbox.succeed(
        sandbox
            .command("sh")
            .args(["-c", r#"mkdir -p "$1" && cp -r "$0"/. "$1""#])
            .arg(stored(name))
            .arg(to),
    );
}

#[test]
fn a_theme_draws_the_picture_that_it_drew() {
    let sandbox = Sandbox::headless();
    let options = ["render", "--size=480x270", "--status=Textures", "--output=now.png", "--theme"];
    sandbox.succeed(sandbox.command(splash_binary()).args(options).arg(stored("game/theme")));
    let [then, now] = [stored("theme.png"), sandbox.path("now.png")]
        .map(|path| image::open(path).unwrap().into_rgb8());
    assert!(
        then.len() == now.len()
            && then.iter().zip(now.iter()).all(|(then, now)| then.abs_diff(*now) <= 4)
    );
}

#[test]
fn a_launchers_file_runs_its_game_with_its_settings() {
    let (sandbox, observer) = Sandbox::with_display();
    copy(&sandbox, "game", "game");
    assert_eq!(sandbox.shell("cp bin/splash game/Starfall").code(), 0);
    let mut launcher = sandbox.spawn(&mut sandbox.command(sandbox.path("game/Starfall")));
    assert_eq!(launcher.line(), sandbox.path("game/theme").display().to_string());
    assert_eq!(geometry(&observer, expect_window(&observer, "Starfall"))[2..], [480, 270]);
    launcher.expect_stderr("Shown");
    assert!(launcher.finish() == 0 && !launcher.stderr().contains(".toml"));
}

#[test]
fn a_log_replays_to_its_own_events() {
    let sandbox = Sandbox::headless();
    fs::copy(stored("log.jsonl"), sandbox.path("log.jsonl")).unwrap();
    assert_eq!(sandbox.recorded_events().len(), sandbox.recording().matches(r#""event""#).count());
    assert!(sandbox.splash(&["profile", "log.jsonl"]).output().1.contains("Maps"));
}

#[test]
fn learned_timing_moves_the_bar_and_loses_its_old_names() {
    let (sandbox, _observer) = Sandbox::with_display();
    copy(&sandbox, "timings", ".cache/splash");
    let (_screen, mut game) = (sandbox.screen(&["--app-id=starfall", "--stay"]), sandbox.client());
    until("the learned bar", || json_status(&sandbox)["progress"].as_f64() > Some(0.1));
    assert_eq!(timing_files(&sandbox).len(), 3);
    expect_private(&sandbox);

    // That load called `progress`, so its bar waits for a report.
    game.call(&["begin", "cancel", "begin-holding completion x"]);
    assert_eq!(game.ask("wait-shown"), "Reached");
    assert!(json_status(&sandbox)["progress"].is_null());
    game.call(&["release completion x", "complete"]);
    let has_both_runs = |file: &PathBuf| {
        fs::read_to_string(file)
            .is_ok_and(|text| text.contains("0.349") && text.matches("total").count() == 2)
    };
    until("the old run to be kept beside the new", || {
        timing_files(&sandbox).iter().any(has_both_runs)
    });
}

#[test]
fn a_commands_learned_timing_goes_to_its_new_id() {
    let (sandbox, _observer) = Sandbox::with_display();
    copy(&sandbox, "timings", ".cache/splash");
    let command = ["env", "KEY=secret", "sh", "-c", "sleep 1; splash send complete; sleep 1"];
    let run = sandbox.splash(&[&["run", "--title=Starfall", "--"][..], &command].concat());
    let has_both_runs = |file: &PathBuf| {
        fs::read_to_string(file)
            .is_ok_and(|text| text.contains("1.007") && text.matches("total").count() == 2)
    };
    run.expect_stderr("LoadingCompleted");
    until("the old run to be kept beside the new", || {
        timing_files(&sandbox).iter().any(has_both_runs)
    });
    expect_private(&sandbox);
}
