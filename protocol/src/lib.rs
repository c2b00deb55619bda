//! What a game and its loading screen say to each other, and how it is written down.
//!
//! No threads and no sockets: everything here works on bytes, readers and writers.

mod desktop;
mod event;
mod hold_counts;
pub mod limits;
#[cfg(feature = "log")]
pub mod log;
mod message;
pub mod options;
mod reply;
mod status;
mod task;
mod timing;
pub mod wire;

pub use desktop::{GameWindow, Placement};
pub use event::{Abort, Event, Phase, Rejection};
pub use hold_counts::HoldCounts;
pub use message::{Begin, ClientId, Gate, Hold, Message, Request, TransitionId};
pub use reply::Reply;
pub use status::{ClientStatus, HoldStatus, Status};
pub use task::{TaskReport, TaskState};
pub use timing::Timing;
