//! The screen's side of the socket: one thread that owns the gates, and decides when to exit.
//!
//! Readers, the picture and the signal handler all talk to it through one channel. It never waits
//! on any of them, nor on the disk.

mod aftermath;
mod client;
mod clients;
mod family;
mod lifetime;
mod listener;
mod processes;
mod recorder;
mod requests;
mod teacher;
mod timings;
mod vigil;

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
    vec,
};

pub use aftermath::Aftermath;
use client::{Dressing, Receipt, Styles};
use clients::{Clients, Role};
pub use family::Family;
use interprocess::local_socket::Stream;
pub use lifetime::Origin;
use lifetime::{Facts, Lifetime, Verdict};
pub use listener::Socket;
use processes::Processes;
pub use processes::calling_shell;
use protocol::{
    Abort, ClientId, Event, GameWindow, Phase, Placement, Reply, Request, Timing,
    log::{Entry, Frames, Input, Line},
};
pub use recorder::Recorder;
use teacher::{Teacher, load_name};
pub use timings::Timings;
use vigil::Vigil;

use crate::{
    Exit,
    desktop::ExitWatch,
    desktop::{RenderLink, WindowReport},
    screen::Snapshot,
    theme::{Library, Theme},
    transition::{Output, Transitions, View},
};

/// How long the exit waits for each of the clients' last events, the recording and the picture.
const FLUSH: Duration = Duration::from_millis(250);

/// What the server's thread is told.
enum Command {
    Connected(Stream),
    Request(ClientId, Request, Option<Box<Dressing>>, Receipt),
    Several(Vec<Command>),
    /// The client's connection has ended; with a reason, by its own fault.
    Ended(ClientId, Option<String>),
    Picture(WindowReport),
    Interrupted,
}

pub struct Settings {
    pub origin: Origin,
    pub stay: bool,
    pub theme: Arc<Theme>,
    pub timing: Timing,
    pub library: Library,
    pub aftermath: Aftermath,
    pub timings: Option<Timings>,
    pub extrapolate: bool,
    /// The game's window, if it had attached one before this screen started.
    pub above: Option<GameWindow>,
    pub recorder: Option<Recorder>,
    /// Whether a window is going to be tried.
    pub picture: bool,
}

pub struct Server {
    core: Transitions,
    /// The screen's own theme, and the current transition's.
    default_theme: Arc<Theme>,
    theme: Arc<Theme>,
    link: Arc<RenderLink>,
    commands: Receiver<Command>,
    /// What is left of the last `Several`. Each has a turn of its own.
    batch: vec::IntoIter<Command>,
    sender: Sender<Command>,
    clients: Clients,
    lifetime: Lifetime,
    processes: Processes,
    recorder: Option<Recorder>,
    vigil: Vigil,
    teacher: Teacher,
    extrapolate: bool,
    /// When the message that is being acted on was said, if its client tells.
    said: Option<Duration>,
    /// When any client last reported progress or status.
    last_report: Duration,
    aftermath: Aftermath,
    /// The window to stay above, and whose it is.
    above: Option<(ClientId, GameWindow)>,
    /// What clients are told of the window, once anything is known.
    placement: Option<Option<Placement>>,
    /// Set by what ends the process whatever the phase.
    exit: Option<Exit>,
}

impl Server {
    pub fn new(settings: Settings) -> Self {
        let (sender, commands) = mpsc::channel();
        let mut core = Transitions::new(settings.timing);
        core.set_history(
            settings.timings.as_ref().and_then(|timings| timings.read(load_name(None, true))),
        );
        let reports = sender.clone();
        let show = Snapshot {
            above: settings.above,
            ..Snapshot::new(core.view(), settings.theme.clone())
        };
        let link =
            RenderLink::new(show, move |report| drop(reports.send(Command::Picture(report))));
        let styles = Styles {
            library: settings.library,
            delay: settings.timing.delay,
            timings: settings.timings.clone(),
        };
        let mut server = Self {
            core,
            default_theme: settings.theme.clone(),
            theme: settings.theme,
            link,
            commands,
            batch: vec::IntoIter::default(),
            clients: Clients::new(sender.clone(), styles),
            sender,
            lifetime: Lifetime::new(settings.origin, settings.stay),
            processes: Processes::default(),
            recorder: settings.recorder,
            vigil: Vigil::default(),
            teacher: Teacher::new(settings.timings),
            extrapolate: settings.extrapolate,
            said: None,
            last_report: Duration::ZERO,
            aftermath: settings.aftermath,
            // It is no client's yet, and the game will attach it again.
            above: settings.above.map(|window| (ClientId(0), window)),
            placement: None,
            exit: None,
        };
        // Not at once, so as not to compete with the first frame.
        server.vigil.next = vigil::INTERVAL / 5;
        if settings.picture {
            server.record(Duration::ZERO, || Entry::Input(Input::Frames(Frames::Recorded)));
        } else {
            server.lose_picture(Duration::ZERO);
        }
        server
    }

