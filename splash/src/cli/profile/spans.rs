//! A recording as spans of time: tasks, holds and silences, by the clients' own clocks.

use std::{collections::HashMap, time::Duration};

use protocol::{
    Abort, ClientId, Event, Hold, Message, TaskReport, TaskState,
    log::{Entry, Input, Line, Log},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Task,
    Hold,
    Silence,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub kind: Kind,
    pub name: String,
    pub start: Duration,
    pub length: Duration,
    /// A task's last report.
    pub count: Option<TaskReport>,
    /// Whether its own client ended it, and not a crash or the end of the log.
    pub finished: bool,
}

impl Span {
    fn new(kind: Kind, name: String, start: Duration) -> Self {
        Self { kind, name, start, length: Duration::ZERO, count: None, finished: false }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Task(u64),
    Hold(Hold),
}

struct Open {
    span: Span,
    /// A task that is only planned has no start yet.
    started: bool,
    /// The number of the `begin` that it came with or after.
    begin: u64,
}

#[derive(Default)]
struct Reader {
    spans: Vec<Span>,
    open: HashMap<ClientId, HashMap<Key, Open>>,
    begins: u64,
    /// While the screen is waiting on the game: when anything was last said, and what.
    quiet: Option<(Duration, String)>,
    status: String,
}

pub fn read(log: Log) -> Vec<Span> {
    let mut reader =
        Reader { quiet: Some((Duration::ZERO, "the screen appeared".into())), ..Reader::default() };
    let end = log.lines.last().map_or(Duration::ZERO, |line| line.at);
    log.lines.into_iter().for_each(|line| reader.line(line));
    reader.speak(end, None);
    reader.close_all(end, u64::MAX);
    reader.spans
}

impl Reader {
    fn line(&mut self, Line { at, said, entry }: Line) {
        match entry {
            Entry::Input(Input::Message { client, transition: None, message }) => {
                self.message(said.unwrap_or(at), client, message)
            }
            Entry::Input(Input::Disconnect(client)) => {
                let own = self.open.remove(&client).unwrap_or_default();
                own.into_values().for_each(|open| self.close(open, at, false));
            }
            Entry::Event(Event::Aborted(Abort::Superseded)) => self.close_all(at, self.begins),
            Entry::Event(Event::LoadingCompleted) => self.speak(at, None),
            Entry::Event(Event::Hidden | Event::Aborted(_)) => {
                self.speak(at, None);
                self.close_all(at, u64::MAX);
            }
            _ => {}
        }
    }

    fn message(&mut self, at: Duration, client: ClientId, message: Message) {
        let what = match message {
            Message::Begin(begin) => {
                self.begins += 1;
                self.status.clear();
                self.quiet.get_or_insert((at, String::new()));
                begin.holds.into_iter().for_each(|hold| self.hold(at, client, hold));
                "begin".into()
            }
            Message::Hold(hold) => {
                self.hold(at, client, hold.clone());
                format!("holding {}", hold.owner)
            }
            Message::Release(hold) => {
                let own = self.open.get_mut(&client);
                let open = own.and_then(|own| own.remove(&Key::Hold(hold.clone())));
                open.into_iter().for_each(|open| self.close(open, at, true));
                format!("releasing {}", hold.owner)
            }
            Message::Task(report) => self.task(at, client, report),
            Message::Status(status) => {
                self.status = status;
                format!("status {}", self.status)
            }
            Message::Progress(fraction) => {
                format!("progress {}% {}", crate::transition::percent(fraction), self.status)
            }
            Message::Complete => "complete".into(),
            _ => return,
        };
        if self.quiet.is_some() {
            self.speak(at, Some(what));
        }
    }

    fn hold(&mut self, at: Duration, client: ClientId, hold: Hold) {
        let span = Span::new(Kind::Hold, format!("{} ({} gate)", hold.owner, hold.gate), at);
        let open = Open { span, started: true, begin: self.begins };
        self.open.entry(client).or_default().entry(Key::Hold(hold)).or_insert(open);
    }

    /// Gives what was said, for a silence that follows it.
    fn task(&mut self, at: Duration, client: ClientId, mut report: TaskReport) -> String {
        let (own, key) = (self.open.entry(client).or_default(), Key::Task(report.id));
        if let Some(name) = report.name.take().filter(|name| !name.is_empty()) {
            let above = report.parent.and_then(|parent| own.get(&Key::Task(parent)));
            // Cut, or a chain of tasks would take room by the square of its length.
            let name = above.map_or(name.clone(), |above| {
                format!("{} / {name}", protocol::limits::cut(&above.span.name, 200))
            });
            let span = Span::new(Kind::Task, name, at);
            own.insert(key.clone(), Open { span, started: false, begin: self.begins });
        }
        let Some(open) = own.get_mut(&key) else { return "short tasks".into() };
        let (state, name) = (report.state, open.span.name.clone());
        open.span.count = Some(report);
        if state == TaskState::Running && !std::mem::replace(&mut open.started, true) {
            open.span.start = at;
        }
        match state {
            TaskState::Planned => format!("planning {name}"),
            TaskState::Running => format!("work on {name}"),
            TaskState::Finished => {
                own.remove(&key).into_iter().for_each(|open| self.close(open, at, true));
                format!("the end of {name}")
            }
        }
    }

    /// Ends a silence, and starts the next unless the waiting is over.
    fn speak(&mut self, at: Duration, what: Option<String>) {
        /// Shorter gaps are only the time between two reports.
        const SHORTEST: Duration = Duration::from_millis(50);
        let Some((start, last)) = self.quiet.take() else { return };
        let length = at.saturating_sub(start);
        if length >= SHORTEST {
            let span = Span::new(Kind::Silence, format!("after {}", last.trim()), start);
            self.spans.push(Span { length, finished: true, ..span });
        }
        self.quiet = what.map(|what| (at.max(start), what));
    }

    fn close(&mut self, open: Open, at: Duration, finished: bool) {
        if open.started {
            let length = at.saturating_sub(open.span.start);
            self.spans.push(Span { length, finished, ..open.span });
        }
    }

    /// Closes what came before the `begin` with this number.
    fn close_all(&mut self, at: Duration, before: u64) {
        let ended: Vec<_> = self
            .open
            .values_mut()
            .flat_map(|own| own.extract_if(|_, open| open.begin < before).collect::<Vec<_>>())
            .collect();
        ended.into_iter().for_each(|(_, open)| self.close(open, at, false));
        self.open.retain(|_, own| !own.is_empty());
    }
}
