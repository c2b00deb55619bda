//! The session's outputs, in order: replies, the recording's lines, and what standard error is told.

use std::{collections::VecDeque, time::Duration};

use log::Level;
use protocol::{
    ClientId, Event, Reply, Status, limits,
    log::{Entry, Line},
};

use super::{Output, clients::Clients, load_name};
use crate::{
    screen::Cause,
    theme::Strings,
    transition::{self, Transitions},
};

#[derive(Default)]
pub struct Outputs(pub VecDeque<Output>);

impl Outputs {
    pub fn push(&mut self, output: Output) {
        self.0.push_back(output);
    }

    pub fn send(&mut self, id: ClientId, reply: Reply) {
        self.push(Output::Send(id, reply));
    }

    pub fn broadcast(&mut self, clients: &Clients, reply: &Reply) {
        clients.greeted().for_each(|id| self.send(id, reply.clone()));
    }

    pub fn record(&mut self, at: Duration, entry: Entry) {
        self.push(Output::Record(Line::new(at, entry)));
    }

    pub fn log(&mut self, level: Level, text: String) {
        self.push(Output::Log(level, text));
    }

    /// Takes over what the core has put out. A transition that has ended well is learned, if it `may_learn`.
    pub fn forward(&mut self, core: &mut Transitions, clients: &Clients, may_learn: bool) {
        while let Some((at, output)) = core.poll_output() {
            if let Some(event) = output.event() {
                self.log_event(core, &event);
                let has_lesson = may_learn && event == Event::Hidden;
                if has_lesson && let Some(history) = core.updated_history() {
                    let load = load_name(core.name(), core.is_first());
                    self.push(Output::Learn(load.into(), history));
                }
                self.record(at, Entry::Event(event));
            }
            match output {
                transition::Output::Reply(Some(id), reply) => self.send(id, reply),
                transition::Output::Reply(None, reply) => self.broadcast(clients, &reply),
                transition::Output::Assumed(input) => self.record(at, Entry::Input(input)),
            }
        }
    }

    fn log_event(&mut self, core: &Transitions, event: &Event) {
        let Event::Stuck { gate, owners } = event else {
            return self.log(Level::Debug, format!("{event:?}"));
        };
        let (owners, task) = (owners.join(", "), aside("running", &core.task()));
        let text = format!("still waiting after 10 s: the {gate} gate is held by {owners}{task}");
        self.log(Level::Warn, text);
    }

    /// Says on standard error why loading has stopped at `step`.
    pub fn explain(&mut self, step: &str, cause: Option<&Cause>, strings: &Strings) {
        let at = aside("last step", step);
        let how = cause.map(|cause| cause.describe(strings)).unwrap_or_default();
        let text = match cause {
            Some(Cause::Message(_)) => format!("loading failed: {how}{at}"),
            _ => format!("the game went away before it finished loading{at}. {how}"),
        };
        self.log(Level::Error, text);
    }

    /// The screen's own notes are left for the server to add.
    pub fn send_status(
        &mut self,
        now: Duration,
        asker: ClientId,
        skip: u32,
        core: &Transitions,
        clients: &Clients,
    ) {
        let view = core.view();
        let others = clients.statuses(now, core.driver()).filter(|client| client.id != asker);
        let status = Status {
            phase: view.phase,
            name: core.name().map(str::to_owned),
            progress: view.progress_at(now),
            status: view.status.to_string(),
            clients: others.collect(),
            holds: core.holds().skip(skip as usize).take(limits::STATUS_HOLDS).collect(),
            notes: Vec::new(),
        };
        self.send(asker, Reply::Status(Box::new(status)));
    }
}

fn aside(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" ({label}: {text})") }
}
