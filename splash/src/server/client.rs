//! One connection's two threads. Both block freely, so that the server's thread never has to.

use std::{
    convert::Infallible,
    io::{self, BufReader, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use interprocess::local_socket::Stream;
use loader::platform::hang_up;
use protocol::{ClientId, Message, Reply, Request, Timing, limits, wire};

use super::{Command, Timings, teacher::load_name};
use crate::{
    theme::{Library, Theme},
    transition::LoadHistory,
};

/// Reads are at least this far apart, and of at most 8 KiB. A flood then costs about a tenth of a
/// core, and it is the flooder that waits.
const READ_INTERVAL: Duration = Duration::from_millis(2);
/// Past this many requests that await the server's thread, nothing more is read.
const IN_FLIGHT: usize = 256;
/// Bytes that may await a client that is not reading.
const BACKLOG: usize = 1 << 20;

/// What a queued frame takes in memory beyond its bytes.
const OVERHEAD: usize = 64;

/// Travels with a request; its reader counts those that are not yet dropped.
pub struct Receipt(#[expect(dead_code, reason = "only counted")] Arc<()>);

/// What it takes to read what a `begin` needs from the disk.
#[derive(Clone)]
pub struct Styles {
    pub library: Library,
    /// The screen's own, since a theme has none.
    pub delay: Duration,
    pub timings: Option<Timings>,
}

/// What comes with a `begin`.
pub struct Dressing {
    pub theme: Option<Arc<Theme>>,
    /// For if it turns out to be the screen's first transition, and for if it does not.
    pub memories: [Option<LoadHistory>; 2],
}

pub struct Connection {
    stream: Arc<Stream>,
    frames: Option<Sender<Vec<u8>>>,
    backlog: Arc<AtomicUsize>,
    writer: JoinHandle<()>,
}

impl Connection {
    pub fn open(
        id: ClientId,
        stream: Stream,
        commands: Sender<Command>,
        styles: Styles,
    ) -> io::Result<Self> {
        let (stream, backlog) = (Arc::new(stream), Arc::new(AtomicUsize::new(0)));
        let (frames, queue) = mpsc::channel();
        let shared = (stream.clone(), backlog.clone());
        let writer = crate::spawn("writer", move || write(&shared.0, &queue, &shared.1))?;
        let connection = Self { stream: stream.clone(), frames: Some(frames), backlog, writer };
        crate::spawn("reader", move || {
            let fault = match read(id, &stream, &commands, &styles) {
                Err(wire::Error::Closed) => None,
                Err(fault) => Some(fault.to_string()),
            };
            let _ = commands.send(Command::Ended(id, fault));
        })?;
        Ok(connection)
    }

    pub fn send(&self, reply: &Reply) {
        let mut frame = Vec::new();
        wire::encode(reply, &mut frame);
        if let Some(frames) = self.frames.as_ref().filter(|_| !self.is_backed_up()) {
            self.backlog.fetch_add(frame.len() + OVERHEAD, Relaxed);
            // If the writer has ended, the reader is about to say so.
            let _ = frames.send(frame);
        }
    }

    pub fn is_backed_up(&self) -> bool {
        self.backlog.load(Relaxed) > BACKLOG
    }

    /// Has the writer hang up once it has sent what is queued.
    pub fn close(&mut self) {
        self.frames = None;
    }

    pub fn is_flushed(&self) -> bool {
        self.writer.is_finished()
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
        crate::desktop::drain(stream)
    };
    // After a failed write the client has gone, but what it sent may still be there to read.
    if send().is_ok() {
        hang_up(stream);
    }
}

fn read(
    id: ClientId,
    stream: &Stream,
    commands: &Sender<Command>,
    styles: &Styles,
) -> Result<Infallible, wire::Error> {
    let (batch, receipts) = (Vec::new(), Arc::new(()));
    let paced = Paced { stream, next: Instant::now(), commands, batch, receipts };
    let mut stream = BufReader::with_capacity(8 * 1024, paced);
    wire::read_greeting(&mut stream)?;
    loop {
        let mut request = wire::read(&mut stream).inspect_err(|_| stream.get_mut().pass_on())?;
        let (dressing, paced) = (dress(&mut request, styles), stream.get_mut());
        paced.batch.push(Command::Request(id, request, dressing, Receipt(paced.receipts.clone())));
    }
}

/// Reads a `begin`'s files here, where a slow disk holds up this client alone. Its theme's timing
/// goes into the message, so that a recording replays without the theme.
fn dress(request: &mut Request, styles: &Styles) -> Option<Box<Dressing>> {
    let Request::Message { message: Message::Begin(begin), .. } = request else { return None };
    let theme =
        begin.theme.as_deref().map(|theme| Theme::load_or_minimal(theme.as_ref(), &styles.library));
    let themes_own = theme.as_ref().map(|theme| Timing { delay: styles.delay, ..theme.timing });
    begin.timing = begin.timing.or(themes_own).map(crate::desktop::fitted);
    let name = begin.name.as_deref().map(|name| limits::cut(name, limits::NAME));
    let memories =
        [true, false].map(|is_first| styles.timings.as_ref()?.read(load_name(name, is_first)));
    Some(Box::new(Dressing { theme, memories }))
}

struct Paced<'a> {
    stream: &'a Stream,
    next: Instant,
    commands: &'a Sender<Command>,
    /// All that one read has brought, so that it wakes the server's thread once.
    batch: Vec<Command>,
    receipts: Arc<()>,
}

impl Paced<'_> {
    fn pass_on(&mut self) {
        if !self.batch.is_empty() {
            // It fails only as the process ends.
            let _ = self.commands.send(Command::Several(std::mem::take(&mut self.batch)));
        }
    }
}

impl Read for Paced<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        /// A short exchange, such as a handshake and a `begin`, goes through at once.
        const BURST: Duration = READ_INTERVAL.saturating_mul(8);

        self.pass_on();
        while Arc::strong_count(&self.receipts) > IN_FLIGHT {
            thread::sleep(READ_INTERVAL);
        }
        let now = Instant::now();
        thread::sleep(self.next.saturating_duration_since(now + BURST));
        self.next = self.next.max(now) + READ_INTERVAL;
        self.stream.read(buffer)
    }
}
