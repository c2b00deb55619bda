//! The screen's options on the command line, and the values that several subcommands read.

use std::{ffi::OsString, path::PathBuf};

use clap::{
    Arg, ArgAction, ArgMatches, Command,
    builder::{OsStringValueParser, PossibleValue, PossibleValuesParser, TypedValueParser},
    parser::ValueSource,
};
use platform::environment::{SOCKET_VARIABLE, variable};
use protocol::options::{DECLARATIONS, Declaration, Kind, Options, Scope};

/// The options up to a [`Scope`], as a part of a subcommand's arguments.
#[derive(Default)]
pub struct OptionArgs<const SCOPE: u8>(pub Options);

pub type PictureOptions = OptionArgs<{ Scope::Picture as u8 }>;
pub type WindowOptions = OptionArgs<{ Scope::Window as u8 }>;
pub type ScreenOptions = OptionArgs<{ Scope::Screen as u8 }>;
pub type RunOptions = OptionArgs<{ Scope::Run as u8 }>;

fn declared(scope: u8) -> impl Iterator<Item = &'static Declaration> {
    DECLARATIONS.iter().filter(move |option| option.scope as u8 <= scope)
}

fn argument(option: &'static Declaration) -> Arg {
    let arg = Arg::new(option.name).long(&*option.long().leak()).help(option.help);
    let check = |text: OsString| Options::default().set(option.name, &text).map(|()| text);
    let valued =
        |name| arg.clone().value_name(name).value_parser(OsStringValueParser::new().try_map(check));
    match option.kind {
        Kind::Flag => arg.action(ArgAction::SetTrue),
        Kind::Text => valued("TEXT").allow_hyphen_values(true),
        Kind::Path => valued("PATH"),
        Kind::Size => valued("WxH"),
        Kind::Seconds(_) => valued("S"),
        Kind::Choice(words) => {
            let words = words.iter().map(|(word, help)| PossibleValue::new(word).help(help));
            arg.value_name("NAME").value_parser(PossibleValuesParser::new(words)).ignore_case(true)
        }
    }
}

impl<const SCOPE: u8> clap::Args for OptionArgs<SCOPE> {
    fn augment_args(command: Command) -> Command {
        command.args(declared(SCOPE).map(argument)).args_override_self(true)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const SCOPE: u8> clap::FromArgMatches for OptionArgs<SCOPE> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut new = Self(Options::default());
        new.update_from_arg_matches(matches).map(|()| new)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let given = declared(SCOPE)
            .filter(|option| matches.value_source(option.name) == Some(ValueSource::CommandLine));
        let mut values = given
            .filter_map(|option| Some((option.name, matches.get_raw(option.name)?.next_back()?)));
        values
            .try_for_each(|(name, text)| self.0.set(name, text))
            .map_err(|why| clap::Error::raw(clap::error::ErrorKind::InvalidValue, why))
    }
}

#[derive(clap::Args, Default)]
pub struct SocketOption {
    /// The screen's socket; on Windows, a pipe's name [default: $SPLASH_SOCKET]
    #[arg(long, value_name = "PATH")]
    pub socket: Option<PathBuf>,
}

impl SocketOption {
    pub fn get(&self) -> Option<PathBuf> {
        self.socket.clone().or_else(|| variable(SOCKET_VARIABLE).map(PathBuf::from))
    }
}

/// A share of the whole, as people type it.
pub fn fraction(text: &str) -> Result<f32, &'static str> {
    let text = text.trim().replace(',', ".");
    let (number, whole) = text.strip_suffix('%').map_or((&*text, 1.0), |percent| (percent, 100.0));
    let number: Option<f64> = number.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let fraction =
        number.ok_or("expected a number from 0 to 1, or a percentage such as 40%")? / whole;
    if fraction >= 2.0 && whole == 1.0 {
        log::warn!(
            "progress runs from 0 to 1, so {text} is all of it; for a percentage, write {text}%"
        );
    }
    Ok(fraction.clamp(0.0, 1.0) as f32)
}
