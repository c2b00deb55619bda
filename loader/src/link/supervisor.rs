//! Getting a screen, and another for the next transition once that one has gone.

use std::{path::Path, sync::MutexGuard, thread, time::Duration};

use interprocess::local_socket::Stream;

use super::{Link, Plan, State, session};
use crate::{Error, platform, spawn::Screen};

/// How long a screen that this process started may take to listen: as long as five pings.
const STARTING: Duration = Duration::from_secs(5);
/// How long it may take to exit after a goodbye, which leaves room for the failure page.
const LEAVING: Duration = Duration::from_secs(30);

pub fn run(link: &Link, plan: &Plan) {
    platform::block_signals();
    if let Some(socket) = &plan.running {
        let why = match connect(socket, plan.patience, || None) {
            Ok(stream) => session::run(link, &stream, plan.game),
            Err(error) => error,
        };
        let more = plan.spawner.is_some();
        lose_screen(link, link.lock(), why, more, more);
    }
    let Some(spawner) = &plan.spawner else { return };
    while let Some(socket) = next_socket(link) {
        let mut screen = spawner.spawn(&socket, link.window().id);
        let why = match &mut screen {
            Ok(screen) => converse(link, plan, screen, &socket),
            Err(error) => error.clone(),
        };
        let state = link.lock();
        let conversation = state.conversation.as_ref();
        // A screen that never answered would only fail the same `begin` again.
        let retry = conversation.is_some_and(|conversation| conversation.answered);
        let parted = conversation.is_some_and(|conversation| conversation.said_goodbye)
            && why != Error::Unresponsive;
        drop(state);
        // A dead screen goes before the game hears of it, so that it cannot cover the game.
        let leaving = screen.ok().filter(|_| parted);
        lose_screen(link, link.lock(), why, retry, true);
        if let Some(mut screen) = leaving {
            screen.wait(LEAVING);
        }
    }
}

fn converse(link: &Link, plan: &Plan, screen: &mut Screen, socket: &Path) -> Error {
    match connect(socket, STARTING, || screen.ended()) {
        Ok(stream) => session::run(link, &stream, plan.game),
        Err(error) => error,
    }
}

/// Tries until `patience` has been slept away, or `ended` says that there is no point.
fn connect(
    socket: &Path,
    mut patience: Duration,
    mut ended: impl FnMut() -> Option<String>,
) -> Result<Stream, Error> {
    let mut pause = Duration::from_micros(500);
    loop {
        let cause = match platform::connect(socket) {
            Ok(stream) => return Ok(stream),
            Err(cause) => cause,
        };
        if let Some(how) = ended() {
            return Err(Error::Start(how));
        }
        if patience.is_zero() {
            return Err(Error::Unreachable { socket: socket.to_owned(), cause: cause.to_string() });
        }
        pause = (2 * pause).min(Duration::from_millis(10)).min(patience);
        patience -= pause;
        thread::sleep(pause);
    }
}

/// Waits until a screen is wanted, and gives its socket; or `None` once none ever will be.
fn next_socket(link: &Link) -> Option<std::path::PathBuf> {
    let idle = |state: &mut State| !state.expects_screen() && !state.closing;
    let state = link.wait_while(link.lock(), Duration::MAX, idle);
    // A game that is leaving has no use for a new window.
    if state.closing {
        let why = state.error.clone().unwrap_or_else(|| Error::Gone("the game closed it".into()));
        lose_screen(link, state, why, false, false);
        return None;
    }
    state.socket.clone()
}

/// Tells every handle that its screen has gone. With `retry`, a `begin` that had no answer is kept
/// for the next screen; without `more`, there will be no next screen.
fn lose_screen(link: &Link, mut state: MutexGuard<'_, State>, why: Error, retry: bool, more: bool) {
    let conversation = state.conversation.take();
    let mut trackers = conversation.map(|c| c.end(&mut state.outbox)).unwrap_or_default();
    trackers.extend(state.outbox.abandon(retry));
    trackers.iter().for_each(|tracker| tracker.lose_screen());
    state.socket = state.outbox.has_begin().then(platform::fresh_socket);
    state.error = Some(why);
    state.placement = None;
    state.finished = !more;
    drop(state);
    link.changed.notify_all();
    trackers.iter().for_each(|tracker| tracker.notify());
}
