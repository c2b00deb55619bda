//! When the process ends, so that no way of starting it leaves an orphan.

use std::time::Duration;

use protocol::{Abort, Message, Phase, Request};

use crate::os::{ProcessState, Termination};

/// How long a screen waits for a first client, and for a word once its parent has gone.
const CONTACT_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a transition may go on after its game or shell has ended, beyond what its timing needs.
const PLAY_OUT: Duration = Duration::from_secs(1);

/// Who the screen was started for, by process id.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// `loader` started it for this game.
    Loader(u32),
    /// A command of its own started it for this process: the demo's game, or `splash progress`.
    Owner(u32),
    /// `splash start`, from this shell.
    Shell(u32),
    /// `splash --socket`, from this parent, unless that had gone already.
    Parent(Option<u32>),
}

impl Origin {
    pub fn pid(self) -> Option<u32> {
        match self {
            Self::Loader(pid) | Self::Owner(pid) | Self::Shell(pid) => Some(pid),
            Self::Parent(pid) => pid,
        }
    }
}

#[derive(Clone, Copy)]
pub struct ExitInputs {
    pub phase: Phase,
    pub has_clients: bool,
    /// Whether a client that may be a game is connected, whose messages may still be on their way.
    pub has_game: bool,
    /// What the fades and the minimum display take, if nothing else is missing; else zero.
    pub playing_out: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub enum ExitReason {
    /// The last transition has ended.
    Over,
    /// Nobody is left to end the transition, if one is running.
    Abandoned(Abort),
    /// The game has ended badly before it could connect.
    Crashed(Option<Termination>),
    NeverContacted,
}

pub struct Lifetime {
    pub origin: Origin,
    stay: bool,
    /// Whether the origin's lifeline is open, and what was left in it.
    pub has_lifeline: bool,
    pub last_request: Option<Request>,
    origin_ended: Option<(Duration, ProcessState)>,
    last_heard: Option<Duration>,
}

impl Lifetime {
    pub fn new(origin: Origin, stay: bool) -> Self {
        let origin_ended = matches!(origin, Origin::Parent(None))
            .then_some((Duration::ZERO, ProcessState::Ended(None)));
        Self {
            origin,
            stay,
            has_lifeline: false,
            last_request: None,
            origin_ended,
            last_heard: None,
        }
    }

    /// Whether the end of this client's connection is as good as the end of the origin.
    pub fn is_origin(&self, client: u32) -> bool {
        matches!(self.origin, Origin::Loader(pid) | Origin::Owner(pid) if pid == client)
    }

    /// A screen that a game started has no terminal to fall back on: that is the game's.
    pub fn needs_picture(&self) -> bool {
        matches!(self.origin, Origin::Loader(_))
    }

    pub fn heard(&mut self, now: Duration) {
        self.last_heard = Some(now);
    }

    pub fn origin_ended(&mut self, now: Duration, state: ProcessState) {
        self.origin_ended.get_or_insert((now, state));
    }

    pub fn has_said_goodbye(&self) -> bool {
        self.last_request == Some(Request::Goodbye)
    }

    /// The reason of a `fail` that was left in the lifeline.
    pub fn take_failure(&mut self) -> Option<String> {
        match self.last_request.take_if(|request| *request != Request::Goodbye)? {
            Request::Message { message: Message::Fail(reason), .. } => Some(reason),
            _ => None,
        }
    }

    pub fn exit_reason(&self, now: Duration, inputs: ExitInputs) -> Option<ExitReason> {
        let up = inputs.phase.is_up();
        if !up && !self.stay {
            return Some(ExitReason::Over);
        }
        let quiet_since =
            |since: Duration| now.saturating_sub(since.max(self.last_heard.unwrap_or_default()));
        let played_out =
            |quiet: Duration| !(up || inputs.has_game) || quiet >= PLAY_OUT + inputs.playing_out;
        match (self.origin, self.origin_ended) {
            (Origin::Parent(_), _) if self.last_heard.is_none() && now >= CONTACT_TIMEOUT => {
                Some(ExitReason::NeverContacted)
            }
            (_, None) => None,
            (Origin::Loader(_) | Origin::Owner(_), Some((ended, state))) => {
                let is_explained =
                    self.last_heard.is_some() || state.is_normal() || self.has_said_goodbye();
                let reason = if is_explained {
                    ExitReason::Abandoned(Abort::Cancelled)
                } else {
                    ExitReason::Crashed(state.termination())
                };
                played_out(now - ended).then_some(reason)
            }
            _ if inputs.has_clients => None,
            (Origin::Shell(_), Some((ended, _))) => {
                played_out(quiet_since(ended)).then_some(ExitReason::Abandoned(Abort::Cancelled))
            }
            (Origin::Parent(_), Some((ended, _))) => (quiet_since(ended) >= CONTACT_TIMEOUT)
                .then_some(ExitReason::Abandoned(Abort::Lost)),
        }
    }
}
