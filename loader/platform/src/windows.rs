//! Windows.

use std::{
    io,
    os::windows::{
        io::{AsHandle, AsRawHandle},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::Command,
    ptr,
};

use interprocess::local_socket::{
    GenericFilePath, GenericNamespaced, Name, Stream, ToFsName, ToNsName,
};
use windows_sys::Win32::System::{
    Console::GetConsoleProcessList,
    IO::CancelIoEx,
    LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
        GetModuleHandleW,
    },
    Pipes::DisconnectNamedPipe,
    Threading::DETACHED_PROCESS,
};

/// The name to bind or connect to for `--socket`'s value: a pipe's name, bare or in full.
pub fn name(socket: &Path) -> io::Result<Name<'_>> {
    if socket.as_os_str().as_encoded_bytes().starts_with(br"\\") {
        socket.to_fs_name::<GenericFilePath>()
    } else {
        socket.as_os_str().to_ns_name::<GenericNamespaced>()
    }
}

pub fn place_socket(name: &str) -> PathBuf {
    name.into()
}

/// A pipe has no file, so it is in no folder.
pub fn folders() -> Vec<PathBuf> {
    Vec::new()
}

/// A pipe goes with its last handle.
pub fn is_stale(_: &Path) -> bool {
    false
}

pub fn suppress_sigpipe(_: &Stream) {}

/// Ends the connection, and with it any read or write that another thread is blocked in.
pub fn hang_up(stream: &Stream) {
    let Stream::NamedPipe(pipe) = stream;
    let handle = pipe.as_handle().as_raw_handle();
    // SAFETY: `handle` is open for as long as `stream` is borrowed. On a client's end the first
    // call fails and does nothing.
    unsafe {
        DisconnectNamedPipe(handle);
        CancelIoEx(handle, ptr::null());
    }
}

/// Windows sends no signals to threads.
pub fn block_signals() {}

/// How many processes share this one's console. Without a console it is 0.
pub fn console_users() -> u32 {
    // SAFETY: it writes at most the one id that there is room for.
    unsafe { GetConsoleProcessList(&mut 0, 1) }
}

/// Keeps Windows from opening a console for a new process. If this one has a console, it is shared.
pub fn console_flag() -> u32 {
    if console_users() == 0 { DETACHED_PROCESS } else { 0 }
}

/// Keeps Windows from opening a console for `command`.
pub fn without_new_console(command: &mut Command) {
    command.creation_flags(console_flag());
}

/// Has `hook` called at a normal exit, and keeps this code loaded for its threads' sake. A DLL gets
/// no hook: it would run after all other threads have been killed, perhaps while holding a lock.
pub fn at_exit(hook: extern "C" fn()) {
    // SAFETY: this is the C library's `atexit`, which takes any function of this type.
    unsafe extern "C" {
        safe fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
    }

    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    let mut own = ptr::null_mut();
    // SAFETY: with these flags the name is an address that is not read, and it writes one handle.
    unsafe {
        GetModuleHandleExW(flags, at_exit as *const u16, &raw mut own);
        if own == GetModuleHandleW(ptr::null()) {
            atexit(hook);
        }
    }
}
