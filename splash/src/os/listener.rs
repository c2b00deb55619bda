//! The listening socket and its file.

use std::{
    fs,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
use interprocess::local_socket::{
    self, ListenerOptions, Stream,
    traits::{Listener as _, StreamCommon},
};
use platform::socket;

use super::system::{self, FileId};

pub struct Listener {
    inner: local_socket::Listener,
    pub file: SocketFile,
}

/// The file that a socket was bound to, and no later one of the same name.
#[derive(Clone)]
pub struct SocketFile {
    path: PathBuf,
    id: Option<FileId>,
}

impl SocketFile {
    fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), id: system::socket_file(path) }
    }

    pub fn remove(&self) {
        if self.id.is_some() && system::socket_file(&self.path) == self.id {
            // It can only fail if the file has gone, or is no longer ours to remove.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn remove_if_stale(path: &Path) {
    let file = SocketFile::at(path);
    if socket::is_stale(path) {
        file.remove();
    }
}

/// Removes the sockets that screens which were killed have left. Those that a user named stay.
pub fn remove_stale_sockets() {
    let entries = socket::folders().into_iter().flat_map(fs::read_dir).flatten().flatten();
    for path in
        entries.map(|entry| entry.path()).filter(|path| socket::generated_part(path).is_some())
    {
        remove_if_stale(&path);
    }
}

impl Listener {
    /// Listens at `path`. A stale socket is replaced; a live one, or any other file, is left alone.
    pub fn bind(path: &Path) -> anyhow::Result<Self> {
        let listen = || {
            remove_if_stale(path);
            let options = ListenerOptions::new().name(socket::name(path)?).reclaim_name(false);
            match system::listen_privately(options, path) {
                Err(_) if system::socket_file(path).is_some() || socket::connect(path).is_ok() => {
                    bail!("another screen is listening there")
                }
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    bail!("a file that is not a socket is in the way")
                }
                listener => Ok(listener?),
            }
        };
        let inner = listen().with_context(|| format!("cannot listen at {}", path.display()))?;
        Ok(Self { inner, file: SocketFile::at(path) })
    }

    /// The next client that belongs to this user, and its process as far as the system tells. What a
    /// client says of itself may be from another pid namespace.
    pub fn accept(&self) -> io::Result<(Stream, Option<u32>)> {
        loop {
            let stream = self.inner.accept()?;
            if system::is_same_user(&stream) {
                let pid = stream.peer_creds().ok().and_then(|peer| peer.pid());
                let pid = pid.and_then(|pid| u32::try_from(i64::from(pid)).ok());
                return Ok((stream, pid.filter(|pid| *pid != 0)));
            }
            log::warn!("refused a client: it belongs to another user");
        }
    }
}
