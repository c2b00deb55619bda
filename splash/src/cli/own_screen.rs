//! A screen in another process, for a subcommand that drives it.

use std::{env, ffi::OsString, io, path::Path, process, time::Duration};

use loader::Splash;
use platform::{screen::ScreenProcess, socket};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);

/// Starts this same program as a screen.
pub fn spawn(args: impl IntoIterator<Item = OsString>, socket: &Path) -> io::Result<ScreenProcess> {
    ScreenProcess::spawn(&env::current_exe()?, args, socket, 1, None)
}

/// Calls `drive` with a screen that ends with this process. Unlike one that `loader` starts, it may
/// draw in the terminal. Its window, or its line there, has gone by the time that this returns.
pub fn with_screen<T>(
    args: impl IntoIterator<Item = OsString>,
    drive: impl FnOnce(&Splash) -> T,
) -> io::Result<T> {
    let socket = socket::fresh();
    let mut screen =
        spawn(args.into_iter().chain([format!("--owner={}", process::id()).into()]), &socket)?;
    let driven = drive(&Splash::builder().socket(&socket).connect_only(CONNECT_TIMEOUT).start());
    screen.wait(EXIT_TIMEOUT);
    screen.detach();
    Ok(driven)
}
