//! A Windows of one's own, for when `SPLASH_TEST_WINDOWS` names the folder of a Windows build.

use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use super::{Process, Sandbox};

/// Not Debian's `wine` script, which has things to say on standard error.
pub const LOADER: &str = "/usr/lib/wine/wine64";
const SERVER: &str = "/usr/lib/wine/wineserver64";

pub fn build_folder() -> Option<PathBuf> {
    env::var_os("SPLASH_TEST_WINDOWS").map(PathBuf::from)
}

pub fn variables(sandbox: &Sandbox) -> [(&'static str, OsString); 5] {
    [
        ("WINEPATH", build_folder().unwrap_or_default().into()),
        // Wine's Direct3D 12 passes for hardware, and then loses its device.
        ("WGPU_BACKEND", "vulkan".into()),
        ("WINEPREFIX", sandbox.path("wine").into()),
        ("WINEDEBUG", "-all".into()),
        // No services, which are slow to start, and no debugger's dialog after a crash.
        ("WINEDLLOVERRIDES", "services.exe,winedbg.exe,winemenubuilder.exe=d".into()),
    ]
}

/// All its processes end with it.
pub struct Wine {
    prefix: PathBuf,
    _server: Process,
}

impl Wine {
    /// Links the files of the prefix that `scripts/test-windows` made, since a new one takes long.
    pub fn start(sandbox: &Sandbox, build: &Path) -> Self {
        let copy = r#"cp -as "$0" wine && cp --remove-destination "$0"/*.reg wine &&
                      ln -sfn ../drive_c wine/dosdevices/c:"#;
        sandbox.succeed(sandbox.command("sh").args(["-c", copy]).arg(build.join("wine")));
        let server =
            sandbox.spawn(sandbox.command(SERVER).envs(variables(sandbox)).args(["-f", "-p"]));
        // Whatever the first program starts keeps that program's streams open.
        let boot = sandbox.spawn(sandbox.command("cmd.exe").args(["/c", "exit"])).code();
        assert_eq!(boot, 0, "Wine did not start");
        Self { prefix: sandbox.path("wine"), _server: server }
    }

    /// Its processes whose command lines contain `text`.
    pub fn processes(&self, text: &str) -> Vec<u32> {
        matching(format!("WINEPREFIX={}", self.prefix.display()).as_bytes(), text)
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for pid in self.processes("").into_iter().filter_map(|pid| pid.try_into().ok()) {
            // It may have ended since.
            let _ = rustix::process::Pid::from_raw(pid)
                .map(|pid| rustix::process::kill_process(pid, rustix::process::Signal::KILL));
        }
    }
}

/// Wine's processes are not each other's children, but have their prefix in common.
fn matching(prefix: &[u8], text: &str) -> Vec<u32> {
    let pids = fs::read_dir("/proc").unwrap().flatten();
    let pids = pids.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let has_text = |pid: &u32| String::from_utf8_lossy(&read(*pid, "cmdline")).contains(text);
    pids.filter(|pid| prefix_of(*pid).as_deref() == Some(prefix)).filter(has_text).collect()
}

fn read(pid: u32, file: &str) -> Vec<u8> {
    fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default()
}

fn prefix_of(pid: u32) -> Option<Vec<u8>> {
    let variables = read(pid, "environ");
    variables.split(|byte| *byte == 0).find(|pair| pair.starts_with(b"WINEPREFIX=")).map(Vec::from)
}

/// The screen that a game under Wine has started. It is the oldest match: as Wine starts the screen's
/// probe, two forks have the screen's command line for a moment.
pub fn screen_of(game: u32) -> Option<u32> {
    matching(&prefix_of(game)?, "--game=").first().copied()
}
