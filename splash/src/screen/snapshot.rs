//! All that there is to show, as the session publishes it and a window draws it.

use std::sync::Arc;

use protocol::GameWindow;

use crate::{
    os::Termination,
    theme::{Strings, Theme},
    transition::{Cue, View},
};

/// All that there is to show. Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    /// The transition.
    pub view: View,
    /// Its theme.
    pub theme: Arc<Theme>,
    /// What the screen says besides.
    pub mode: Mode,
    /// The window to stay above.
    pub above: Option<GameWindow>,
}

/// What the screen says besides what its theme shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Mode {
    /// Nothing.
    #[default]
    Loading,
    /// That the game has long been silent, but is using the CPU or the disk.
    StillWorking,
    /// That it has long been silent, and is doing nothing.
    Waiting,
    /// The failure page.
    Failure(Arc<Failure>),
    /// A mistake in the theme, for its author.
    ThemeError(Arc<str>),
}

/// Why loading stopped, as far as it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// The transition's name and the last status, as far as there were any.
    pub step: String,
    /// What the game or the system said.
    pub cause: Option<Cause>,
    /// The game's own log.
    pub log: Option<String>,
}

/// What ended the game's loading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A client's own words.
    Message(String),
    /// The end of the game's process.
    Ended(Termination),
}

impl Cause {
    pub(crate) fn describe(&self, strings: &Strings) -> String {
        let (wording, how) = match self {
            Self::Message(text) => return text.clone(),
            Self::Ended(how @ Termination::Code(_)) => (&strings.exit_code, how),
            Self::Ended(how @ Termination::Signal(_)) => (&strings.signal, how),
        };
        wording.replace("{}", &how.number())
    }
}

impl Snapshot {
    /// With nothing else to say.
    pub fn new(view: View, theme: Arc<Theme>) -> Self {
        Self { view, theme, mode: Mode::Loading, above: None }
    }

    /// Whether the failure page is up.
    pub fn is_failure(&self) -> bool {
        matches!(self.mode, Mode::Failure(_))
    }

    /// The failure page has to be seen, so the picture stays, or comes, whatever the gates say.
    pub fn cue(&self) -> Cue {
        if self.is_failure() { Cue::FadeIn } else { self.view.cue }
    }
}
