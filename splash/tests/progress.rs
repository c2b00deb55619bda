//! The bar from tasks, and from learned timing, on a virtual clock.

use std::time::Duration;

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{
    Begin, ClientId, Message, TaskReport, TaskState, Timing, limits,
    log::{Frames, Input},
};
use splash_screen::transition::{Bar, LoadHistory, Transitions};

struct Load(Transitions);

impl Load {
    fn new(memory: Option<LoadHistory>) -> Self {
        let mut load = Self(Transitions::new(Timing::default()));
        load.0.handle(Duration::ZERO, Input::Frames(Frames::None));
        load.say(0.0, Message::Begin(Begin::default()));
        load.0.set_history(memory.unwrap_or_default());
        load
    }

    fn say(&mut self, at: f64, message: Message) {
        self.0.handle(
            Duration::from_secs_f64(at),
            Input::Message { client: ClientId(1), transition: None, message },
        );
    }

    /// Gives the bar after it, in thousandths of what tasks can fill.
    fn report(&mut self, report: TaskReport) -> u32 {
        self.say(0.0, Message::Task(report));
        (self.0.view().progress.unwrap_or(0.0) / 0.99 * 1000.0).round() as u32
    }
}

fn new(id: u64, state: TaskState) -> TaskReport {
    TaskReport { id, name: Some(format!("task {id}")), state, ..TaskReport::default() }
}

fn finished(id: u64) -> TaskReport {
    TaskReport { id, state: TaskState::Finished, ..TaskReport::default() }
}

#[test]
fn weights_nesting_and_counts_make_one_bar_and_one_step() {
    let mut load = Load::new(None);
    load.report(TaskReport { weight: 3.0, ..new(1, TaskState::Running) });
    load.report(new(2, TaskState::Planned));
    load.report(TaskReport { parent: Some(1), ..new(3, TaskState::Planned) });
    let counting =
        TaskReport { parent: Some(1), done: 5, total: Some(10), ..new(4, TaskState::Running) };
    assert_eq!(load.report(counting), 188);
    assert_eq!(
        (load.0.task(), load.0.view().step.count),
        ("task 1 / task 4".into(), Some((5, Some(10))))
    );
    assert_eq!((load.report(finished(4)), &*load.0.view().status), (375, "task 1"));
    assert_eq!(load.report(TaskReport { weight: 3.0, ..finished(1) }), 750);
    assert_eq!(load.report(finished(2)), 1000);
    assert!(load.0.view().progress < Some(1.0));
}

#[test]
fn a_task_that_is_found_late_shares_what_is_left() {
    let mut load = Load::new(None);
    for report in [new(1, TaskState::Planned), new(2, TaskState::Planned)] {
        load.report(report);
    }
    let bars = [finished(1), new(3, TaskState::Planned), finished(2), finished(3)]
        .map(|report| load.report(report));
    assert_eq!(bars, [500, 500, 750, 1000]);
}

#[test]
fn tasks_past_the_limit_are_counted_but_not_listed() {
    let (mut load, most) = (Load::new(None), limits::TASKS as u64);
    (1..=2 * most).for_each(|id| _ = load.report(new(id, TaskState::Running)));
    assert_eq!(load.0.task(), format!("task {most}"));
    assert_eq!((most + 1..=2 * most).map(|id| load.report(finished(id))).last(), Some(500));
}

/// When each of ten tasks ends, in seconds; `workers` of them run at once.
fn schedule(lengths: &[f64], workers: usize) -> Vec<(f64, u64)> {
    let mut free = vec![0.0; workers];
    let run = |(id, length): (u64, &f64)| {
        free.sort_by(f64::total_cmp);
        free[0] += length;
        (free[0], id)
    };
    let mut ends: Vec<_> = (1..).zip(lengths).map(run).collect();
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    ends
}

/// Plays one run of tasks that all weigh the same and count nothing. Gives what it teaches, and how
/// many points its eased bar, and one that counts tasks, were from the share of the time on average.
fn play(ends: &[(f64, u64)], memory: Option<LoadHistory>) -> (Option<LoadHistory>, [f64; 2]) {
    const FRAMES: u32 = 400;
    let (mut load, total) = (Load::new(memory), ends[ends.len() - 1].0);
    (1..=ends.len() as u64).for_each(|id| _ = load.report(new(id, TaskState::Planned)));
    let (mut bar, mut done, mut errors) = (Bar::default(), 0, [0.0; 2]);
    for share in (1..=FRAMES).map(|frame| f64::from(frame) / f64::from(FRAMES)) {
        while let Some((at, id)) = ends.get(done).filter(|(at, _)| *at <= share * total) {
            load.say(*at, Message::Task(finished(*id)));
            done += 1;
        }
        let [now, step] = [share * total, total / f64::from(FRAMES)].map(Duration::from_secs_f64);
        let shown = f64::from(bar.step(load.0.view().progress_at(now), step).unwrap_or(0.0));
        assert!(shown < 1.0, "the bar is full before `complete`");
        for (error, shown) in errors.iter_mut().zip([shown, done as f64 / ends.len() as f64]) {
            *error += 100.0 * (shown - share).abs() / f64::from(FRAMES);
        }
    }
    load.say(total, Message::Complete);
    (load.0.updated_history(), errors)
}

