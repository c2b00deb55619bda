//! One connection's two threads. Both block freely, so that the server's thread never has to.

use std::{
    convert::Infallible,
    io::{self, BufReader, Read, Write},
    mem,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use interprocess::local_socket::Stream;
use platform::socket::hang_up;
use protocol::{Begin, ClientId, Message, Reply, Request, Timing, limits, wire};

use super::{Event, Events, ServerEvent, TimingStore, sources};
use crate::{
    desktop,
    os::{self, ExitWatch, ProcessState},
    session::{BeginAssets, Input, load_name},
    theme::{Library, Theme},
    threads::{Thread, catch_panic, spawn},
    transition::plain_text,
};

/// Reads are at least this far apart, and of at most 8 KiB. A flood then costs about a tenth of a
/// core, and it is the flooder that waits.
const READ_INTERVAL: Duration = Duration::from_millis(2);
/// Bytes that may await a client that is not reading.
const BACKLOG: usize = 1 << 20;

/// What a queued frame takes in memory beyond its bytes.
const OVERHEAD: usize = 64;

/// Reads what a `begin` needs from the disk, on its client's thread, where a slow disk holds up no other.
#[derive(Clone)]
pub struct AssetReader {
    pub library: Library,
    /// The screen's own, since a theme has none.
    pub delay: Duration,
    pub timings: Option<TimingStore>,
}

impl AssetReader {
    /// The theme's timing goes into the message, so that a recording replays without the theme.
    fn read(&self, begin: &mut Begin) -> BeginAssets {
        let load = |theme: &str| Theme::load_or_minimal(theme.as_ref(), &self.library);
        let theme = begin.theme.as_deref().map(load);
        let themes_own = theme.as_ref().map(|theme| Timing { delay: self.delay, ..theme.timing });
        begin.timing = begin.timing.or(themes_own).map(desktop::fit_timing);
        let name = begin.name.as_deref().map(|name| plain_text(name, limits::NAME));
        let read = |is_first| self.timings.as_ref()?.read(load_name(name.as_deref(), is_first));
        let history = |is_first| read(is_first).unwrap_or_default();
        let first_history = history(true);
        // A named load has one history, whenever it comes.
        let later_history = if name.is_some() { first_history.clone() } else { history(false) };
        BeginAssets { theme, first_history, later_history }
    }
}

pub struct Connection {
    stream: Arc<Stream>,
    frames: Option<Sender<Vec<u8>>>,
    backlog: Arc<AtomicUsize>,
    pub writer: Thread,
}

impl Connection {
    pub fn open(
        id: ClientId,
        stream: Stream,
        watch: Option<Arc<ExitWatch>>,
        events: Events,
        assets: AssetReader,
    ) -> io::Result<Self> {
        let (stream, backlog) = (Arc::new(stream), Arc::new(AtomicUsize::new(0)));
        let (frames, queue) = mpsc::channel();
        let shared = (stream.clone(), backlog.clone());
        let writer = spawn("writer", move || write(&shared.0, &queue, &shared.1))?;
        let connection = Self { stream: stream.clone(), frames: Some(frames), backlog, writer };
        spawn("reader", move || {
            let pid = watch.as_ref().map(|watch| watch.pid);
            let end = match catch_panic(|| read(id, pid, &stream, &events, &assets)) {
                Some(Err(wire::Error::Closed)) => Input::Disconnected(
                    id,
                    watch.map_or(ProcessState::Ended(None), |watch| watch.state()),
                ),
                Some(Err(fault)) => Input::Fault(id, fault.to_string()),
                None => Input::Fault(id, "reading its request panicked".into()),
            };
            sources::send(&events, end);
        })?;
        Ok(connection)
    }

    /// Says `false`, and sends nothing, if too much is waiting already.
    pub fn send(&self, reply: &Reply) -> bool {
        let mut frame = Vec::new();
        wire::encode(reply, &mut frame);
        let has_room = self.backlog.fetch_add(frame.len() + OVERHEAD, Relaxed) <= BACKLOG;
        if let Some(frames) = self.frames.as_ref().filter(|_| has_room) {
            // If the writer has ended, the reader is about to say so.
            let _ = frames.send(frame);
        }
        has_room
    }

    /// Has the writer hang up once it has sent what is queued.
    pub fn close(&mut self) {
        self.frames = None;
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        hang_up(&self.stream);
    }
}

/// Tells a client that there is no room for it. A new socket takes this much without blocking.
pub fn refuse(stream: &Stream, why: &str) {
    let mut bytes = wire::greeting();
    wire::encode(&Reply::Dropped(why.into()), &mut bytes);
    // A client that has gone needs no telling.
    let _ = (&*stream).write_all(&bytes);
}

fn write(mut stream: &Stream, frames: &Receiver<Vec<u8>>, backlog: &AtomicUsize) {
    let mut send = || {
        stream.write_all(&wire::greeting())?;
        for frame in frames {
            stream.write_all(&frame)?;
            backlog.fetch_sub(frame.len() + OVERHEAD, Relaxed);
        }
        os::drain(stream)
    };
    // After a failed write the client has gone, but what it sent may still be there to read.
    if send().is_ok() {
        hang_up(stream);
    }
}

fn read(
    id: ClientId,
    mut pid: Option<u32>,
    stream: &Stream,
    events: &Events,
    assets: &AssetReader,
) -> Result<Infallible, wire::Error> {
    let paced = Paced { stream, next: Instant::now(), events, batch: Vec::new(), handled: None };
    let mut stream = BufReader::with_capacity(8 * 1024, paced);
    wire::read_greeting(&mut stream)?;
    loop {
        let mut request = wire::read(&mut stream).inspect_err(|_| stream.get_mut().send_batch())?;
        let batch = &mut stream.get_mut().batch;
        let assets = match &mut request {
            Request::Message { message: Message::Begin(begin), .. } => {
                Some(Box::new(assets.read(begin)))
            }
            _ => None,
        };
        // The first client has no game to be a child of, and is spared the wait.
        let takes_screen = assets.is_some() || matches!(request, Request::Attach(_));
        if let Some(pid) = pid.take_if(|_| takes_screen && id != ClientId(1)) {
            batch.push(Input::Ancestors(id, os::ancestors(pid).collect()));
        }
        batch.push(Input::Request(id, request, assets));
    }
}

/// A stream that is read no faster than the server's thread keeps up.
struct Paced<'a> {
    stream: &'a Stream,
    next: Instant,
    events: &'a Events,
    /// All that one read has brought, so that it wakes the server's thread once.
    batch: Vec<Input>,
    /// Closes once the last batch has been handled.
    handled: Option<Receiver<()>>,
}

impl Paced<'_> {
    fn send_batch(&mut self) {
        if !self.batch.is_empty() {
            let (receipt, handled) = mpsc::channel();
            self.handled.replace(handled).map(|earlier| earlier.recv());
            // It fails only as the process ends.
            let _ = self
                .events
                .send(Event::Own(ServerEvent::Inputs(mem::take(&mut self.batch), Some(receipt))));
        }
    }
}

impl Read for Paced<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// A short exchange, such as a handshake and a `begin`, goes through at once.
        const BURST: Duration = READ_INTERVAL.saturating_mul(8);

        self.send_batch();
        let now = Instant::now();
        thread::sleep(self.next.saturating_duration_since(now + BURST));
        self.next = self.next.max(now) + READ_INTERVAL;
        self.stream.read(buffer)
    }
}