    pub fn link(&self) -> Arc<RenderLink> {
        self.link.clone()
    }

    /// What a signal handler calls to have the server stop.
    pub fn interrupter(&self) -> impl Fn() + Send + 'static {
        let sender = self.sender.clone();
        move || drop(sender.send(Command::Interrupted))
    }

    /// Serves until the process should end, and tidies up.
    pub fn run(mut self, socket: Socket) -> Exit {
        let file = socket.accept_into(self.sender.clone());
        let exit = loop {
            let now = self.turn();
            if let Some(exit) = self.exit.or_else(|| self.judge(now)) {
                break exit;
            }
        };
        // Nothing waits for the failure page: the next start can have the socket at once.
        file.remove();
        self.clients.close(FLUSH);
        self.publish();
        while self.aftermath.page().is_some() {
            self.turn();
        }
        let exit = self.exit.unwrap_or(exit);
        self.finish(exit);
        exit
    }

    /// Waits for the next command or timer, acts on it, and gives the time.
    fn turn(&mut self) -> Duration {
        let timers = [
            self.core.poll_timeout(),
            self.clients.poll_timeout(),
            self.aftermath.poll_timeout(self.link.now()),
        ];
        let deadline = timers.into_iter().flatten().fold(self.vigil.next, Duration::min);
        let wait = || self.commands.recv_timeout(deadline.saturating_sub(self.link.now())).ok();
        let command = self.batch.next().or_else(wait);
        let now = self.link.now();
        self.core.handle_frame(self.link.last_frame());
        self.core.advance(now);
        self.pass_on();
        if let Some(command) = command {
            self.obey(now, command);
        }
        for (client, why) in self.clients.overdue(now) {
            self.disconnect(now, client, Some(why));
        }
        if now >= self.vigil.next {
            self.watch(now);
        }
        self.aftermath.advance(now);
        if self.batch.len() == 0 {
            self.publish();
        }
        now
    }

    fn publish(&self) {
        let view = self.core.view();
        self.link.publish(Snapshot {
            failure: self.aftermath.page(),
            silence: self.vigil.told.filter(|_| view.phase.is_up() && !view.ready),
            above: self.above.map(|(_, window)| window),
            extrapolate: self.extrapolate,
            ..Snapshot::new(view, self.theme.clone())
        });
    }

    fn obey(&mut self, now: Duration, command: Command) {
        match command {
            Command::Connected(stream) => self.clients.admit(now, stream),
            Command::Request(client, request, dressing, _receipt) => {
                let before = (self.core.revision(), self.core.driver());
                self.request(now, client, request);
                if let Some(dressing) = dressing {
                    self.dress(*dressing, before);
                }
            }
            Command::Several(batch) => self.batch = batch.into_iter(),
            Command::Ended(client, why) => self.disconnect(now, client, why),
            Command::Interrupted => self.stop(now, Exit::Interrupted),
            Command::Picture(WindowReport::Presented(revision, outcome)) => {
                if revision == self.core.revision() {
                    outcome.inputs().for_each(|input| self.feed(now, input));
                }
            }
            Command::Picture(WindowReport::Stalled { since, length }) => {
                self.record(since, || Entry::Stall(length))
            }
            Command::Picture(WindowReport::Closed) => {
                self.abort(now, Abort::Closed);
                self.aftermath.close();
            }
            Command::Picture(WindowReport::Dismissed) => self.aftermath.close(),
            Command::Picture(WindowReport::Placed(placement)) => self.place(Some(placement)),
            Command::Picture(WindowReport::NoPicture) => {
                self.lose_picture(now);
                if self.lifetime.needs_picture() {
                    self.exit = Some(Exit::CouldNotStart);
                }
            }
        }
    }

    /// Gives a `begin` its theme and its memory, if it was accepted: that changes the revision or the driver.
    fn dress(&mut self, dressing: Dressing, (revision, driver): (u64, Option<ClientId>)) {
        if self.core.revision() != revision {
            self.theme = dressing.theme.unwrap_or_else(|| self.default_theme.clone());
            self.aftermath.close();
            self.vigil.reset();
        }
        if (self.core.revision(), self.core.driver()) != (revision, driver) {
            let [first, later] = dressing.memories;
            self.core.set_history(if self.is_first() { first } else { later });
        }
    }

    fn is_first(&self) -> bool {
        self.core.phase().0.0 == 1
    }

    fn lose_picture(&mut self, now: Duration) {
        // With no picture a start is another thing, and would teach the wrong times.
        self.teacher.timings = None;
        self.aftermath.explain = false;
        self.aftermath.close();
        self.place(None);
        // A game's own screen ends instead, which tells the game that it has none.
        if !self.lifetime.needs_picture() || now.is_zero() {
            self.feed(now, Input::Frames(Frames::None));
        }
    }

    fn place(&mut self, placement: Option<Placement>) {
        if self.placement.as_ref() != Some(&placement) {
            self.clients.send(None, &Reply::Placed(placement.clone()));
            self.placement = Some(placement);
        }
    }

    /// The transition's name, its task and its latest status, as far as there are any.
    fn step(&self) -> String {
        let (view, task) = (self.core.view(), self.core.task());
        let status = if view.status == view.step.name { "" } else { view.status.trim() };
        let parts = [self.core.name().unwrap_or(""), &task, status];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }

    fn disconnect(&mut self, now: Duration, id: ClientId, why: Option<String>) {
        let Some(mut gone) = self.clients.dismiss(now, id, why) else { return };
        if gone.role == Role::Stranger {
            return;
        }
        if gone.exit_watch.as_ref().is_some_and(ExitWatch::implies_goodbye) {
            gone.said_goodbye = true;
            self.part_for(now, id);
        }
        self.above.take_if(|(owner, _)| *owner == id);
        if self.core.phase().1.is_up() {
            self.aftermath.suspect = gone.exit_watch;
        }
        self.feed(now, Input::Disconnect(id));
        if gone.role == Role::Game && self.core.is_unclaimed() && self.clients.game().is_none() {
            self.abort(now, if gone.said_goodbye { Abort::Cancelled } else { Abort::Lost });
        }
        if gone.is_origin {
            self.lifetime.origin_ended(now);
        }
    }

    fn judge(&mut self, now: Duration) -> Option<Exit> {
        let View { phase, ready, timing, .. } = self.core.view();
        let playing_out = if ready {
            timing.fade_in.max(timing.min_display) + timing.fade_out
        } else {
            Duration::ZERO
        };
        let facts = Facts { phase, has_clients: self.clients.has_any(), playing_out };
        match self.lifetime.judge(now, facts)? {
            Verdict::Over => {}
            Verdict::Abandoned(why) => self.abort(now, why),
            Verdict::NeverContacted => {
                // There was no game, so none stopped.
                self.aftermath.explain = false;
                self.aftermath.message = Some("no game connected within 30 s".into());
                self.abort(now, Abort::Lost);
            }
        }
        Some(match self.core.phase().1 {
            Phase::Aborted(Abort::Failed | Abort::Lost) => Exit::Failed,
            Phase::Aborted(_) => Exit::Cancelled,
            _ => Exit::Done,
        })
    }

    fn stop(&mut self, now: Duration, exit: Exit) {
        self.abort(now, Abort::Cancelled);
        self.aftermath.close();
        self.exit = Some(exit);
    }

    fn abort(&mut self, now: Duration, why: Abort) {
        if self.core.phase().1.is_up() {
            self.feed(now, Input::Abort(why));
        }
    }

    fn feed(&mut self, now: Duration, input: Input) {
        self.record(now, || Entry::Input(input.clone()));
        self.core.handle(now, input);
        self.pass_on();
    }

    fn pass_on(&mut self) {
        while let Some((at, output)) = self.core.poll_output() {
            if let Some(event) = output.event() {
                self.explain(at, &event);
                self.record(at, || Entry::Event(event));
            }
            match output {
                Output::Reply(to, reply) => self.clients.send(to, &reply),
                Output::Assumed(input) => self.record(at, || Entry::Input(input)),
            }
        }
    }

    /// Says on standard error, and on the failure page, what would otherwise have to be guessed.
    fn explain(&mut self, now: Duration, event: &Event) {
        match event {
            Event::Stuck { gate, owners } => {
                let task = Some(self.core.task()).filter(|task| !task.is_empty());
                let task = task.map_or(String::new(), |task| format!(" (running: {task})"));
                log::warn!(
                    "still waiting after 10 s: the {gate} gate is held by {}{task}",
                    owners.join(", ")
                );
            }
            Event::Hidden => {
                if let Some(updated_history) = self.core.updated_history() {
                    self.teacher
                        .teach(load_name(self.core.name(), self.is_first()), updated_history);
                }
            }
            Event::Aborted(Abort::Failed | Abort::Lost) => {
                let step = self.step();
                let at =
                    if step.is_empty() { String::new() } else { format!(" (last step: {step})") };
                match &self.aftermath.message {
                    Some(why) => log::error!("loading failed: {why}{at}"),
                    None => log::error!("the game went away before it finished loading{at}"),
                }
                self.aftermath.open(now, step);
            }
            _ => log::debug!("{event:?}"),
        }
    }

    fn record(&mut self, at: Duration, entry: impl FnOnce() -> Entry) {
        if let Some(recorder) = &mut self.recorder {
            let entry = entry();
            let said = self.said.filter(|_| matches!(entry, Entry::Input(Input::Message { .. })));
            recorder.write(Line { at, said, entry });
        }
    }

    fn finish(self, exit: Exit) {
        let view = self.core.view();
        let fading = matches!(exit, Exit::Cancelled | Exit::Failed);
        let cleared_by =
            self.link.now() + FLUSH + if fading { view.timing.fade_out } else { Duration::ZERO };
        if let Some(recorder) = self.recorder {
            recorder.close(FLUSH);
        }
        self.teacher.close(FLUSH);
        self.link.end(cleared_by);
    }
}
