//! Tasks through `loader`, learned timing on disk, and `splash profile`.

use std::{fs, path::PathBuf};

use rustix::process::Signal;

use crate::{harness::*, inspection::json_status};

fn percent(sandbox: &Sandbox) -> u32 {
    (json_status(sandbox)["progress"].as_f64().unwrap_or(0.0) / 0.99 * 100.0).round() as u32
}

#[test]
fn tasks_of_a_game_and_a_helper_make_the_bar_and_name_the_failure() {
    let sandbox = Sandbox::headless();
    let (mut screen, mut game, mut helper) =
        (sandbox.screen(&[]), sandbox.client(), sandbox.client());
    helper.call(&["join", "plan Mods"]);
    assert_eq!(helper.ask("flush"), "true");
    game.call(&["begin", "plan Level", "plan Sounds", "plan Textures"]);
    for (command, expected) in [("read", 25), ("iterate", 50)] {
        game.call(&[command]);
        assert_eq!(game.ask("flush"), "true");
        assert_eq!(percent(&sandbox), expected);
    }
    signal(helper.pid(), Signal::KILL);
    until("a dead helper's tasks to count as finished", || percent(&sandbox) == 75);
    game.call(&["subtask Terrain"]);
    game.tell("panic as the test asked");
    assert_eq!(screen.code(), 3);
    assert!(
        screen.stderr().contains("as the test asked (last step: Level / Terrain)"),
        "{}",
        screen.stderr()
    );
    assert!(sandbox.recording().contains(r#""done":1000,"total":null,"bytes":true"#));
    assert!(sandbox.recording().contains(r#""done":7,"total":7,"bytes":false"#));
}

#[test]
fn a_hundred_thousand_short_tasks_all_count_and_stop_no_frame() {
    let (sandbox, mut observer) = Sandbox::with_display();
    let (_screen, mut game) = (sandbox.screen(&[]), sandbox.client());
    game.call(&["begin"]);
    game.tell("swarm 100000");
    expect_motion(&mut observer);
    assert_eq!((game.line(), game.ask("flush")), ("ok".into(), "true".into()));
    let weight = || -> f64 {
        let lines = sandbox
            .recording()
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect::<Vec<serde_json::Value>>();
        let tasks = lines.iter().map(|line| &line["message"]["task"]);
        tasks
            .filter(|task| task["state"] == "finished")
            .filter_map(|task| task["weight"].as_f64())
            .sum()
    };
    until("every one to be counted", || weight() == 100_000.0);
    assert!(sandbox.recording().lines().count() < 50_000);
}

pub fn timing_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    let folders = fs::read_dir(sandbox.path(".cache/splash")).into_iter().flatten();
    folders
        .flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap())
        .map(|file| file.unwrap().path())
        .collect()
}

/// One run of about a second that reports nothing. Says whether its bar moved all the same.
fn run(sandbox: &Sandbox, options: &[&str], ending: &str) -> bool {
    let mut screen = sandbox.screen(&[&["--app-id=../a game"], options].concat());
    let mut game = sandbox.client();
    game.call(&["begin-holding completion x"]);
    assert_eq!(game.ask("try-hidden"), "TimedOut");
    let moved = percent(sandbox) > 0;
    game.tell(&format!("{ending}\nrelease completion x"));
    screen.code();
    moved
}

#[test]
fn timing_is_learned_from_runs_that_end_well_and_a_bad_file_costs_only_the_prediction() {
    let (sandbox, _observer) = Sandbox::with_display();
    assert!(!run(&sandbox, &[], "cancel") && !run(&sandbox, &["--renderer=none"], "complete"));
    assert!(timing_files(&sandbox).is_empty());
    assert!(!run(&sandbox, &[], "complete"));
    assert!(run(&sandbox, &[], "complete"));
    assert!(!run(&sandbox, &["--app-id=another"], "cancel"));

    let [file] = &timing_files(&sandbox)[..] else { panic!("one file and no draft") };
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(r#""splash_timing": 2"#) && text.matches("total").count() == 2, "{text}");
    for damaged in [
        &text[..20],
        &text.replace(r#""splash_timing": 2"#, r#""splash_timing": 9"#),
        r#"{"splash_timing":1,"runs":1,"total":-4,"milestones":{}}"#,
    ] {
        fs::write(file, damaged).unwrap();
        assert!(!run(&sandbox, &[], "complete"));
    }
    assert!(run(&sandbox, &[], "cancel"), "the next good run mends it");

    fs::remove_dir_all(sandbox.path(".cache")).unwrap();
    sandbox.write(".cache", "not a folder");
    assert!(!run(&sandbox, &[], "complete"));
    assert_eq!(sandbox.recorded_events().len(), 3);
}

#[test]
fn two_instances_at_once_leave_one_whole_file() {
    let (sandbox, _observer) = Sandbox::with_display();
    let mut games = [(); 4].map(|()| sandbox.game(&["--record=/dev/null"]));
    for round in 0..3 {
        games.iter_mut().for_each(|game| game.tell("level ok"));
        assert!(games.iter().all(|game| game.line() == "Reached"), "round {round}");
    }
    let screens = games.each_ref().map(Process::child);
    games.iter_mut().for_each(|game| assert_eq!(game.finish(), 0));
    until("the screens to end", || !screens.iter().any(|screen| is_alive(*screen)));
    let files = timing_files(&sandbox);
    assert_eq!(files.len(), 2, "one for the start, and one for later loads: {files:?}");
    assert!(
        files
            .iter()
            .all(|file| serde_json::from_slice::<serde_json::Value>(&fs::read(file).unwrap())
                .is_ok())
    );
}

const LOG: &str = r#"{"splash_log":1}
{"at":0.0,"client":1,"message":{"begin":{"holds":[{"gate":"completion","owner":"shaders"}]}}}
{"at":0.0,"client":1,"message":{"task":{"id":1,"name":"Level","state":"planned"}}}
{"at":9.0,"said":1.0,"client":1,"message":{"task":{"id":1}}}
{"at":9.0,"said":2.0,"client":1,"message":{"task":{"id":2,"name":"Terrain \"A\"","parent":1}}}
{"at":9.0,"said":8.0,"client":1,"message":{"task":{"id":2,"state":"finished","done":12}}}
{"at":9.0,"said":8.5,"client":1,"message":{"release":{"gate":"completion","owner":"shaders"}}}
{"at":10.0,"disconnect":1}
"#;

#[test]
fn profile_gives_tasks_holds_and_silences_by_the_clients_clock() {
    let sandbox = Sandbox::headless();
    sandbox.write("a.jsonl", LOG);
    let expected = "The recording lasts 10.000 s.

      time share       from  Tasks
   9.000 s   90%    1.000 s  Level, unfinished
   6.000 s   60%    2.000 s  Level / Terrain \"A\", 12 items

      time share       from  Holds
   8.500 s   85%    0.000 s  shaders (completion gate)

      time share       from  Longest silences
   6.000 s   60%    2.000 s  after work on Level / Terrain \"A\"
";
    let (code, text) = sandbox.splash(&["profile", "a.jsonl", "--trace=trace.json"]).output();
    assert!(code == 0 && text.starts_with(expected), "{text}");

    let trace: serde_json::Value =
        serde_json::from_slice(&fs::read(sandbox.path("trace.json")).unwrap()).unwrap();
    let [_, level, terrain, ..] = &trace["traceEvents"].as_array().unwrap()[..] else {
        panic!("{trace}")
    };
    assert_eq!(
        [&terrain["ph"], &terrain["ts"], &terrain["dur"]].map(ToString::to_string),
        ["\"X\"", "2000000", "6000000"]
    );
    assert_ne!(level["tid"], terrain["tid"]);
    assert_eq!(sandbox.splash(&["profile", "a.jsonl", "--trace=a.jsonl"]).code(), 2);
}

#[test]
fn a_recording_has_when_things_were_said_even_if_they_arrived_together() {
    let sandbox = Sandbox::headless();
    let (mut screen, mut game) = (sandbox.screen(&[]), sandbox.client());
    game.call(&["begin"]);
    assert_eq!(game.ask("flush"), "true");
    signal(screen.pid(), Signal::STOP);
    game.call(&["hold hide music"]);
    assert_eq!(game.ask("try-hidden"), "TimedOut");
    game.call(&["release hide music", "complete"]);
    signal(screen.pid(), Signal::CONT);
    assert_eq!(screen.code(), 0);
    let (_, text) = sandbox.splash(&["profile", "log.jsonl"]).output();
    let held: f32 = text
        .lines()
        .find(|line| line.contains("music (hide"))
        .unwrap()
        .split_whitespace()
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(held >= 0.4, "{text}");
}
