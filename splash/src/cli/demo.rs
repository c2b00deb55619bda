//! `splash demo`: a screen, and a game process of its own that loads a folder on every core.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
};

use super::{options::ScreenOptions, serve};
use crate::{os::Exit, session::Origin, theme::Library};

#[derive(clap::Args)]
pub struct Args {
    /// What to load [default: some of the system's own files, for a few seconds]
    folder: Option<PathBuf>,
    #[command(flatten)]
    options: ScreenOptions,
}

pub fn run(mut args: Args, library: Library) -> Exit {
    if let Some(folder) = &args.folder
        && let Err(error) = fs::read_dir(folder)
    {
        return Exit::Usage
            .because(format_args!("cannot read the folder {}: {error}", folder.display()));
    }
    let folder =
        args.folder.as_deref().and_then(|folder| fs::canonicalize(folder).ok()).unwrap_or_default();
    args.options.0.app_id.get_or_insert_with(|| format!("splash demo {}", folder.display()));
    let socket = platform::socket::fresh();
    let game = env::current_exe().and_then(|exe| {
        let mut command = Command::new(exe);
        command.args(["demo-game", "--"]).args(&args.folder).stdin(Stdio::null());
        command.env(loader::SOCKET_VARIABLE, &socket).env_remove("SPLASH_DISABLE").spawn()
    });
    let mut game = match game {
        Ok(game) => game,
        Err(error) => {
            return Exit::CouldNotStart.because(format_args!("cannot start the game: {error}"));
        }
    };
    let mut screen = serve::Args::default();
    screen.options = args.options;
    let exit = serve::host(screen, &socket, Origin::Owner(game.id()), library, |_| {});
    // Both fail only if the game has ended already.
    if exit != Exit::Code(0) {
        let _ = game.kill();
    }
    let _ = game.wait();
    exit
}
