//! Naming a screen's socket, connecting to it, and telling whether anything will ever listen there.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, SystemTime},
};

use interprocess::{
    ConnectWaitMode,
    local_socket::{ConnectOptions, Stream},
};

pub use crate::system::{folders, hang_up, is_stale, name};
use crate::{procfs, system};

const PREFIX: &str = "splash-";
/// How long after a socket is named its screen may take to listen. `splash --socket P & game` is a
/// race, which the game may win by this much.
pub const START_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a shell may take to start the process that it has forked for a screen.
const EXEC_TIME: Duration = Duration::from_millis(100);

/// Connects once. A listener that has stopped accepting is an error, not an endless wait.
pub fn connect(socket: &Path) -> io::Result<Stream> {
    let wait = ConnectWaitMode::Timeout(Duration::from_millis(10));
    let stream = ConnectOptions::new().name(name(socket)?).wait_mode(wait).connect_sync()?;
    system::suppress_sigpipe(&stream);
    Ok(stream)
}

/// Tries to connect for up to `timeout`, and for as long as `goes_on` says, given the time so far.
pub fn connect_within(
    socket: &Path,
    timeout: Duration,
    mut goes_on: impl FnMut(Duration) -> bool,
) -> io::Result<Stream> {
    let mut connected = connect(socket);
    retry(timeout, |waited| {
        if connected.is_err() && !waited.is_zero() {
            connected = connect(socket);
        }
        connected.is_err() && goes_on(waited)
    });
    connected
}

/// Calls `again` at growing intervals, until it says no or `timeout` has been slept away. Sleep is
/// counted, not time, since the whole game may be suspended meanwhile.
pub(crate) fn retry(timeout: Duration, mut again: impl FnMut(Duration) -> bool) {
    let mut slept = Duration::ZERO;
    while again(slept) && slept < timeout {
        let pause = (slept / 4).clamp(Duration::from_micros(500), Duration::from_millis(10));
        thread::sleep(pause);
        slept += pause;
    }
}

/// A socket for a screen that is about to start. Nothing uses it, and another user cannot guess it.
pub fn fresh() -> PathBuf {
    named_at(unix_time())
}

/// The same for a screen that will be listening before anyone is told of it.
pub fn fresh_without_race() -> PathBuf {
    named_at(Duration::ZERO)
}

/// The name carries its time, so that whoever inherits it later does not wait for a screen that has ended.
fn named_at(time: Duration) -> PathBuf {
    let random = RandomState::new().hash_one(std::process::id()) >> 16;
    system::place_socket(&format!("{PREFIX}{random:012x}-{:x}", time.as_millis()))
}

fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// What follows the prefix in the name of a socket that was named here, and not by a user.
pub fn generated_part(socket: &Path) -> Option<&str> {
    let part = socket.file_stem()?.to_str()?.strip_prefix(PREFIX)?;
    (part.len() > 12 && part.chars().all(|c| c.is_ascii_hexdigit() || c == '-')).then_some(part)
}

/// Whether a screen may yet come to listen at an inherited `socket`, after `waited` without one.
pub fn may_be_starting(socket: &Path, waited: Duration) -> bool {
    let named = generated_part(socket)
        .and_then(|part| u64::from_str_radix(part.split_once('-')?.1, 16).ok());
    match named.map(Duration::from_millis) {
        Some(named) => unix_time().abs_diff(named) < START_TIMEOUT && !is_stale(socket),
        None if waited < EXEC_TIME => true,
        None => procfs::has_starting_screen(socket, 2 * START_TIMEOUT).unwrap_or(true),
    }
}
