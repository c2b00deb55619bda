//! One connection's I/O: a writer, a reader, and the supervisor's timer for pings.

use std::{
    io::{BufReader, Write},
    sync::OnceLock,
    thread,
    time::Duration,
};

use interprocess::local_socket::Stream;
use protocol::{Reply, wire};

use super::{Link, machine::Machine};
use crate::{Error, clock::clock};

/// A ping waits behind a burst of reports, so a screen that takes this many bytes counts as alive.
const CHUNK: usize = 64 << 10;

struct Connection<'a> {
    link: &'a Link,
    stream: &'a Stream,
    /// The first reason for which it ended.
    ended: OnceLock<Error>,
}

/// Talks to a screen until the connection ends, and says why it did.
pub fn run(link: &Link, stream: &Stream) -> Error {
    link.update(|machine| machine.handle_connect(clock()));
    let connection = Connection { link, stream, ended: OnceLock::new() };
    let named = |name: &str| thread::Builder::new().name(name.into());
    thread::scope(|scope| {
        let threads = [
            named("splash-writer").spawn_scoped(scope, || _ = connection.write()),
            named("splash-reader").spawn_scoped(scope, || drop(connection.end(connection.read()))),
        ];
        let why = connection.end(match threads.iter().find_map(|thread| thread.as_ref().err()) {
            None => connection.ping(),
            Some(error) => Error::Start(error.to_string()),
        });
        platform::socket::hang_up(stream);
        // On Windows, hanging up ends only the reads and writes that have begun.
        while cfg!(windows) && threads.iter().flatten().any(|thread| !thread.is_finished()) {
            platform::socket::hang_up(stream);
            thread::sleep(Duration::from_micros(100));
        }
        why
    })
}

impl Connection<'_> {
    fn end(&self, why: Error) -> Error {
        let why = self.ended.get_or_init(|| why).clone();
        self.link.update(|_| ());
        why
    }

    fn has_ended(&self) -> bool {
        self.ended.get().is_some()
    }

    /// Returns once the screen counts as dead, or the connection has ended otherwise.
    fn ping(&self) -> Error {
        let is_due = |machine: &mut Machine| match machine.next_ping(clock()) {
            due if self.has_ended() || due.is_some_and(|due| due <= clock()) => Ok(()),
            due => Err(due),
        };
        while self.link.drive(is_due).is_some()
            && !self.has_ended()
            && self.link.update(|machine| machine.ping(clock())) == Some(true)
        {}
        Error::Unresponsive
    }

    fn write(&self) -> Option<()> {
        loop {
            let transmit = self.link.drive(|machine| match self.has_ended() {
                true => Ok(None),
                false => {
                    machine.poll_transmit(clock()).map(Some).ok_or_else(|| machine.next_report())
                }
            })??;
            for chunk in transmit.bytes.chunks(CHUNK) {
                // If the write fails, so will the read, which may yet learn why.
                (&*self.stream).write_all(chunk).ok()?;
                if chunk.len() == CHUNK {
                    self.link.update(Machine::handle_sign_of_life);
                }
            }
            if !transmit.receipts.is_empty() {
                self.link.update(|_| drop(transmit));
            }
        }
    }

    fn read(&self) -> Error {
        let mut stream = BufReader::new(self.stream);
        let mut talk = || -> Result<String, wire::Error> {
            wire::read_greeting(&mut stream)?;
            loop {
                match wire::read(&mut stream)? {
                    Reply::Dropped(why) => return Ok(format!("it dropped this client: {why}")),
                    reply => self.link.update(|machine| machine.handle_reply(reply, clock())),
                };
            }
        };
        Error::Gone(talk().unwrap_or_else(|error| error.to_string()))
    }
}
