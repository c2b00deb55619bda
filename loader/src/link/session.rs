//! One connection's threads: a writer, a reader, and the supervisor counting pings.

use std::{
    io::{BufReader, Write},
    mem,
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use interprocess::local_socket::Stream;
use protocol::{Abort, Event, Phase, Reply, Request, wire};

use super::{Link, State, conversation::Conversation, named};
use crate::{Error, platform};

/// Progress and status go out at most this often.
const REPORT_INTERVAL: Duration = Duration::from_micros(8_333);
const PING_INTERVAL: Duration = Duration::from_secs(1);
/// Pings are counted, not time, because the game may have been suspended along with the screen.
const PINGS_UNTIL_DEAD: u32 = 5;
/// A ping waits behind a burst of reports, so a screen that takes this many bytes counts as alive.
const CHUNK: usize = 64 << 10;

struct Session<'a> {
    link: &'a Link,
    stream: &'a Stream,
    /// The first reason for which it ended.
    ended: OnceLock<Error>,
}

/// Talks to a screen until the connection ends, and says why it did.
pub fn run(link: &Link, stream: &Stream, game: bool) -> Error {
    link.lock().conversation = Some(Conversation::new(game));
    let session = Session { link, stream, ended: OnceLock::new() };
    thread::scope(|scope| {
        let threads = [
            named("splash-writer").spawn_scoped(scope, || session.write()),
            named("splash-reader").spawn_scoped(scope, || drop(session.end(session.read()))),
        ];
        let why = match threads.iter().find_map(|thread| thread.as_ref().err()) {
            None => session.watch(),
            Some(error) => Error::Start(error.to_string()),
        };
        let why = session.end(why);
        // On Windows, hanging up ends only the reads and writes that have begun.
        while threads.iter().flatten().any(|thread| !thread.is_finished()) {
            platform::hang_up(stream);
            thread::sleep(Duration::from_micros(100));
        }
        why
    })
}

impl Session<'_> {
    fn end(&self, why: Error) -> Error {
        // Under the lock, so that no thread misses it between looking and sleeping.
        let _state = self.link.lock();
        self.link.changed.notify_all();
        self.ended.get_or_init(|| why).clone()
    }

    fn has_ended(&self) -> bool {
        self.ended.get().is_some()
    }

    fn watch(&self) -> Error {
        let resting = |state: &mut State| talk(state).is_resting() && !state.closing;
        let healthy = |state: &mut State| !self.has_ended() && !state.outbox.has_overflowed();
        let mut state = self.link.lock();
        loop {
            state = self.link.wait_while(state, Duration::MAX, |s| healthy(s) && resting(s));
            state = self.link.wait_while(state, PING_INTERVAL, healthy);
            if !healthy(&mut state) || talk(&mut state).unanswered >= PINGS_UNTIL_DEAD {
                return Error::Unresponsive;
            }
            let conversation = talk(&mut state);
            conversation.unanswered += 1;
            conversation.request(&Request::Ping(0));
            self.link.changed.notify_all();
        }
    }

    fn write(&self) {
        let mut frames = Vec::new();
        let mut reported = Instant::now();
        loop {
            let mut state = self.link.lock();
            let loading = talk(&mut state).is_loading() && !talk(&mut state).awaits_answer();
            let timeout = if loading {
                REPORT_INTERVAL.saturating_sub(reported.elapsed())
            } else {
                Duration::MAX
            };
            state = self.link.wait_while(state, timeout, |state| {
                let began = !loading && talk(state).is_loading() && !talk(state).awaits_answer();
                !self.has_ended() && !began && !has_work(state)
            });
            if self.has_ended() {
                return;
            }
            let due = reported.elapsed() >= REPORT_INTERVAL;
            if due {
                reported = Instant::now();
            }
            if compose(&mut state, due) {
                self.link.changed.notify_all();
            }
            mem::swap(&mut frames, &mut talk(&mut state).out);
            drop(state);
            for chunk in frames.chunks(CHUNK) {
                // If the write fails, so will the read, which may yet learn why.
                if (&*self.stream).write_all(chunk).is_err() {
                    return;
                }
                if chunk.len() == CHUNK {
                    talk(&mut self.link.lock()).unanswered = 0;
                }
            }
            frames.clear();
        }
    }

    fn read(&self) -> Error {
        let mut stream = BufReader::new(self.stream);
        let mut converse = || -> Result<String, wire::Error> {
            wire::read_greeting(&mut stream)?;
            loop {
                match wire::read(&mut stream)? {
                    Reply::Dropped(why) => return Ok(format!("it dropped this client: {why}")),
                    reply => self.receive(reply),
                }
            }
        };
        Error::Gone(converse().unwrap_or_else(|error| error.to_string()))
    }

    fn receive(&self, reply: Reply) {
        let mut state = self.link.lock();
        let mut touched = Vec::new();
        if let Reply::Welcome(_, Phase::Aborted(Abort::Closed))
        | Reply::Event(_, Event::Aborted(Abort::Closed)) = reply
            && !talk(&mut state).answered
        {
            touched.extend(talk(&mut state).close_unanswered());
            state.closed_unheard = touched.is_empty();
        }
        talk(&mut state).unanswered = 0;
        match reply {
            Reply::Welcome(..) => state.error = None,
            Reply::Pong(number) => state.flush_done = state.flush_done.max(number),
            Reply::Placed(placement) => state.placement = Some(placement),
            reply => touched.extend(talk(&mut state).receive(reply)),
        }
        drop(state);
        self.link.changed.notify_all();
        touched.iter().for_each(|tracker| tracker.notify());
    }
}

fn talk(state: &mut State) -> &mut Conversation {
    state.conversation.as_mut().expect("a session's threads end before its conversation")
}

fn has_work(state: &mut State) -> bool {
    let (queued, flush, closing) = (!state.outbox.is_empty(), state.flush_wanted, state.closing);
    let window = state.window.id;
    let conversation = talk(state);
    let pending =
        queued || flush > conversation.flush_sent || (closing && !conversation.said_goodbye);
    !conversation.out.is_empty()
        || window != conversation.window
        || (pending && !conversation.awaits_answer())
}

/// Encodes all that can go out now, and says whether the screen now owes an answer.
fn compose(state: &mut State, report_due: bool) -> bool {
    let Some(conversation) = &mut state.conversation else { return false };
    if mem::replace(&mut conversation.window, state.window.id) != state.window.id {
        conversation.request(&Request::Attach(state.window.id));
    }
    conversation.drain(&mut state.outbox);
    if conversation.awaits_answer() {
        return true;
    }
    let flush = state.flush_wanted > conversation.flush_sent;
    let goodbye = state.closing && !conversation.said_goodbye;
    if report_due || flush || goodbye {
        conversation.report();
    }
    if flush {
        conversation.flush_sent = state.flush_wanted;
        conversation.request(&Request::Ping(state.flush_wanted));
    }
    if goodbye {
        conversation.say_goodbye();
    }
    false
}
