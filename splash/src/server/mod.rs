//! The I/O round a session: the listener, the clients' threads, the recording and the timing files.
//!
//! One thread feeds the session and carries out its outputs. Until the session closes, that thread
//! waits on nothing but its channel: not on a client, the window, the disk or another process.

mod connection;
mod disk_queue;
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
use disk_queue::DiskQueue;
use interprocess::local_socket::Stream;
use main_loop::FLUSH_TIMEOUT;
pub use main_loop::{Event, SnapshotSource, run};
use protocol::{ClientId, Reply, limits, log::Line};
pub use recorder::record;
pub use timing_store::TimingStore;

use crate::{
    os::{self, Exit, ExitWatch, Listener, SocketFile},
    screen::Snapshot,
    session::{Input, Origin, Output, Session},
    threads,
    transition::LoadHistory,
};

/// What the server's own threads tell it.
pub enum ServerEvent {
    Accepted(Stream, Option<Arc<ExitWatch>>),
    /// With a channel that closes once they have been handled, if their sender waits for that.
    Inputs(Vec<Input>, Option<Sender<()>>),
}

type Events = Sender<Event<ServerEvent>>;

pub struct Server {
    session: Session,
    /// Until the session closes.
    io: Option<Io>,
}

struct Io {
    events: Events,
    socket: SocketFile,
    assets: AssetReader,
    admitted: u64,
    connections: BTreeMap<ClientId, Connection>,
    /// Those that were hung up on, each with the time by which it has to have taken its last frames.
    draining: Vec<(Connection, Duration)>,
    recorder: Option<DiskQueue<Line>>,
    timings: Option<DiskQueue<(String, LoadHistory)>>,
}

impl Server {
    pub fn start(
        session: Session,
        listener: Listener,
        assets: AssetReader,
        recorder: Option<DiskQueue<Line>>,
        events: Events,
    ) -> io::Result<Self> {
        let (origin, socket) = (session.origin(), listener.file.clone());
        let origin_watch = origin.pid().map(|pid| Arc::new(ExitWatch::new(pid)));
        if let (Origin::Loader(_), Some(game)) = (origin, &origin_watch) {
            sources::read_lifeline(game.clone(), events.clone())?;
        }
        let watched = sources::sample_processes(origin_watch, events.clone())?;
        sources::accept(listener, watched, events.clone())?;
        let timings = assets.timings.clone().map(|store| store.serve(events.clone()));
        let (timings, connections, draining) = (timings.transpose()?, BTreeMap::new(), Vec::new());
        let io =
            Io { events, socket, assets, admitted: 0, connections, draining, recorder, timings };
        let mut server = Self { session, io: Some(io) };
        server.dispatch(Duration::ZERO);
        Ok(server)
    }

    fn handle(&mut self, now: Duration, inputs: impl IntoIterator<Item = Input>) {
        for input in inputs {
            self.session.handle(now, input);
            self.dispatch(now);
        }
    }

    fn dispatch(&mut self, now: Duration) {
        while let Some(output) = self.session.poll_output() {
            match output {
                Output::Log(level, text) => log::log!(level, "{text}"),
                Output::Close => {
                    self.io = None;
                    // The page may stay for 20 s, and a pipeline would wait for it.
                    if self.session.snapshot().is_failure() {
                        drop(threads::spawn("release", || {
                            log::logger().flush();
                            os::release_output();
                        }));
                    }
                }
                _ => {
                    if let Some(input) = self.io.as_mut().and_then(|io| io.carry_out(now, output)) {
                        self.session.handle(now, input);
                    }
                }
            }
        }
    }
}

impl SnapshotSource for Server {
    type Own = ServerEvent;

    fn poll_timeout(&mut self, now: Duration) -> Duration {
        self.session.poll_timeout(now)
    }

    fn turn(
        &mut self,
        now: Duration,
        last_frame: Duration,
        event: Option<Event<ServerEvent>>,
    ) -> Option<Exit> {
        self.session.advance(now, last_frame);
        self.dispatch(now);
        if let Some(io) = &mut self.io {
            io.draining
                .retain(|(draining, by)| now < *by && !draining.writer.join_within(Duration::ZERO));
        }
        match event {
            Some(Event::Window(report)) => self.handle(now, [Input::Window(report)]),
            Some(Event::Interrupted) => self.handle(now, [Input::Interrupted]),
            Some(Event::Own(ServerEvent::Inputs(inputs, _handled))) => self.handle(now, inputs),
            Some(Event::Own(ServerEvent::Accepted(stream, watch))) => {
                let connected = self.io.as_mut().and_then(|io| io.admit(stream, watch));
                self.handle(now, connected);
            }
            None => {}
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
                self.draining.push((connection, now + FLUSH_TIMEOUT));
            }
            Output::Record(line) => self.recorder.as_mut()?.push(line),
            Output::Learn(load, history) => self.timings.as_mut()?.push((load, history)),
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
            self.connections.values().chain(self.draining.iter().map(|(connection, _)| connection))
        {
            connection.writer.join_by(deadline);
        }
    }
}
