//! What happens in a transition.
//!
//! New variants go at the end. A client skips an event that it does not know. It cannot skip an
//! abort, a refusal or a phase, which it may be waiting for, so there it reads an unknown variant as
//! the most general known one. Those three therefore gain only variants without fields.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Gate, Hold};

/// Why a transition ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", remote = "Self")]
pub enum Abort {
    /// A client called it off, or the screen was told to stop.
    Cancelled,
    /// A client reported a failure.
    Failed,
    /// The player closed the window.
    Closed,
    /// The driver went away without finishing.
    Lost,
    /// A new transition took its place.
    Superseded,
}

impl fmt::Display for Abort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Cancelled => "cancelled",
            Self::Failed => "failed",
            Self::Closed => "closed",
            Self::Lost => "lost",
            Self::Superseded => "superseded",
        })
    }
}

/// Why a message was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", remote = "Self")]
pub enum Rejection {
    /// `begin` came while another client's transition was running.
    Busy,
    /// The client already has [`limits::HOLDS`](crate::limits::HOLDS) holds.
    TooManyHolds,
}

/// On the wire, reads a number past the listed variants as the first. A log's words stay strict.
macro_rules! unknown_is_first {
    ($name:ident: $($variant:ident),+) => {
        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, to)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                if from.is_human_readable() {
                    return Self::deserialize(from);
                }
                let known = [$(Self::$variant),+];
                Ok(*known.get(u32::deserialize(from)? as usize).unwrap_or(&known[0]))
            }
        }
    };
}

unknown_is_first!(Abort: Cancelled, Failed, Closed, Lost, Superseded);
unknown_is_first!(Rejection: Busy, TooManyHolds);

/// Something that happened in a transition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Event {
    /// The screen covers the game: the old scene can go.
    Shown,
    /// Loading is over and the screen is about to leave.
    LoadingCompleted,
    /// The screen is gone: play can start.
    Hidden,
    /// The transition ended early. Nothing follows.
    Aborted(Abort),
    /// To a launcher: another client now drives.
    Yielded,
    /// A gate has been waited on for ten seconds.
    Stuck {
        /// The gate.
        gate: Gate,
        /// Who holds it, sorted.
        owners: Vec<String>,
    },
    /// To its sender: this hold came after its gate had opened.
    Late(Hold),
    /// To its sender: a message was refused.
    Rejected(Rejection),
}

/// Where a transition stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WirePhase")]
pub enum Phase {
    /// Before `shown`.
    Appearing,
    /// After `shown`, while the game loads.
    Shown,
    /// After `loading_completed`, while the screen leaves.
    Leaving,
    /// After `hidden`.
    Hidden,
    /// After an abort.
    Aborted(Abort),
}

#[derive(Deserialize)]
enum WirePhase {
    Appearing,
    Shown,
    Leaving,
    Hidden,
    Aborted(Abort),
    #[serde(other)]
    Unknown,
}

impl From<WirePhase> for Phase {
    fn from(phase: WirePhase) -> Self {
        match phase {
            WirePhase::Appearing | WirePhase::Unknown => Self::Appearing,
            WirePhase::Shown => Self::Shown,
            WirePhase::Leaving => Self::Leaving,
            WirePhase::Hidden => Self::Hidden,
            WirePhase::Aborted(why) => Self::Aborted(why),
        }
    }
}

impl Phase {
    /// The gate that opens next, while the screen is up.
    pub fn next_gate(self) -> Option<Gate> {
        match self {
            Self::Appearing => Some(Gate::Show),
            Self::Shown => Some(Gate::Completion),
            Self::Leaving => Some(Gate::Hide),
            Self::Hidden | Self::Aborted(_) => None,
        }
    }

    /// The phase that follows the opening of `gate`, and the event that announces it.
    pub fn past(gate: Gate) -> (Self, Event) {
        match gate {
            Gate::Show => (Self::Shown, Event::Shown),
            Gate::Completion => (Self::Leaving, Event::LoadingCompleted),
            Gate::Hide => (Self::Hidden, Event::Hidden),
        }
    }

    /// Whether the screen is up: neither hidden nor aborted.
    pub fn is_up(self) -> bool {
        self.next_gate().is_some()
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Appearing => f.write_str("appearing"),
            Self::Shown => f.write_str("shown"),
            Self::Leaving => f.write_str("leaving"),
            Self::Hidden => f.write_str("hidden"),
            Self::Aborted(why) => why.fmt(f),
        }
    }
}
