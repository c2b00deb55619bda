//! `splash profile`: why was the start slow?

mod spans;

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use spans::{Kind, Span};

use crate::{
    logger::printable,
    os::{Exit, is_same_file, replace_file},
};

#[derive(clap::Args)]
pub struct Args {
    /// A recording, from --record
    file: PathBuf,
    /// Also write a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The most rows for tasks, and for holds
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

pub fn run(args: &Args) -> Exit {
    let log = match super::replay::read(&args.file) {
        Ok(log) => log,
        Err(error) => return Exit::Usage.because(error),
    };
    let whole = log.lines.last().map_or(Duration::ZERO, |line| line.at);
    let mut spans = spans::read(log);
    if let Some(path) = &args.trace {
        if is_same_file(path, &args.file) {
            return Exit::Usage
                .because("the trace would overwrite the recording; give it another name");
        }
        spans.sort_by(|a, b| {
            (a.start, Reverse(a.length), &a.name).cmp(&(b.start, Reverse(b.length), &b.name))
        });
        if let Err(error) = replace_file(path, |out| write_trace(out, &spans)) {
            return Exit::Failed.because(format_args!("cannot write {}: {error}", path.display()));
        }
    }
    spans.sort_by(|a, b| {
        (Reverse(a.length), a.start, &a.name).cmp(&(Reverse(b.length), b.start, &b.name))
    });
    // A reader that has gone wants no more.
    let _ = write_tables(&mut io::stdout().lock(), &spans, whole, args.top);
    Exit::Done
}

fn write_tables(
    out: &mut impl Write,
    spans: &[Span],
    whole: Duration,
    top: usize,
) -> io::Result<()> {
    writeln!(out, "The recording lasts {:.3} s.", whole.as_secs_f64())?;
    for (kind, heading, most) in [
        (Kind::Task, "Tasks", top),
        (Kind::Hold, "Holds", top),
        (Kind::Silence, "Longest silences", 5),
    ] {
        let mut rows = spans.iter().filter(|span| span.kind == kind).peekable();
        if rows.peek().is_some() {
            writeln!(out, "\n{:>10} {:>5} {:>10}  {heading}", "time", "share", "from")?;
        }
        for span in rows.by_ref().take(most) {
            let whole = whole.max(span.length).max(Duration::from_micros(1));
            let share = 100.0 * span.length.div_duration_f64(whole);
            let count = span.count.as_ref().filter(|count| count.done > 0);
            let count = count.map_or(String::new(), |count| {
                format!(", {} {}", count.done, if count.bytes { "bytes" } else { "items" })
            });
            let end = if span.finished { "" } else { ", unfinished" };
            let [length, start] = [span.length, span.start].map(|time| time.as_secs_f64());
            let name = printable(&span.name);
            writeln!(out, "{length:>8.3} s {share:>4.0}% {start:>8.3} s  {name}{count}{end}")?;
        }
        if let more @ 1.. = rows.count() {
            writeln!(out, "{:29}and {more} shorter", "")?;
        }
    }
    Ok(())
}

/// Each kind is a process in the trace. Spans that overlap get threads of their own, since those on
/// one thread have to nest. `spans` are in the order of their starts.
fn write_trace(mut out: &mut dyn Write, spans: &[Span]) -> io::Result<()> {
    write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[")?;
    for (pid, (kind, name)) in
        (1..).zip([(Kind::Task, "Tasks"), (Kind::Hold, "Holds"), (Kind::Silence, "Silences")])
    {
        let comma = if pid > 1 { "," } else { "" };
        write!(
            out,
            "{comma}\n{{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":{pid},\"args\":{{\"name\":\"{name}\"}}}}"
        )?;
        let mut lanes: BinaryHeap<Reverse<(Duration, usize)>> = BinaryHeap::new();
        for span in spans.iter().filter(|span| span.kind == kind) {
            let is_free = lanes.peek().is_some_and(|Reverse((end, _))| *end <= span.start);
            let freed = is_free.then(|| lanes.pop()).flatten();
            let lane = freed.map_or(lanes.len() + 1, |Reverse((_, lane))| lane);
            lanes.push(Reverse((span.start + span.length, lane)));
            write!(out, ",\n{{\"ph\":\"X\",\"name\":")?;
            serde_json::to_writer(&mut out, &span.name)?;
            let (tid, ts, dur) = (3 * lane + pid, span.start.as_micros(), span.length.as_micros());
            write!(out, r#","pid":{pid},"tid":{tid},"ts":{ts},"dur":{dur}}}"#)?;
        }
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}
