//! The options of a screen, each declared once.
//!
//! The command line, the launcher's TOML, the arguments of a spawned screen and the options that
//! the bindings take by name all come from the list in this file.

mod value;

use std::{
    ffi::{OsStr, OsString},
    path::PathBuf,
};

use value::choices;
pub use value::{Kind, Seconds, Value, seconds};

/// Which commands take an option. Each scope includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// All that draw a theme, in a window or not.
    Picture,
    /// All that open a window.
    Window,
    /// All that run a game's screen, and `loader`.
    Screen,
    /// `splash run` and the launcher.
    Run,
}

/// How an option is declared.
#[derive(Debug)]
pub struct Declaration {
    /// In lower case with underscores, as in the launcher's TOML.
    pub name: &'static str,
    /// What it is for.
    pub help: &'static str,
    /// What its value is.
    pub kind: Kind,
    /// Who takes it.
    pub scope: Scope,
}

impl Declaration {
    /// The option of this name, in any letter case and with `-` or `_`.
    pub fn find(name: &str) -> Option<&'static Self> {
        let name = name.trim_start_matches('-').replace('-', "_");
        DECLARATIONS.iter().find(|option| option.name.eq_ignore_ascii_case(&name))
    }

    /// The same, among those that a game can give its screen.
    pub fn find_for_screen(name: &str) -> Option<&'static Self> {
        Self::find(name).filter(|option| option.scope <= Scope::Screen)
    }

    /// Its name on the command line, without the dashes in front.
    pub fn long(&self) -> String {
        self.name.replace('_', "-")
    }
}

macro_rules! options {
    ($(#[doc = $help:literal] $scope:ident $name:ident: $type:ty $(= $default:expr)?,)+) => {
        /// The value of every option.
        #[derive(Clone, Debug)]
        pub struct Options {
            $(#[doc = $help] pub $name: $type,)+
            args: Vec<OsString>,
        }

        /// Every option.
        pub const DECLARATIONS: &[Declaration] = &[$(Declaration {
            name: stringify!($name),
            help: $help.trim_ascii(),
            kind: <$type>::KIND,
            scope: Scope::$scope,
        }),+];

        impl Default for Options {
            fn default() -> Self {
                Self { $($name: None$(.or(Some($default)))?.unwrap_or_default(),)+ args: Vec::new() }
            }
        }

        impl Options {
            fn parse(&mut self, name: &str, text: &OsStr) -> Result<(), String> {
                match name {
                    $(stringify!($name) => self.$name = Value::parse(text)?,)+
                    _ => return Err("there is no such option".into()),
                }
                Ok(())
            }
        }
    };
}

options! {
    /// tunnel (the default), classic, panels, minimal, or a theme's file or folder
    Picture theme: PathBuf = "tunnel".into(),
    /// The game's name, on the screen and as the window's title [default: the theme's]
    Picture title: Option<String>,
    /// Width and height; for a window, in logical pixels [default: 960x540]
    Picture size: [u32; 2] = [960, 540],
    /// Keep the picture still, whatever the system's setting
    Picture reduced_motion: bool,
    /// The window's icon: an image
    Window icon: Option<PathBuf>,
    /// Cover the whole monitor
    Window fullscreen: bool,
    /// What draws the screen [default: auto]
    Window renderer: Renderer,
    /// Write a log that `splash replay` reads
    Screen record: Option<PathBuf>,
    /// Show nothing for this many seconds, so that a quick load shows nothing at all
    Screen delay: Seconds<60>,
    /// What to do when loading fails or the game is lost [default: explain; in a terminal, close]
    Screen on_lost: Option<OnLost>,
    /// Whose timing is learned [default: for `run`, Steam's app id, the title or the command]
    Screen app_id: Option<String>,
    /// Neither read nor write learned timing
    Screen no_learning: bool,
    /// The game's own log, which the failure page points to
    Screen log_path: Option<PathBuf>,
    /// What the screen waits for [default: window]
    Run until: Until,
    /// Leave after this many seconds in any case [default: 300; where windows cannot be seen, 10]
    Run timeout: Option<Seconds<86_400>>,
    /// The folder in which the command runs
    Run directory: Option<PathBuf>,
}

choices! {
    /// The values of `--renderer`.
    Renderer {
        /// The CPU at first, then a hardware GPU if there is one; the terminal if there is no display
        Auto = "auto",
        /// The CPU at first, then wgpu, even on a software adapter
        Gpu = "gpu",
        /// The CPU throughout
        Cpu = "cpu",
        /// A bar on standard error
        Terminal = "terminal",
        /// Nothing; the gates still work
        None = "none",
    }
    /// The values of `--on-lost`.
    OnLost {
        /// Show the failure page
        Explain = "explain",
        /// Leave at once
        Close = "close",
    }
    /// The values of `--until`.
    Until {
        /// The program's first window, unless it takes the screen over before that
        Window = "window",
        /// The program's taking the screen over, whatever windows it opens first
        Client = "client",
    }
}

impl Options {
    /// Sets the option that is declared as `name` from its text. The error says what was expected.
    pub fn set(&mut self, name: &str, text: impl AsRef<OsStr>) -> Result<(), String> {
        let option = Declaration::find(name).ok_or("there is no such option")?;
        let text = match option.kind {
            Kind::Text => String::parse(text.as_ref())?.into(),
            _ => text.as_ref().to_owned(),
        };
        self.parse(option.name, &text)?;
        let flag = OsString::from(format!("--{}", option.long()));
        match option.kind {
            _ if option.scope > Scope::Screen => {}
            Kind::Flag => self.args.extend(bool::parse(&text)?.then_some(flag)),
            // One argument, so that a value that starts with a dash is still a value.
            _ => self.args.push([flag, text].join(OsStr::new("="))),
        }
        Ok(())
    }

    /// The arguments that give a spawned screen all that was [`set`](Options::set).
    pub fn screen_args(&self) -> &[OsString] {
        &self.args
    }
}
