//! `splash --socket PATH`, and the hosting of a screen that the other subcommands share.

use std::{
    io::IsTerminal,
    path::{self, Path},
    sync::Arc,
};

use protocol::{
    GameWindow, Timing,
    options::{OnLost, Options},
};

use super::options::{ScreenOptions, SocketOption};
use crate::{
    desktop,
    os::{self, Exit, Listener},
    server::{self, AssetReader, Server, TimingStore},
    session::{self, FailureReport, Origin, Session},
    theme::{Library, Theme},
};

#[derive(clap::Args, Default)]
#[group(id = "serve")]
pub struct Args {
    #[command(flatten)]
    pub socket: SocketOption,
    /// Keep running after a transition, with no window, for the next one
    #[arg(long)]
    pub stay: bool,
    #[command(flatten)]
    pub options: ScreenOptions,
    /// From `loader`: the game's process, which the screen ends with
    #[arg(long, hide = true)]
    game: Option<u32>,
    /// From `loader`: the game's window, if it has one already
    #[arg(long, hide = true)]
    above: Option<u64>,
    /// From another subcommand: its process, which the screen ends with
    #[arg(long, hide = true)]
    owner: Option<u32>,
    /// From `start`: the shell's process
    #[arg(long, hide = true)]
    shell: Option<u32>,
    /// Let go of standard error once listening
    #[arg(long, hide = true)]
    quiet: bool,
}

pub fn run(args: Args, library: Library, adjust_theme: impl FnOnce(&mut Theme)) -> Exit {
    let Some(socket) = args.socket.get() else {
        return Exit::Usage
            .because("give --socket PATH, or try `splash demo`; `splash --help` has the rest. A renamed copy needs a TOML file of its own name beside it.");
    };
    os::restart_clean(args.game.is_some());
    os::close_own_console();
    let given = [
        args.game.map(Origin::Loader),
        args.owner.map(Origin::Owner),
        args.shell.map(Origin::Shell),
    ];
    let origin = given.into_iter().flatten().next().unwrap_or_else(|| Origin::Parent(os::parent()));
    host(args, &socket, origin, library, adjust_theme)
}

/// Runs a screen. It returns only in the process that was started, and only if that is
/// not also the one that draws, or if the screen could not start.
pub fn host(
    Args { stay, options, above, quiet, .. }: Args,
    socket: &Path,
    origin: Origin,
    library: Library,
    adjust_theme: impl FnOnce(&mut Theme),
) -> Exit {
    os::raise_priority();
    // A game's screen is no job of the shell's, so it has no terminal or exit code to look after.
    let mut settings = desktop::Settings::new(options.0);
    settings.owns_terminal = !matches!(origin, Origin::Loader(_));
    let (options, has_picture) = (&settings.options, settings.wants_window());

    os::hold_signals();
    let listener = match Listener::bind(socket) {
        Ok(listener) => listener,
        Err(error) => return Exit::CouldNotStart.because(error),
    };
    let (file, failure) = (listener.file.clone(), failure_report(options));
    if quiet {
        os::release_output();
    }
    if has_picture {
        if let Some(wait_for_drawing_process) =
            settings.owns_terminal.then(os::fork_drawing_process).flatten()
        {
            drop(listener);
            let exit = wait_for_drawing_process();
            file.remove();
            return exit;
        }
        os::detach_from_session();
        desktop::skip_input_methods();
    }

    let mut theme = Theme::load_or_minimal(&options.theme, &library);
    adjust_theme(Arc::make_mut(&mut theme));
    let timing = desktop::fit_timing(Timing { delay: options.delay.0, ..theme.timing });
    let above = above.map(GameWindow);
    let start = session::Settings { origin, stay, theme, timing, failure, above, has_picture };
    let session = Session::new(start);
    let timings =
        options.app_id.as_deref().filter(|_| !options.no_learning).and_then(TimingStore::of);
    let assets = AssetReader { library, delay: timing.delay, timings };
    let record = options.record.clone();
    let exit = server::run(session.snapshot(), &settings, move |events| {
        let recorder = record.map(|path| server::record(path, timing)).transpose()?;
        Server::start(session, listener, assets, recorder, events)
    });
    file.remove();
    exit
}

fn failure_report(options: &Options) -> FailureReport {
    // Whoever has a terminal reads the cause there.
    let by_default = if std::io::stderr().is_terminal() { OnLost::Close } else { OnLost::Explain };
    let absolute =
        |log: &Path| path::absolute(log).unwrap_or_else(|_| log.into()).display().to_string();
    match options.on_lost.unwrap_or(by_default) {
        OnLost::Explain => FailureReport::Ready(options.log_path.as_deref().map(absolute)),
        OnLost::Close => FailureReport::Off,
    }
}
