//! What goes into a session, and what comes out.

use std::{collections::HashMap, sync::Arc, time::Duration};

use protocol::{ClientId, Placement, Reply, Request, log::Line};

use crate::{
    os::{Activity, ProcessState},
    screen::FrameOutcome,
    theme::Theme,
    transition::LoadHistory,
};

pub enum Input {
    /// With the client's process, if the system tells.
    Connected(ClientId, Option<u32>),
    /// A client's parent, its parent and so on, ahead of its first `begin` or `Attach`.
    Ancestors(ClientId, Vec<u32>),
    Request(ClientId, Request, Option<Box<BeginAssets>>),
    Disconnected(ClientId, ProcessState),
    /// A client has broken the protocol, and has to go.
    Fault(ClientId, String),
    Lifeline(Lifeline),
    /// What the origin and the clients' processes are doing, twice a second.
    Sampled(HashMap<u32, Activity>),
    /// The history of the start-up, for as long as nobody has begun.
    History(LoadHistory),
    Window(WindowReport),
    Interrupted,
}

/// What is read from the disk for a `begin`.
#[derive(Default)]
pub struct BeginAssets {
    pub theme: Option<Arc<Theme>>,
    /// For if it turns out to be the screen's first transition, and for if it does not.
    pub first_history: LoadHistory,
    pub later_history: LoadHistory,
}

/// News from the pipe that a game gives the screen that it starts. All its forks hold the pipe open too.
pub enum Lifeline {
    Opened,
    /// `fail` or a goodbye, from a game that may be gone before the socket could carry it.
    LastRequest(Request),
    Closed(ProcessState),
}

/// What the window tells the session.
#[derive(Debug)]
pub enum WindowReport {
    /// What came of a frame that showed this revision of the view.
    Presented(u64, FrameOutcome),
    /// There was no frame from `since` for `length`.
    Stalled {
        since: Duration,
        length: Duration,
    },
    /// The player closed the window.
    Closed,
    /// The player pressed a key, clicked or touched.
    Pressed,
    Placed(Placement),
    /// There is no window, and will be none.
    NoPicture,
}

#[derive(Debug, PartialEq)]
pub enum Output {
    Send(ClientId, Reply),
    /// End the connection, once the client has what was sent.
    HangUp(ClientId),
    Record(Line),
    Log(log::Level, String),
    /// Store the history of the load of this name.
    Learn(String, LoadHistory),
    /// Stop listening and recording, and hang up on all. Only the failure page may be left.
    Close,
}

/// Unnamed transitions share two histories: one for start-up, and one for all level changes.
pub fn load_name(name: Option<&str>, is_first: bool) -> &str {
    name.unwrap_or(if is_first { "start" } else { "unnamed" })
}
