//! The log that `--record` writes, `replay` reads and people edit: JSON Lines, a header first.

mod read;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use read::{Error, is_log, parse};

use crate::{Abort, ClientId, Event, Gate, Message, Timing, TransitionId, timing::seconds};

/// The format's version, in the header's `splash_log`.
pub const VERSION: u32 = 1;

/// A whole log.
#[derive(Clone, Debug, PartialEq)]
pub struct Log {
    /// The timing of every transition that does not bring its own.
    pub timing: Timing,
    /// Every line after the header, by time; lines of equal time are in file order.
    pub lines: Vec<Line>,
    /// Whether the file ended in the middle of a line.
    pub cut_off: bool,
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Time since the first screen appeared.
    pub at: Duration,
    /// For a message: when its client said it, by the client's clock set against the screen's.
    pub said: Option<Duration>,
    /// What happened.
    pub entry: Entry,
}

/// What a line can say.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// What the transition core was given.
    Input(Input),
    /// No frame was drawn for this long.
    Stall(Duration),
    /// What the core answered.
    Event(Event),
}

/// Everything that decides a transition's events, besides time.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A client said something.
    Message {
        /// Who said it.
        client: ClientId,
        /// The transition that it meant; without one, whichever is current.
        transition: Option<TransitionId>,
        /// What it said.
        message: Message,
    },
    /// A client went away.
    Disconnect(ClientId),
    /// The screen ended the transition itself: the player closed it, or the game is gone.
    Abort(Abort),
    /// From here on, this is what ends a fade.
    Frames(Frames),
    /// A fade has ended.
    Faded(Direction),
    /// From here on, these are all the holds that the theme's components have.
    Parts(Vec<PartHold>),
}

/// A hold of one of the theme's components.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartHold {
    /// The gate that is kept shut.
    pub gate: Gate,
    /// What it is kept shut for.
    pub owner: String,
    /// Whether the component is not a built-in one, so that `stuck` names it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub custom: bool,
}

/// What ends a fade, in place of frames on a 60 Hz clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Frames {
    /// The log's own `faded` lines.
    Recorded,
    /// Nothing: there is no picture, so the screen's own parts take no holds.
    None,
}

/// One of a transition's two fades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Towards fully opaque.
    In,
    /// Towards nothing.
    Out,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    splash_log: u32,
    #[serde(default)]
    timing: Timing,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Seconds(#[serde(with = "seconds")] Duration);

/// A line as it is spelt: `at`, and one of the other forms.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    at: Seconds,
    #[serde(skip_serializing_if = "Option::is_none")]
    said: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client: Option<ClientId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transition: Option<TransitionId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disconnect: Option<ClientId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    abort: Option<Abort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Frames>,
    #[serde(skip_serializing_if = "Option::is_none")]
    faded: Option<Direction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<PartHold>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stall: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<Event>,
}

/// The first line of a log, without its line ending.
pub fn header(timing: Timing) -> String {
    json(&Header { splash_log: VERSION, timing, about: None })
}

impl Line {
    /// A line with no time but the screen's own.
    pub fn new(at: Duration, entry: Entry) -> Self {
        Self { at, said: None, entry }
    }

    /// The line as JSON, without its line ending.
    pub fn into_json(self) -> String {
        let mut fields =
            Fields { at: Seconds(self.at), said: self.said.map(Seconds), ..Fields::default() };
        match self.entry {
            Entry::Input(Input::Message { client, transition, message }) => {
                fields.client = Some(client);
                fields.transition = transition;
                fields.message = Some(message);
            }
            Entry::Input(Input::Disconnect(client)) => fields.disconnect = Some(client),
            Entry::Input(Input::Abort(why)) => fields.abort = Some(why),
            Entry::Input(Input::Frames(frames)) => fields.frames = Some(frames),
            Entry::Input(Input::Faded(direction)) => fields.faded = Some(direction),
            Entry::Input(Input::Parts(holds)) => fields.parts = Some(holds),
            Entry::Stall(length) => fields.stall = Some(Seconds(length)),
            Entry::Event(event) => fields.event = Some(event),
        }
        json(&fields)
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("log types have no maps, so they always serialise")
}
