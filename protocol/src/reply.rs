//! The frames that the screen sends. As with messages, new variants go at the end.

use serde::{Deserialize, Serialize};

use crate::{Event, Phase, Placement, Rejection, Status, TransitionId};

/// One frame from the screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The answer to `Hello`: where things stand.
    Welcome(TransitionId, Phase),
    /// The answer to `Join` or to an accepted `begin`, ahead of any event that it causes.
    Attached(TransitionId, Phase),
    /// The answer to a `begin` that was not accepted.
    Refused(Rejection),
    /// Something happened in a transition.
    Event(TransitionId, Event),
    /// The answer to `Ping`.
    Pong(u64),
    /// The screen is hanging up on this client, for this reason.
    Dropped(String),
    /// Where the screen is, whenever that changes; `None` if it has no window to show.
    Placed(Option<Placement>),
    /// The answer to `Status`.
    Status(Box<Status>),
}