/// The mean errors on the second run of 200 loads, in each of which one task of ten takes 70% of the
/// time, and every task varies by 20% from run to run.
fn second_runs(seed: u64, workers: usize) -> [f64; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut errors = [0.0; 2];
    for _ in 0..200 {
        let mut usual: Vec<_> = (0..9).map(|_| 0.2 + random.f64()).collect();
        usual.insert(random.usize(0..10), usual.iter().sum::<f64>() * 7.0 / 3.0);
        let scale = 0.2 + 3.0 * random.f64();
        let mut run = || {
            schedule(
                &usual
                    .iter()
                    .map(|length| scale * length * (0.8 + 0.4 * random.f64()))
                    .collect::<Vec<_>>(),
                workers,
            )
        };
        let (memory, _) = play(&run(), None);
        let (_, second) = play(&run(), memory);
        errors = [0, 1].map(|bar| errors[bar] + second[bar] / 200.0);
    }
    println!(
        "{workers} at once: {:.1} points off, against {:.1} by counting",
        errors[0], errors[1]
    );
    errors
}

#[test]
fn from_the_second_run_the_bar_follows_the_time_whatever_the_weights() {
    // Three at once leave the long task nearly all of the time, and nothing tells how long it will be.
    for (seed, workers, most) in [(1, 1, 5.0), (2, 1, 5.0), (3, 3, 6.5)] {
        let [learned, counting] = second_runs(seed, workers);
        assert!(learned < most && 3.0 * learned < counting, "{learned:.1} against {counting:.1}");
    }
}

#[test]
fn it_follows_a_run_that_is_much_faster_or_slower() {
    // Ten tasks of a second each, so that there is something to tell the pace by.
    let (memory, _) = play(&schedule(&[1.0; 10], 1), None);
    for (pace, by_the_clock_alone) in [(0.5, 25.0), (2.0, 25.0), (100.0, 49.0)] {
        let (_, [error, _]) = play(&schedule(&[pace; 10], 1), memory.clone());
        println!("{pace} times as slow: {error:.1} points off");
        assert!(error < by_the_clock_alone / 4.0, "{error:.1} at {pace}");
    }
}

#[test]
fn a_memory_stays_small_and_an_abort_teaches_nothing() {
    let (memory, _) = play(&schedule(&[0.001; 20_000], 1), None);
    assert!((50..=101).contains(&memory.unwrap().typical().unwrap().milestones.len()));
    let mut load = Load::new(None);
    load.say(1.0, Message::Cancel);
    assert_eq!(load.0.updated_history(), None);
}

/// A load that reports a tenth more every `step` seconds, if any, and completes at `total`.
fn reporting(history: Option<LoadHistory>, step: Option<f64>, total: f64) -> Load {
    let mut load = Load::new(history);
    for tenths in
        (1..10).filter(|tenths| step.is_some_and(|step| f64::from(*tenths) * step < total))
    {
        load.say(f64::from(tenths) * step.unwrap(), Message::Progress(tenths as f32 / 10.0));
    }
    load
}

fn after(history: Option<LoadHistory>, step: Option<f64>, total: f64) -> Option<LoadHistory> {
    let mut load = reporting(history, step, total);
    load.say(total, Message::Complete);
    load.0.updated_history()
}

fn bar_and_time_left(load: &Load, at: f64) -> (Option<f32>, Option<f32>) {
    let view = load.0.view();
    (view.progress_at(Duration::from_secs_f64(at)), view.forecast.unwrap().seconds_left(at))
}

#[test]
fn an_explicit_progress_is_shown_as_reported_and_the_time_left_only_while_it_can_be_true() {
    let history = after(None, Some(0.8), 8.0);
    let on_time = bar_and_time_left(&reporting(history.clone(), Some(0.8), 2.5), 2.5);
    assert_eq!((on_time.0, on_time.1.map(f32::round)), (Some(0.3), Some(6.0)));
    assert_eq!(bar_and_time_left(&reporting(history.clone(), None, 0.0), 0.5).0, None);
    assert_eq!(
        bar_and_time_left(&reporting(history.clone(), Some(4.0), 12.5), 12.5),
        (Some(0.3), None)
    );
    assert_eq!(bar_and_time_left(&reporting(history, Some(0.8), 2.5), 8.0), (Some(0.3), None));
    // Even if it has never reported before.
    assert_eq!(
        bar_and_time_left(&reporting(after(None, None, 2.0), Some(1.0), 1.5), 1.5).0,
        Some(0.1)
    );
}

#[test]
fn one_odd_run_does_not_matter_and_a_lasting_change_is_followed_after_two() {
    let expected = |totals: &[f64]| {
        let history = totals.iter().fold(None, |history, total| after(history, None, *total));
        bar_and_time_left(&Load::new(history), 0.0).1.unwrap()
    };
    let cases: [(&[f64], f32); 7] = [
        (&[5.0, 50.0], 5.0),
        (&[50.0, 5.0], 5.0),
        (&[5.0, 5.0, 5.0, 50.0], 5.0),
        (&[5.0, 5.0, 50.0, 5.0], 5.0),
        (&[5.0, 5.0, 0.5], 5.0),
        (&[5.0, 5.0, 5.0, 20.0, 20.0], 20.0),
        (&[20.0, 20.0, 20.0, 5.0, 5.0], 5.0),
    ];
    for (totals, seconds) in cases {
        assert_eq!(expected(totals), seconds, "{totals:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_reports_move_the_bar_back_or_fill_it(
        reports in vec((0..6u64, any::<bool>(), prop::option::of(0..6u64), any::<f32>(), 0..3usize, 0..20u64, prop::option::of(0..20u64)), 0..60),
    ) {
        let (mut load, mut last) = (Load::new(None), 0.0);
        for (id, is_new, parent, weight, state, done, total) in reports {
            let state = [TaskState::Planned, TaskState::Running, TaskState::Finished][state];
            load.report(TaskReport { id, name: is_new.then(|| "t".into()), parent, weight, state, done, total, bytes: true });
            let bar = load.0.view().progress.unwrap_or(0.0);
            prop_assert!(bar >= last && bar < 1.0, "from {last} to {bar}");
            last = bar;
        }
    }
}
