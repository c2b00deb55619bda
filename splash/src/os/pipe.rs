//! A named pipe that only this user can open.

use std::{
    io,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    path::Path,
    ptr,
};

use interprocess::{
    local_socket::{Listener, ListenerOptions, Stream},
    os::windows::{local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor},
};
use platform::{check, socket::connect};
use widestring::{U16CStr, U16CString};
use windows_sys::Win32::{
    Foundation::LocalFree,
    Security::{
        Authorization::ConvertSidToStringSidW, GetTokenInformation, TOKEN_QUERY, TOKEN_USER,
        TokenUser,
    },
    System::Threading::{GetCurrentProcess, OpenProcessToken},
};

/// A pipe has no file.
pub type FileId = ();

pub fn socket_file(_: &Path) -> Option<FileId> {
    None
}

pub fn listen_privately(options: ListenerOptions<'_>, name: &Path) -> io::Result<Listener> {
    // Windows would refuse a second listener by itself, but Wine, and so Proton, does not.
    if connect(name).is_ok() {
        return Err(io::ErrorKind::AddrInUse.into());
    }
    // All rights for the user, and none inherited. Not for the owner: when this process is elevated,
    // that is the group of administrators.
    let rights = U16CString::from_str_truncate(format!("D:P(A;;GA;;;{})", user()?));
    options.security_descriptor(SecurityDescriptor::deserialize(&rights)?).create_sync()
}

/// This process's user, as `S-1-5-…`.
fn user() -> io::Result<String> {
    // Room for a `TOKEN_USER` and the longest id, 68 bytes, aligned for the pointer in it.
    let mut buffer = [0usize; 32];
    let (mut token, mut text) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: each call writes only what it is given room for, and what it gives is used only once
    // it has succeeded. The token and the text are each freed once.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let (size, user) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr().cast::<TOKEN_USER>());
        check(GetTokenInformation(token.as_raw_handle(), TokenUser, user.cast(), size, &mut 0))?;
        check(ConvertSidToStringSidW((*user).User.Sid, &raw mut text))?;
        let id = U16CStr::from_ptr_str(text).to_string_lossy();
        LocalFree(text.cast());
        Ok(id)
    }
}

/// The pipe's access list has seen to that.
pub fn is_same_user(_: &Stream) -> bool {
    true
}

/// Waits until the client has read all, since hanging up a pipe throws the rest away.
pub fn drain(stream: &Stream) -> io::Result<()> {
    let Stream::NamedPipe(pipe) = stream;
    pipe.inner().flush()
}
