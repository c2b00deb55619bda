//! `splash replay`: what a log leads to, printed, checked or shown.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use anyhow::{Context, anyhow};
use protocol::{
    Event,
    log::{self as format, Entry, Input, Line, Log},
};

use super::options::Look;
use crate::{
    Exit, desktop,
    desktop::{RenderLink, WindowReport},
    logger::printable,
    screen::Snapshot,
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
    look: Look,
}

pub fn run(args: &Args, library: &Library) -> Exit {
    let logs = args.files.iter().map(|path| read(path).map(|log| (path, log)));
    if args.show {
        return match logs.collect::<Result<Vec<_>, _>>() {
            Ok(logs) => show(logs.into_iter().map(|(_, log)| log).collect(), &args.look, library),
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
        if got
            .as_ref()
            .is_none_or(|got| got.1 != expected.1 || got.0.abs_diff(expected.0) > TOLERANCE)
        {
            let got = got.map_or("nothing more".into(), line);
            return Some(format!(
                "event {number} is {} in the file, but the replay gives {got}",
                line(expected)
            ));
        }
    }
    // A cut may have fallen between a message and its event.
    let extra = replay.next().filter(|_| !cut_off)?;
    Some(format!("the file has no more events, but the replay gives {}", line(extra)))
}

fn show(mut logs: Vec<Log>, look: &Look, library: &Library) -> Exit {
    let (settings, theme) = (look.settings(), Theme::load_or_minimal(&look.picture.theme, library));
    // A recording of a run with no picture has no fades to show, so they are worked out afresh.
    for log in &mut logs {
        log.lines.retain(|line| {
            !matches!(
                line.entry,
                Entry::Input(Input::Frames(_) | Input::Faded(_) | Input::Parts(_))
            )
        });
    }
    let replays: Vec<_> = logs.into_iter().map(Replay::new).collect();
    let (closing, closed) = mpsc::channel();
    let link = RenderLink::new(Snapshot::new(replays[0].view(), theme.clone()), move |report| {
        if matches!(report, WindowReport::Closed) {
            let _ = closing.send(());
        }
    });
    let director = link.clone();
    let direct = move || {
        let mut earlier = 0;
        for mut replay in replays {
            let start = director.now();
            while let Some(at) = replay.next_step() {
                if closed.recv_timeout((start + at).saturating_sub(director.now())).is_ok() {
                    Exit::Cancelled.now();
                }
                replay.step(at);
                let mut view = replay.view();
                view.transition.0 += earlier;
                view.revision += earlier;
                director.publish(Snapshot::new(view, theme.clone()));
                while let Some(event) = replay.poll_event() {
                    let _ = writeln!(io::stdout(), "{}", line(event));
                }
            }
            earlier += replay.view().revision;
        }
        director.end(director.now() + Duration::from_millis(250));
        Exit::Done.now()
    };
    match crate::spawn("replay", direct) {
        Ok(_) => desktop::present(&link, &settings),
        Err(error) => Exit::CouldNotStart.because(error),
    }
}
