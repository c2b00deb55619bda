//! `splash start`: a screen in the background, for a script.

use std::{
    ffi::OsString,
    io::{self, Write},
    path::{self, Path},
};

use anyhow::{Context, ensure};
use loader::SOCKET_VARIABLE;
use platform::socket;

use super::{own_screen, serve};
use crate::os::{self, Exit};

pub fn run(args: &serve::Args) -> Exit {
    start(args).map_or_else(|error| Exit::CouldNotStart.because(error), |()| Exit::Done)
}

fn start(args: &serve::Args) -> anyhow::Result<()> {
    let (option, is_taken) = (&args.socket, |path: &Path| socket::connect(path).is_ok());
    // The variable may still name the screen of an earlier `splash start`.
    let socket = match option.get().filter(|path| option.socket.is_some() || !is_taken(path)) {
        Some(name) if cfg!(windows) => name,
        // The script may change its directory.
        Some(path) => path::absolute(path)?,
        None => socket::fresh_without_race(),
    };
    let name = socket.display();
    ensure!(!is_taken(&socket), "cannot listen at {name}: another screen is listening there");
    let shell =
        format!("--shell={}", os::calling_shell().context("cannot tell which shell called")?);
    // In `$(splash start 2>&1)` the shell would wait for the screen, and the screen for the shell.
    let quiet = os::has_one_output_pipe().then_some("--quiet");
    let own = [Some(&*shell), args.stay.then_some("--stay"), quiet].into_iter().flatten();
    let args = args.options.0.screen_args().iter().cloned().chain(own.map(OsString::from));
    let mut screen = own_screen::spawn(args, &socket).context("cannot start the screen")?;
    screen.connect(|| {}).ok().context("the screen did not start")?;
    screen.detach();
    Ok(io::stdout().write_all(&export(&socket))?)
}

/// A line for a POSIX shell, in which no byte of the path means anything.
fn export(socket: &Path) -> Vec<u8> {
    let pieces: Vec<_> =
        socket.as_os_str().as_encoded_bytes().split(|byte| *byte == b'\'').collect();
    [format!("export {SOCKET_VARIABLE}='").as_bytes(), &pieces.join(&b"'\\''"[..]), b"'\n"].concat()
}
