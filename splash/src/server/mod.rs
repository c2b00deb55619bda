//! The I/O round a session: the listener, the clients' threads, the recording and the timing files.
//!
//! One thread feeds the session and carries out its outputs. Until the session closes, that thread
//! waits on nothing but its channel: not on a client, the window, the disk or another process.

mod connection;
mod main_loop;
mod recorder;
mod sources;
mod timing_store;

use std::{
    collections::BTreeMap,
    io,
    sync::{Arc, mpsc::Sender},
    time::{Duration, Instant},
};

pub use connection::AssetReader;
use connection::Connection;
use interprocess::local_socket::Stream;
use main_loop::FLUSH_TIMEOUT;
pub use main_loop::{Driver, Event, run};
use protocol::{ClientId, Reply, Timing, limits};
use recorder::Recorder;
pub use timing_store::TimingStore;
use timing_store::TimingWriter;

use crate::{
    os::{self, Exit, ExitWatch, Listener, SocketFile},
    screen::Snapshot,
    session::{Input, Origin, Output, Session},
};

/// What the server's own threads tell it.
pub enum News {
    Accepted(Stream, Option<Arc<ExitWatch>>),
    /// With a channel that closes once they have been handled, if their sender waits for that.
    Inputs(Vec<Input>, Option<Sender<()>>),
}

type Events = Sender<Event<News>>;

/// What a server starts from.
pub struct Setup {
    pub listener: Listener,
    pub origin: Origin,
    pub assets: AssetReader,
    /// Where to record, and the timing for the log's header.
    pub record: Option<(std::path::PathBuf, Timing)>,
}

pub struct Server {
    session: Session,
    state: State,
}

enum State {
    New(Box<Setup>),
    Serving(Box<Io>),
    Closed,
}

struct Io {
    events: Events,
    socket: SocketFile,
    assets: AssetReader,
    admitted: u64,
    connections: BTreeMap<ClientId, Connection>,
    /// Those that were hung up on, each with the time by which it has to have taken its last frames.
    parting: Vec<(Connection, Duration)>,
    recorder: Option<Recorder>,
    timings: Option<TimingWriter>,
}

impl Server {
    pub fn new(session: Session, setup: Setup) -> Self {
        Self { session, state: State::New(Box::new(setup)) }
    }

    fn handle(&mut self, now: Duration, input: Input) {
        self.session.handle(now, input);
        self.dispatch(now);
    }

    fn dispatch(&mut self, now: Duration) {
        while let Some(output) = self.session.poll_output() {
            match (output, &mut self.state) {
                (Output::Log(level, text), _) => log::log!(level, "{text}"),
                (Output::Close, state) => {
                    *state = State::Closed;
                    // The page may stay for 20 s, and a pipeline would wait for it.
                    if self.session.snapshot().is_failure() {
                        log::logger().flush();
                        os::release_output();
                    }
                }
                (output, State::Serving(io)) => io
                    .carry_out(now, output)
                    .into_iter()
                    .for_each(|input| self.session.handle(now, input)),
                _ => {}
            }
        }
    }
}

impl Driver for Server {
    type Own = News;

    fn start(&mut self, events: &Events) -> io::Result<()> {
        let State::New(setup) = std::mem::replace(&mut self.state, State::Closed) else {
            return Ok(());
        };
        let Setup { listener, origin, assets, record } = *setup;
        let socket = listener.file.clone();
        let origin_watch = origin.pid().map(|pid| Arc::new(ExitWatch::new(pid)));
        if let (Origin::Loader(_), Some(game)) = (origin, &origin_watch) {
            sources::read_lifeline(game.clone(), events.clone())?;
        }
        let watched = sources::sample_processes(origin_watch, events.clone())?;
        sources::accept(listener, watched, events.clone())?;
        self.state = State::Serving(Box::new(Io {
            events: events.clone(),
            socket,
            admitted: 0,
            connections: BTreeMap::new(),
            parting: Vec::new(),
            recorder: record.map(|(path, timing)| Recorder::start(path, timing)).transpose()?,
            timings: assets
                .timings
                .clone()
                .map(|store| TimingWriter::start(store, events.clone()))
                .transpose()?,
            assets,
        }));
        self.dispatch(Duration::ZERO);
        Ok(())
    }

    fn poll_timeout(&mut self, now: Duration) -> Duration {
        self.session.poll_timeout(now)
    }

    fn turn(
        &mut self,
        now: Duration,
        last_frame: Duration,
        event: Option<Event<News>>,
    ) -> Option<Exit> {
        self.session.advance(now, last_frame);
        self.dispatch(now);
        if let State::Serving(io) = &mut self.state {
            io.parting.retain(|(connection, deadline)| {
                now < *deadline && !connection.writer.join_within(Duration::ZERO)
            });
        }
        match (event, &mut self.state) {
            (Some(Event::Window(report)), _) => self.handle(now, Input::Window(report)),
            (Some(Event::Interrupted), _) => self.handle(now, Input::Interrupted),
            (Some(Event::Own(News::Inputs(inputs, _handled))), _) => {
                inputs.into_iter().for_each(|input| self.handle(now, input))
            }
            (Some(Event::Own(News::Accepted(stream, watch))), State::Serving(io)) => {
                io.admit(stream, watch).into_iter().for_each(|input| self.handle(now, input))
            }
            (Some(Event::Own(News::Accepted(stream, _))), _) => {
                connection::refuse(&stream, "it is closing")
            }
            (None, _) => {}
        }
        self.session.exit()
    }

    fn snapshot(&self) -> Snapshot {
        self.session.snapshot()
    }
}

impl Io {
    fn admit(&mut self, stream: Stream, watch: Option<Arc<ExitWatch>>) -> Option<Input> {
        if self.connections.len() >= limits::CLIENTS {
            let why = format!("there are {} clients already", limits::CLIENTS);
            log::warn!("refused a client: {why}");
            connection::refuse(&stream, &why);
            return None;
        }
        self.admitted += 1;
        let (id, pid) = (ClientId(self.admitted), watch.as_ref().map(|watch| watch.pid));
        let opened = Connection::open(id, stream, watch, self.events.clone(), self.assets.clone());
        self.connections
            .insert(id, opened.inspect_err(|error| log::warn!("refused a client: {error}")).ok()?);
        Some(Input::Connected(id, pid))
    }

    /// Gives what the session has to hear of it, if anything.
    fn carry_out(&mut self, now: Duration, output: Output) -> Option<Input> {
        match output {
            Output::Send(id, mut reply) => {
                if let Reply::Status(status) = &mut reply {
                    status.notes = crate::notes::all();
                }
                if !self.connections.get(&id)?.send(&reply) {
                    return Some(Input::Fault(id, "it does not read what it is sent".into()));
                }
            }
            Output::HangUp(id) => {
                let mut connection = self.connections.remove(&id)?;
                connection.close();
                self.parting.push((connection, now + FLUSH_TIMEOUT));
            }
            Output::Record(line) => self.recorder.as_mut()?.write(line),
            Output::Learn(load, history) => self.timings.as_ref()?.write(load, history),
            Output::Log(..) | Output::Close => {}
        }
        None
    }
}

/// The files are finished before the socket goes, so that the next screen there finds them free.
impl Drop for Io {
    fn drop(&mut self) {
        (self.recorder, self.timings) = (None, None);
        self.socket.remove();
        let deadline = Instant::now() + FLUSH_TIMEOUT;
        self.connections.values_mut().for_each(Connection::close);
        for connection in
            self.connections.values().chain(self.parting.iter().map(|(connection, _)| connection))
        {
            connection.writer.join_by(deadline);
        }
    }
}
