//! Starting a process that inherits standard error, the input that it is given, and nothing else.
//!
//! `Command::spawn` passes on every handle that can be inherited, which includes the game's output and
//! all files that C opens. A failure page would keep those locked after the game had gone.

use std::{
    env,
    ffi::OsStr,
    io, iter,
    os::windows::{
        ffi::OsStrExt,
        io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle},
        process::ExitStatusExt,
    },
    process::{Command, ExitStatus},
    ptr,
};

use windows_sys::Win32::{
    Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation, WAIT_OBJECT_0},
    System::Threading::{
        CREATE_UNICODE_ENVIRONMENT, CreateProcessW, DeleteProcThreadAttributeList,
        EXTENDED_STARTUPINFO_PRESENT, GetExitCodeProcess, INFINITE,
        InitializeProcThreadAttributeList, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROCESS_INFORMATION,
        STARTF_USESTDHANDLES, STARTUPINFOEXW, TerminateProcess, UpdateProcThreadAttribute,
        WaitForSingleObject,
    },
};

pub struct Child(OwnedHandle);

/// The error of a call that has given `FALSE`.
pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Takes `command`'s program, arguments and variables.
pub fn spawn(command: &mut Command, stdin: Option<io::PipeReader>) -> io::Result<Child> {
    let (mut line, variables) = (command_line(command), environment(command));
    let program: Vec<_> = command.get_program().encode_wide().chain([0]).collect();
    // A game with no console may have none.
    let stderr = io::stderr().as_handle().try_clone_to_owned().ok();
    let stderr = stderr.as_ref().map_or(ptr::null_mut(), AsRawHandle::as_raw_handle);
    let stdin = stdin.as_ref().map_or(ptr::null_mut(), AsRawHandle::as_raw_handle);
    let flags =
        CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT | super::system::console_flag();
    // Several times what a list of one attribute takes.
    let mut room = [0usize; 32];
    let (mut size, list) = (size_of_val(&room), room.as_mut_ptr().cast());
    let mut startup = STARTUPINFOEXW { lpAttributeList: list, ..Default::default() };
    startup.StartupInfo.cb = size_of_val(&startup) as u32;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdError = stderr;
    startup.StartupInfo.hStdInput = stdin;
    let mut started = PROCESS_INFORMATION::default();
    // SAFETY: the texts end in NUL, all that is pointed to outlives the calls, the list is given its
    // size, and the two handles of a process that has started are new.
    unsafe {
        check(InitializeProcThreadAttributeList(list, 1, 0, &raw mut size))?;
        let mut handles = vec![stdin, stderr];
        handles.retain(|handle| {
            SetHandleInformation(*handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != 0
        });
        let inherits = !handles.is_empty()
            && UpdateProcThreadAttribute(
                list,
                0,
                PROC_THREAD_ATTRIBUTE_HANDLE_LIST as usize,
                handles.as_ptr().cast(),
                size_of_val(&handles[..]),
                ptr::null_mut(),
                ptr::null(),
            ) != 0;
        let created = check(CreateProcessW(
            program.as_ptr(),
            line.as_mut_ptr(),
            ptr::null(),
            ptr::null(),
            inherits.into(),
            flags,
            variables.as_ptr().cast(),
            ptr::null(),
            &raw const startup.StartupInfo,
            &raw mut started,
        ));
        DeleteProcThreadAttributeList(list);
        created?;
        drop(OwnedHandle::from_raw_handle(started.hThread));
        Ok(Child(OwnedHandle::from_raw_handle(started.hProcess)))
    }
}

/// Each word in quotes, where backslashes count double before a quote and nowhere else.
fn command_line(command: &Command) -> Vec<u16> {
    let [quote, backslash, space] = [b'"', b'\\', b' '].map(u16::from);
    let mut line = Vec::new();
    for word in iter::once(command.get_program()).chain(command.get_args()) {
        line.push(quote);
        let mut backslashes = 0;
        for unit in word.encode_wide() {
            line.extend(iter::repeat_n(backslash, if unit == quote { backslashes + 1 } else { 0 }));
            backslashes = if unit == backslash { backslashes + 1 } else { 0 };
            line.push(unit);
        }
        line.extend(iter::repeat_n(backslash, backslashes).chain([quote, space]));
    }
    line.push(0);
    line
}

fn environment(command: &Command) -> Vec<u16> {
    let is_changed =
        |name: &OsStr| command.get_envs().any(|(other, _)| other.eq_ignore_ascii_case(name));
    let set = command.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into())));
    let mut all: Vec<_> = env::vars_os().filter(|(name, _)| !is_changed(name)).chain(set).collect();
    all.sort_by_key(|(name, _)| name.to_ascii_uppercase());
    let entries = all.iter().flat_map(|(name, value)| {
        name.encode_wide().chain([b'='.into()]).chain(value.encode_wide()).chain([0])
    });
    entries.chain([0]).collect()
}

impl Child {
    fn wait_for(&self, milliseconds: u32) -> io::Result<Option<ExitStatus>> {
        let (process, mut code) = (self.0.as_raw_handle(), 0);
        // SAFETY: the handle is open, and it writes one `u32`.
        unsafe {
            if WaitForSingleObject(process, milliseconds) != WAIT_OBJECT_0 {
                return Ok(None);
            }
            check(GetExitCodeProcess(process, &raw mut code))?;
        }
        Ok(Some(ExitStatus::from_raw(code)))
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.wait_for(0)
    }

    pub fn wait(&mut self) -> io::Result<()> {
        self.wait_for(INFINITE).map(drop)
    }

    pub fn kill(&mut self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateProcess(self.0.as_raw_handle(), 1) })
    }
}
