//! What a client sends.
//!
//! A variant's position is its number on the wire, and a released variant never changes: add new
//! ones at the end. bincode cannot read skipped fields, so none is skipped.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{GameWindow, TaskReport, Timing, limits};

/// A connection's number, counted from 1 by the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClientId(pub u64);

/// A transition's number, counted from 1 by the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TransitionId(pub u64);

impl TransitionId {
    /// In a message: the transition that this client's latest `begin` or `Join` was attached to, if
    /// it was. It lets a client that is about to exit send `fail` without waiting for that answer.
    pub const LAST_ATTACHED: Self = Self(0);
}

/// A point in a transition that stays shut while anything holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Gate {
    /// Before `shown`: the screen does not count as covering the game yet.
    Show,
    /// Before `loading_completed`: the picture stays up.
    Completion,
    /// Before `hidden`: the picture leaves, but play does not start.
    Hide,
}

impl Gate {
    /// Every gate, in the order in which they open.
    pub const ALL: [Self; 3] = [Self::Show, Self::Completion, Self::Hide];
}

impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Show => "show",
            Self::Completion => "completion",
            Self::Hide => "hide",
        })
    }
}

impl FromStr for Gate {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|gate| gate.to_string().eq_ignore_ascii_case(name))
            .ok_or("the gates are show, completion and hide")
    }
}

/// One owner's claim on one gate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hold {
    /// The gate that is kept shut.
    pub gate: Gate,
    /// What it is kept shut for, as a `stuck` warning will name it.
    pub owner: String,
}

impl Hold {
    /// A hold whose owner's name is cut to [`limits::NAME`].
    pub fn new(gate: Gate, owner: &str) -> Self {
        Self { gate, owner: limits::cut(owner, limits::NAME).to_owned() }
    }
}

/// How a transition starts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Begin {
    /// Holds that cannot lose a race with their gate.
    pub holds: Vec<Hold>,
    /// Drive only until another client begins.
    pub launcher: bool,
    /// What is being loaded.
    pub name: Option<String>,
    /// A theme in place of the screen's own.
    pub theme: Option<String>,
    /// Timing in place of the theme's.
    pub timing: Option<Timing>,
}

/// What a client says about a transition.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// Claim the screen, or bring it up again.
    Begin(Begin),
    /// How much is loaded, from 0 to 1.
    Progress(f32),
    /// What is being loaded now.
    Status(String),
    /// Keep a gate shut.
    Hold(Hold),
    /// Stop keeping it shut.
    Release(Hold),
    /// Loading has ended well.
    Complete,
    /// Loading was called off.
    Cancel,
    /// Loading has ended badly, for this reason.
    Fail(String),
    /// Answer the theme's "press any key", as for a gamepad's button.
    Dismiss,
    /// Someone waits for `shown`, so the delay before showing has to end.
    Reveal,
    /// Esc closes the screen, as closing its window does.
    CloseOnEsc,
    /// A task is new, or has changed.
    Task(TaskReport),
}

/// One frame from a client.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The first frame, which ends the handshake. Answered with `Welcome`.
    Hello {
        /// The client's process, as the client sees it.
        pid: u32,
        /// Whether it may be the game, whose death before `begin` loses the screen.
        game: bool,
    },
    /// A message. `begin` is answered with `Attached` or `Refused`.
    Message {
        /// The transition that is meant; without one, whichever is current.
        transition: Option<TransitionId>,
        /// What is said.
        message: Message,
    },
    /// Take part in the current transition as a helper. Answered with `Attached`.
    Join,
    /// Answered with `Pong` once all that came before has been acted on.
    Ping(u64),
    /// The client is leaving of its own accord. The screen hangs up.
    Goodbye,
    /// The window to stay above, for as long as this client is connected.
    Attach(Option<GameWindow>),
    /// Answered with `Status`.
    Status {
        /// How many holds to leave out, since they may not all fit one frame.
        skip: u32,
    },
    /// The messages that follow were said at this many microseconds on the client's own clock. The
    /// first one gives the present, by which the screen sets that clock against its own.
    Clock(u64),
}
