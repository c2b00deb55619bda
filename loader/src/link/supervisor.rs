//! The thread that gets a screen, and another for the next transition once that one has gone.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use platform::{screen::ScreenProcess, socket};

use super::{
    Link, connection,
    machine::{Machine, Next},
    spawner::{Lifeline, Spawner},
};
use crate::Error;

/// How long a screen may take to exit after a goodbye, which leaves room for the failure page.
const EXIT_TIMEOUT: Duration = Duration::from_secs(30);

/// Where a screen can be had.
pub struct Plan {
    pub running: Option<RunningScreen>,
    pub spawner: Option<Spawner>,
    /// Whether this process may be the game, and is no mere tool.
    pub game: bool,
}

/// A screen that someone else started.
pub struct RunningScreen {
    pub socket: PathBuf,
    /// How long it may take to listen.
    pub timeout: Duration,
    /// Only the environment names it, so it may have ended long ago.
    pub is_inherited: bool,
}

pub fn run(link: &Link, plan: &Plan, mut lifeline: Option<Lifeline>) {
    platform::block_signals();
    if let Some(RunningScreen { socket, timeout, is_inherited }) = &plan.running {
        let goes_on = |waited| !is_inherited || socket::may_be_starting(socket, waited);
        let why = match socket::connect_within(socket, *timeout, goes_on) {
            Ok(stream) => connection::run(link, &stream),
            Err(cause) => unreachable(socket, &cause),
        };
        link.update(|machine| machine.handle_disconnect(why));
    }
    let Some(spawner) = &plan.spawner else { return };
    for number in 1.. {
        let Some(Next::Start(socket)) =
            link.wait_until(Duration::MAX, |machine| machine.next_screen())
        else {
            link.update(Machine::finish);
            return;
        };
        let mut lifeline = lifeline.take().or_else(|| Lifeline::new().ok());
        let mut screen = spawner.spawn(&socket, number, link.window().id, lifeline.as_ref());
        let why = match &mut screen {
            Ok(screen) => talk(link, screen, &socket, lifeline.as_mut()),
            Err(error) => error.clone(),
        };
        let closed_cleanly =
            link.read(Machine::has_said_goodbye) == Some(true) && why != Error::Unresponsive;
        // Any other screen is killed before the game hears of it, so that it cannot cover the game.
        let leaving = screen.ok().filter(|_| closed_cleanly);
        link.update(|machine| machine.handle_disconnect(why));
        if let Some(mut screen) = leaving {
            screen.wait(EXIT_TIMEOUT);
        }
    }
}

fn talk(
    link: &Link,
    screen: &mut ScreenProcess,
    socket: &Path,
    mut lifeline: Option<&mut Lifeline>,
) -> Error {
    let leave_last_request = || {
        if let Some(lifeline) = &mut lifeline
            && let Some((request, receipt)) = link.wait_until(Duration::ZERO, Machine::last_request)
        {
            lifeline.write_last_request(&request);
            link.update(|_| drop(receipt));
        }
    };
    match (screen.connect(leave_last_request), screen.try_wait()) {
        (Ok(stream), _) => connection::run(link, &stream),
        (Err(cause), Ok(None)) => unreachable(socket, &cause),
        (Err(_), Ok(Some(status))) => Error::Start(format!("splash ended with {status}")),
        (Err(_), Err(_)) => Error::Start("splash ended".into()),
    }
}

fn unreachable(socket: &Path, cause: &io::Error) -> Error {
    Error::Unreachable { socket: socket.to_owned(), cause: cause.to_string() }
}
