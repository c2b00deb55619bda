//! The options of [`Splash::start`].

use std::{
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    time::Duration,
};

use platform::environment::{SCREEN_VARIABLE, SOCKET_VARIABLE, variable};
use protocol::options::{Declaration, Options, Value};

use crate::{
    Error, Splash,
    link::{Plan, RunningScreen, Spawner},
};

impl Splash {
    /// Connects to the screen that `SPLASH_SOCKET` names, or else starts one, in the background.
    /// Never fails and never waits.
    #[must_use]
    pub fn start() -> Self {
        Self::builder().start()
    }

    /// The options of [`Splash::start`].
    pub fn builder() -> Builder {
        Builder::default()
    }
}

/// Options for a [`Splash`]. Those of the window apply only to a screen that this process starts.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    disabled: bool,
    binary: Option<PathBuf>,
    socket: Option<PathBuf>,
    connect_only: Option<Duration>,
    args: Vec<OsString>,
}

impl Builder {
    /// With `false`, no screen is started or connected to.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.disabled |= !enabled;
        self
    }

    /// Where the `splash` binary is. A bare file name means beside the game's executable.
    pub fn binary(mut self, path: impl Into<PathBuf>) -> Self {
        self.binary = Some(path.into());
        self
    }

    /// Start the game's own executable as the screen, so that it ships as one file. Its `main`
    /// has to begin with `splash_screen::run_if_asked`.
    pub fn own_executable(mut self) -> Self {
        // A screen that has got this far lacks that call, and must not start screens without end.
        self.disabled |= variable(SCREEN_VARIABLE).is_some();
        self.binary = env::current_exe().ok();
        self
    }

    /// A running screen's socket, in place of `SPLASH_SOCKET`.
    pub fn socket(mut self, path: impl Into<PathBuf>) -> Self {
        self.socket = Some(path.into());
        self
    }

    /// For tools that are not the game: never start a screen, and give up on a running one after
    /// `timeout`. Such a client's exit never ends a transition that it did not begin.
    pub fn connect_only(mut self, timeout: Duration) -> Self {
        self.connect_only = Some(timeout);
        self
    }

    /// The game's name, on the screen and as its window's title.
    pub fn title(self, title: &str) -> Self {
        self.valued("--title", String::parse(title.as_ref()).unwrap_or_default())
    }

    /// A built-in theme's name, or a theme's path.
    pub fn theme(self, theme: impl AsRef<Path>) -> Self {
        self.valued("--theme", theme.as_ref())
    }

    /// Keep the picture still, whatever the system's setting.
    pub fn reduced_motion(self) -> Self {
        self.arg("--reduced-motion")
    }

    /// Whose timing is learned from run to run. The default is the path of the game's executable.
    pub fn app_id(self, id: &str) -> Self {
        self.valued("--app-id", String::parse(id.as_ref()).unwrap_or_default())
    }

    /// The window's size in logical pixels.
    pub fn size(self, width: u32, height: u32) -> Self {
        self.valued("--size", format!("{width}x{height}"))
    }

    /// The window's icon: an image.
    pub fn icon(self, path: impl AsRef<Path>) -> Self {
        self.valued("--icon", path.as_ref())
    }

    /// Cover the whole monitor.
    pub fn fullscreen(self) -> Self {
        self.arg("--fullscreen")
    }

    /// Write a log that `splash replay` reads.
    pub fn record(self, path: impl AsRef<Path>) -> Self {
        self.valued("--record", path.as_ref())
    }

    /// Show nothing for this long, so that a quick load shows nothing at all.
    pub fn delay(self, delay: Duration) -> Self {
        self.valued("--delay", delay.as_secs_f64().min(60.0).to_string())
    }

    /// The game's own log, which the failure page points to.
    pub fn log_path(self, path: impl AsRef<Path>) -> Self {
        self.valued("--log-path", path.as_ref())
    }

    /// Put a panic's own message on the failure page. This adds a panic hook, which goes on to call
    /// the one that was there.
    pub fn report_panics(self) -> Self {
        crate::panics::note_messages();
        self
    }

    /// Any other option of the `splash` command, such as `--renderer=cpu`.
    pub fn arg(mut self, arg: impl Into<OsString>) -> Self {
        self.args.push(arg.into());
        self
    }

    /// Any option of a screen, by its name in the launcher's TOML and with its value as text:
    /// `option("no_learning", "true")`.
    pub fn option(mut self, name: &str, value: impl AsRef<OsStr>) -> Result<Self, Error> {
        let mut options = Options::default();
        let set = match Declaration::find_for_screen(name) {
            Some(option) => options.set(option.name, value),
            None => Err("there is no such option".into()),
        };
        set.map_err(|cause| Error::Option { name: name.into(), cause })?;
        self.args.extend_from_slice(options.screen_args());
        Ok(self)
    }

    /// One argument, so that a value that starts with a dash is still a value.
    fn valued(self, flag: &str, value: impl AsRef<OsStr>) -> Self {
        self.arg([flag.as_ref(), value.as_ref()].join(OsStr::new("=")))
    }

    /// Starts or connects to the screen in the background. Never fails and never waits.
    pub fn start(self) -> Splash {
        Splash::new(self.plan())
    }

    fn plan(self) -> Result<Plan, Error> {
        let turned_off = variable("SPLASH_DISABLE")
            .is_some_and(|value| value != "0" && !value.eq_ignore_ascii_case("false"));
        if self.disabled || turned_off {
            return Err(Error::Disabled);
        }
        let is_inherited = self.socket.is_none() && self.connect_only.is_none();
        let timeout = self.connect_only.unwrap_or(platform::socket::START_TIMEOUT);
        let socket = self.socket.or_else(|| variable(SOCKET_VARIABLE).map(PathBuf::from));
        let running = socket.map(|socket| RunningScreen { socket, timeout, is_inherited });
        let spawner = match self.connect_only {
            Some(_) => Err(Error::NoSocket),
            None => {
                let named = [self.binary, variable("SPLASH_BIN").map(PathBuf::from)];
                Spawner::find(named.into_iter().flatten().collect(), self.args)
            }
        };
        match spawner {
            Err(error) if running.is_none() => {
                // A missing binary is the one cause that is a developer's mistake.
                static ONCE: std::sync::Once = std::sync::Once::new();
                if matches!(error, Error::NotFound(_)) {
                    ONCE.call_once(|| error.warn());
                }
                Err(error)
            }
            spawner => {
                Ok(Plan { running, game: self.connect_only.is_none(), spawner: spawner.ok() })
            }
        }
    }
}
