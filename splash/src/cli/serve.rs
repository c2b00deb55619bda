//! `splash --socket PATH`, and the hosting of a screen that `start` and `demo` share.

use std::{
    io::{IsTerminal, Write},
    path::{self, Path},
    time::Duration,
};

use protocol::{GameWindow, Timing};

use super::options::{OnLost, Options, SocketOption};
use crate::{
    Exit,
    desktop::{self, Side},
    server::{self, Aftermath, Origin, Recorder, Server, Socket, Timings},
    theme::{Library, Theme},
};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Args {
    #[command(flatten)]
    pub socket: SocketOption,
    /// Keep running after a transition, with no window, for the next one
    #[arg(long)]
    stay: bool,
    #[command(flatten)]
    options: Options,
    /// From `loader`: the game's process, which the screen ends with
    #[arg(long, hide = true)]
    game: Option<u32>,
    /// From `loader`: the game's window, if it has one already
    #[arg(long, hide = true)]
    above: Option<u64>,
    /// From `progress`: its process, which the screen ends with
    #[arg(long, hide = true)]
    owner: Option<u32>,
    #[command(flatten)]
    extras: Extras,
    /// From `start`: the shell's process. A line on standard output says when the screen listens
    #[arg(long, hide = true)]
    shell: Option<u32>,
}

/// What `progress` asks of its screen.
#[derive(Default, clap::Args)]
pub struct Extras {
    /// Wait for a key at the end
    #[arg(long, hide = true)]
    prompt: bool,
    /// Estimate the time left from the progress so far
    #[arg(long, hide = true)]
    extrapolate: bool,
}

pub fn run(args: Args, library: Library) -> Exit {
    let Some(socket) = args.socket.get() else {
        return Exit::Usage
            .because("give --socket PATH, or try `splash demo`; `splash --help` has the rest. A renamed copy needs a TOML file of its own name beside it.");
    };
    desktop::shed_overlay();
    desktop::close_own_console();
    if args.game.is_some() {
        desktop::close_inherited();
    }
    let origin = args
        .game
        .map(Origin::Loader)
        .or(args.owner.map(Origin::Owner))
        .or(args.shell.map(Origin::Shell));
    let origin = origin.unwrap_or_else(|| Origin::Parent(desktop::parent()));
    host(
        Hosting {
            socket: &socket,
            origin,
            stay: args.stay,
            above: args.above.map(GameWindow),
            extras: args.extras,
        },
        &args.options,
        library,
    )
}

/// For whom a screen is run, and where it listens.
pub struct Hosting<'a> {
    pub socket: &'a Path,
    pub origin: Origin,
    pub stay: bool,
    pub above: Option<GameWindow>,
    pub extras: Extras,
}

/// Runs a screen. It returns only in the process that was started, and only if that is
/// not also the one that draws, or if the screen could not start.
pub fn host(hosting: Hosting<'_>, options: &Options, library: Library) -> Exit {
    let Hosting { socket: path, origin, stay, above, extras } = hosting;
    desktop::raise_priority();
    let mut look = options.look.settings();
    // A game's screen is no job of the shell's, so it has no terminal or exit code to look after.
    look.owns_terminal = !matches!(origin, Origin::Loader(_));
    let picture = look.wants_window();

    desktop::hold_signals();
    let socket = match Socket::bind(path) {
        Ok(socket) => socket,
        Err(error) => return Exit::CouldNotStart.because(error),
    };
    let (file, theme) =
        (socket.file(), Theme::load_or_minimal(&options.look.picture.theme, &library));
    let theme = if extras.prompt { theme.with_prompt() } else { theme };
    // In the whole microseconds that a log can hold exactly.
    let delay = Duration::from_micros(options.delay.as_micros() as u64);
    let timing = desktop::fitted(Timing { delay, ..theme.timing });
    // A recording that cannot be made costs the recording, not the screen.
    let recorder = options.record.as_ref().and_then(|path| {
        Recorder::create(path, timing).inspect_err(|error| log::warn!("{error:#}")).ok()
    });
    if matches!(origin, Origin::Shell(_)) {
        // If `start` has gone, so will its shell.
        let _ = writeln!(std::io::stdout(), "listening");
    }
    if picture {
        if look.owns_terminal
            && let Side::Front(wait_for_drawer) = desktop::split()
        {
            drop(socket);
            let exit = wait_for_drawer();
            file.remove();
            return exit;
        }
        desktop::become_drawer();
    }

    let aftermath = aftermath(options);
    let server = Server::new(server::Settings {
        origin,
        stay,
        theme,
        timing,
        library,
        aftermath,
        timings: options.app_id.as_deref().and_then(Timings::of),
        extrapolate: extras.extrapolate,
        above,
        recorder,
        picture,
    });
    let link = server.link();
    let started =
        ctrlc::set_handler(server.interrupter()).map_err(std::io::Error::other).and_then(|()| {
            crate::logger::detach()?;
            desktop::release_signals();
            crate::spawn("server", move || server.run(socket).now())
        });
    if let Err(error) = started {
        file.remove();
        return Exit::CouldNotStart.because(format_args!("cannot start a thread: {error}"));
    }
    desktop::present(&link, &look)
}

fn aftermath(options: &Options) -> Aftermath {
    // Whoever has a terminal reads the cause there.
    let explain = options
        .on_lost
        .map_or_else(|| !std::io::stderr().is_terminal(), |choice| choice == OnLost::Explain);
    let log =
        options.log_path.as_ref().map(|log| path::absolute(log).unwrap_or_else(|_| log.clone()));
    Aftermath::new(explain, log.map(|log| log.display().to_string()))
}
