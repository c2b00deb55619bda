//! The options of [`Splash::begin`](crate::Splash::begin).

use std::{
    ffi::OsStr,
    path::{self, Path, PathBuf},
};

use protocol::{
    Gate, Hold, Timing, limits,
    options::{Seconds, Value},
};

use crate::Error;

/// How a transition starts, for [`Splash::begin_with`](crate::Splash::begin_with). A theme's name
/// or path converts to one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Begin(pub(crate) protocol::Begin);

impl Begin {
    /// A transition with the screen's own timing and no holds.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is being loaded, such as a level. Messages and recordings name it.
    pub fn name(mut self, name: &str) -> Self {
        self.0.name = Some(limits::cut(name, limits::NAME).to_owned());
        self
    }

    /// A built-in theme's name or a theme's path, for this transition alone.
    pub fn theme(mut self, theme: impl AsRef<Path>) -> Self {
        let theme = located(theme.as_ref());
        self.0.theme = Some(limits::cut(&theme.to_string_lossy(), limits::TEXT).to_owned());
        self
    }

    /// Fades and minimum display for this transition alone, in place of the theme's.
    pub fn timing(mut self, timing: Timing) -> Self {
        self.0.timing = Some(timing.clamped());
        self
    }

    /// A hold that is in place from the start, so that it cannot lose a race with its gate.
    /// [`Loading::release`](crate::Loading::release) ends it.
    pub fn hold(mut self, gate: Gate, owner: &str) -> Self {
        let hold = Hold::new(gate, owner);
        // One past the limit is enough for the screen to report it, and still fits a frame.
        if self.0.holds.len() <= limits::HOLDS && !self.0.holds.contains(&hold) {
            self.0.holds.push(hold);
        }
        self
    }

    /// Drive only until another client, the game itself, begins.
    pub fn launcher(mut self) -> Self {
        self.0.launcher = true;
        self
    }

    /// An option by name, with its value as text: `name`, `theme`, `launcher`, or a field of [`Timing`]
    /// in seconds.
    pub fn option(mut self, name: &str, value: impl AsRef<OsStr>) -> Result<Self, Error> {
        let (value, wrong) = (value.as_ref(), |cause| Error::Option { name: name.into(), cause });
        let mut timing = self.0.timing.unwrap_or_default();
        let time = match &*name.to_ascii_lowercase().replace('-', "_") {
            "name" => return Ok(self.name(&value.to_string_lossy())),
            "theme" => return Ok(self.theme(value)),
            "launcher" => {
                self.0.launcher = Value::parse(value).map_err(wrong)?;
                return Ok(self);
            }
            "fade_in" => &mut timing.fade_in,
            "fade_out" => &mut timing.fade_out,
            "min_display" => &mut timing.min_display,
            "max_frame_step" => &mut timing.max_frame_step,
            "delay" => &mut timing.delay,
            _ => return Err(wrong("there is no such option".into())),
        };
        *time = Seconds::<3600>::parse(value).map_err(wrong)?.0;
        Ok(self.timing(timing))
    }
}

impl<Theme: AsRef<Path>> From<Theme> for Begin {
    fn from(theme: Theme) -> Self {
        Self::new().theme(theme)
    }
}

/// A name as it is, and a path as a screen in another directory has to be told it.
fn located(theme: &Path) -> PathBuf {
    let is_name = theme.components().count() == 1 && theme.extension().is_none();
    path::absolute(theme).ok().filter(|_| !is_name).unwrap_or_else(|| theme.to_owned())
}
