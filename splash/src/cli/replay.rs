//! `splash replay`: what a log leads to, printed, checked or shown.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, anyhow};
use protocol::{
    Event,
    log::{self as format, Entry, Input, Line, Log},
    options::Options,
};

use super::options::WindowOptions;
use crate::{
    desktop,
    logger::printable,
    os::Exit,
    screen::Snapshot,
    server::{self, SnapshotSource},
    session::WindowReport,
    theme::{Library, Theme},
    transition::Replay,
};

/// How far apart the times of two events may be in a check.
const TOLERANCE: Duration = Duration::from_millis(60);

#[derive(clap::Args)]
pub struct Args {
    /// Compare the events with the file's own, and exit with 1 if they differ
    #[arg(long, conflicts_with = "show")]
    check: bool,
    /// Play it in a window, in real time
    #[arg(long)]
    show: bool,
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "With --show")]
    options: WindowOptions,
}

pub fn run(args: Args, library: &Library) -> Exit {
    let logs = args.files.iter().map(|path| read(path).map(|log| (path, log)));
    if args.show {
        return match logs.collect::<Result<Vec<_>, _>>() {
            Ok(logs) => {
                show(logs.into_iter().map(|(_, log)| log).collect(), args.options.0, library)
            }
            Err(error) => Exit::Usage.because(error),
        };
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let mut exit = Exit::Done;
    for log in logs {
        let written = match log {
            Ok((path, log)) if args.check => match first_difference(log) {
                None => writeln!(out, "{}: ok", printable(&path.to_string_lossy())),
                Some(difference) => {
                    exit = if exit == Exit::Done { Exit::Cancelled } else { exit };
                    writeln!(out, "{}", printable(&format!("{}: {difference}", path.display())))
                }
            },
            Ok((_, log)) => Replay::new(log).try_for_each(|event| writeln!(out, "{}", line(event))),
            Err(error) => {
                exit = Exit::Usage.because(error);
                Ok(())
            }
        };
        match written.and_then(|()| out.flush()) {
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
            Err(error) => return Exit::Failed.because(format_args!("cannot write: {error}")),
        }
    }
    exit
}

pub fn read(path: &Path) -> anyhow::Result<Log> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    format::parse(&bytes)
        .map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.cause))
}

fn line((at, event): (Duration, Event)) -> String {
    Line::new(at, Entry::Event(event)).into_json()
}

fn first_difference(log: Log) -> Option<String> {
    let events = log.lines.iter().filter_map(|line| match &line.entry {
        Entry::Event(event) => Some((line.at, event.clone())),
        _ => None,
    });
    let (expected, cut_off): (Vec<_>, _) = (events.collect(), log.cut_off);
    let mut replay = Replay::new(log);
    for (number, expected) in (1..).zip(expected) {
        let got = replay.next();
        let is_same = |(at, event): &(Duration, Event)| {
            *event == expected.1 && at.abs_diff(expected.0) <= TOLERANCE
        };
        if !got.as_ref().is_some_and(is_same) {
            let (want, got) = (line(expected), got.map_or("nothing more".into(), line));
            return Some(format!(
                "event {number} is {want} in the file, but the replay gives {got}"
            ));
        }
    }
    // A cut may have fallen between a message and its event.
    let extra = replay.next().filter(|_| !cut_off)?;
    Some(format!("the file has no more events, but the replay gives {}", line(extra)))
}

fn show(mut logs: Vec<Log>, options: Options, library: &Library) -> Exit {
    // A recording of a run with no picture has no fades to show, so they are worked out afresh.
    for log in &mut logs {
        use Input::{Faded, Frames, Parts};
        log.lines
            .retain(|line| !matches!(line.entry, Entry::Input(Frames(_) | Faded(_) | Parts(_))));
    }
    let mut later = logs.into_iter();
    let Some(first) = later.next() else { return Exit::Done };
    let theme = Theme::load_or_minimal(&options.theme, library);
    let replay = Replay::new(first);
    let player = Player { replay, later, theme, start: Duration::ZERO, earlier_revisions: 0 };
    server::run(player.snapshot(), &desktop::Settings::new(options), |_| Ok(player))
}

/// Plays logs one after another, in real time.
struct Player {
    replay: Replay,
    later: std::vec::IntoIter<Log>,
    theme: Arc<Theme>,
    start: Duration,
    /// Added to the current log's numbers, so that the window takes each log for a new transition.
    earlier_revisions: u64,
}

impl SnapshotSource for Player {
    type Own = ();

    fn poll_timeout(&mut self, _: Duration) -> Duration {
        self.start + self.replay.next_step().unwrap_or_default()
    }

    fn turn(
        &mut self,
        now: Duration,
        _: Duration,
        event: Option<server::Event<()>>,
    ) -> Option<Exit> {
        match (event, self.replay.next_step()) {
            (Some(server::Event::Window(WindowReport::Closed)), _) => return Some(Exit::Cancelled),
            (Some(server::Event::Interrupted), _) => return Some(Exit::Interrupted),
            (_, Some(at)) if self.start + at <= now => self.replay.step(at),
            (_, Some(_)) => {}
            (_, None) => {
                let Some(log) = self.later.next() else { return Some(Exit::Done) };
                self.earlier_revisions += self.replay.view().revision;
                (self.replay, self.start) = (Replay::new(log), now);
            }
        }
        while let Some(event) = self.replay.poll_event() {
            let _ = writeln!(io::stdout(), "{}", line(event));
        }
        None
    }

    fn snapshot(&self) -> Snapshot {
        let mut view = self.replay.view();
        view.transition.0 += self.earlier_revisions;
        view.revision += self.earlier_revisions;
        Snapshot::new(view, self.theme.clone())
    }
}
