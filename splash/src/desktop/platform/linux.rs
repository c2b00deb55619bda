//! Linux: a session of its own for the process that draws, a short slice, and RealtimeKit.

mod exits;
mod front;
mod gamescope;
mod unix;
mod window_watcher;
mod x11;

use std::{
    env,
    ffi::{CStr, c_int, c_void},
    fs, io,
    os::unix::net::UnixStream,
    path::Path,
    sync::{Arc, OnceLock},
    time::Duration,
};

pub use exits::ExitWatch;
pub use front::split;
use interprocess::{
    local_socket::{Listener, ListenerOptions},
    os::unix::local_socket::ListenerOptionsExt,
};
use libc::pid_t;
pub use unix::*;
pub use window_watcher::WindowWatcher;
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    platform::x11::{EventLoopBuilderExtX11, EventLoopExtX11, WindowAttributesExtX11, WindowType},
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::{Window, WindowAttributes},
};

use super::window_system::{Unsupported, WindowSystem};
use crate::{
    desktop::{RenderLink, WindowReport},
    notes::note,
};

/// A thread with a slice this short is run soon after it wakes, ahead of those that never sleep.
const SLICE: Duration = Duration::from_micros(500);
const SESSION: &str = "Own session";
const PRIORITY: &str = "Priority";
/// The nice level to ask RealtimeKit for. Its default limit is −15.
const NICE: i32 = -10;

/// Asks for a short slice for this thread and those that it starts.
pub fn raise_priority() {
    let has_slice = set_slice(0) == Some(SLICE.as_nanos() as u64);
    note("Short slice", if has_slice { "yes, 500 µs" } else { "no; it takes Linux 6.12" });
}

/// Gives the slice that the thread then has, in nanoseconds.
fn set_slice(thread: pid_t) -> Option<u64> {
    const SIZE: usize = size_of::<libc::sched_attr>();
    let read = || {
        // SAFETY: all zeroes are a valid `sched_attr`, and the call keeps to its `SIZE` bytes.
        unsafe {
            let mut attributes: libc::sched_attr = std::mem::zeroed();
            (libc::syscall(libc::SYS_sched_getattr, thread, &raw mut attributes, SIZE, 0) == 0)
                .then_some(attributes)
        }
    };
    // The policy and the nice level stay as they are.
    let attributes = libc::sched_attr { sched_runtime: SLICE.as_nanos() as u64, ..read()? };
    // SAFETY: it reads one `sched_attr`, which states its own size.
    unsafe { libc::syscall(libc::SYS_sched_setattr, thread, &raw const attributes, 0) };
    Some(read()?.sched_runtime)
}

/// Sets up the process that draws. No thread may have been started yet.
pub fn become_drawer() {
    skip_input_methods();
    // Left to itself glibc raises this limit, and then keeps the memory that decoding an image took.
    #[cfg(target_env = "gnu")]
    // SAFETY: it only changes a setting, and there is no other thread yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20)
    };
    // A session is an autogroup, which gets as much of the CPU as all the game's threads together.
    // SAFETY: it touches no memory.
    match unsafe { libc::setsid() } {
        ..0 => note(SESSION, format_args!("no: {}", io::Error::last_os_error())),
        _ => note(SESSION, "yes"),
    }
}

/// Why a session of its own gains this process nothing, if it does not.
fn session_is_moot() -> Option<&'static str> {
    if fs::read_to_string("/proc/sys/kernel/sched_autogroup_enabled")
        .map_or(true, |enabled| enabled.trim() != "1")
    {
        return Some("autogroups are off");
    }
    let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits_cpu = |line: &str| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, _, "/"] => false,
        // Under cgroup 2, the controller is in force if it is on anywhere above.
        [_, "", _] => fs::read_to_string("/sys/fs/cgroup/cgroup.subtree_control")
            .is_ok_and(|on| on.split_whitespace().any(|c| c == "cpu")),
        [_, controllers, _] => controllers.split(',').any(|controller| controller == "cpu"),
        _ => false,
    };
    groups.lines().any(limits_cpu).then_some("it is inside a cpu cgroup")
}

/// Nothing is typed into the screen, and Xlib would spend longer on its compose table and input
/// method than all the rest of the start takes.
fn skip_input_methods() {
    // SAFETY: there is no other thread to read the environment, and both buffers are static.
    unsafe {
        env::set_var("XMODIFIERS", "@im=none");
        // A table of one blank line: xkbcommon complains of an empty one. glibc 2.17 lacks the call.
        let table =
            libc::syscall(libc::SYS_memfd_create, c"compose".as_ptr(), libc::MFD_CLOEXEC) as c_int;
        if table >= 0 && libc::write(table, c"\n".as_ptr().cast(), 1) == 1 {
            env::set_var("XCOMPOSEFILE", format!("/proc/self/fd/{table}"));
        }
    }
}

/// Has RealtimeKit raise this thread's priority, in the background. This is what helps inside a
/// cpu cgroup, as on most systemd desktops, where autogroups do nothing.
pub fn ask_for_priority() {
    // SAFETY: it takes nothing and cannot fail. glibc 2.17 has no function for it.
    let thread = unsafe { libc::syscall(libc::SYS_gettid) } as pid_t;
    let ask = move || -> zbus::Result<()> {
        const NAME: &str = "org.freedesktop.RealtimeKit1";
        let (path, method) = ("/org/freedesktop/RealtimeKit1", "MakeThreadHighPriority");
        let bus = zbus::blocking::Connection::system()?;
        bus.call_method(Some(NAME), path, Some(NAME), method, &(thread as u64, NICE))?;
        set_slice(thread);
        Ok(())
    };
    let has_bus = env::var_os("DBUS_SYSTEM_BUS_ADDRESS").is_some()
        || Path::new("/run/dbus/system_bus_socket").exists();
    drop(crate::spawn("priority", move || {
        match has_bus.then(ask) {
            Some(Ok(())) => note(PRIORITY, format_args!("nice {NICE}, from RealtimeKit")),
            Some(Err(error)) => {
                note(PRIORITY, format_args!("normal; RealtimeKit did not raise it: {error}"))
            }
            None => note(PRIORITY, "normal; there is no system bus to ask RealtimeKit on"),
        }
        if let Some(why) = session_is_moot() {
            note(SESSION, format_args!("of no effect, since {why}"));
        }
    }));
}

/// Gets all of a new buffer's pages at once, which is quicker than a fault for each.
pub fn prefault(buffer: &mut [u32]) {
    // SAFETY: it changes no value, and fails harmlessly on a buffer that does not start a page.
    unsafe {
        libc::madvise(buffer.as_mut_ptr().cast(), size_of_val(buffer), libc::MADV_POPULATE_WRITE)
    };
}

/// Gives up the code that only start-up ran. Not the libraries': a driver may have patched its own.
pub fn shed_start_up() {
    if let Ok(own) = env::current_exe() {
        front::unmap_code(&own.to_string_lossy());
    }
}

/// Asks the desktop's portal, which can take a while: by the common setting, or else by GNOME's.
pub fn prefers_reduced_motion() -> bool {
    let Ok(bus) = zbus::blocking::Connection::session() else { return false };
    let read = |group: &str, key: &str| {
        let (name, path) =
            (Some("org.freedesktop.portal.Desktop"), "/org/freedesktop/portal/desktop");
        let reply = bus.call_method(
            name,
            path,
            Some("org.freedesktop.portal.Settings"),
            "Read",
            &(group, key),
        );
        reply.ok()?.body().deserialize::<zbus::zvariant::OwnedValue>().ok()
    };
    read("org.freedesktop.appearance", "reduced-motion")
        .is_some_and(|value| value.downcast_ref() == Ok(1u32))
        || read("org.gnome.desktop.interface", "enable-animations")
            .is_some_and(|value| value.downcast_ref() == Ok(false))
}

pub fn listen_privately(options: ListenerOptions<'_>, _: &Path) -> io::Result<Listener> {
    options.mode(0o600).create_sync()
}

/// Without a device node there is no hardware adapter, and no need to load drivers to learn it.
pub fn may_have_gpu() -> bool {
    const NODES: [&str; 5] = ["dri", "nvidia", "dxg", "kgsl", "mali"];
    let is_node = |name: &[u8]| NODES.iter().any(|node| name.starts_with(node.as_bytes()));
    fs::read_dir("/dev").map_or(true, |mut all| {
        all.any(|e| e.is_ok_and(|e| is_node(e.file_name().as_encoded_bytes())))
    })
}

/// winit tries Wayland whenever it is named, and cannot try again, so a dead one is skipped here.
pub fn configure_event_loop(builder: &mut EventLoopBuilder<()>) {
    let wayland = env::var_os("WAYLAND_DISPLAY").filter(|name| !name.is_empty());
    let folder = env::var_os("XDG_RUNTIME_DIR").unwrap_or_default();
    let is_dead = |name| UnixStream::connect(Path::new(&folder).join(name)).is_err();
    let sees_windows_on_x11 = loader::steam::is_gamescope() && env::var_os("DISPLAY").is_some();
    if sees_windows_on_x11 || wayland.is_some_and(is_dead) {
        builder.with_x11();
    }
}

pub fn window_attributes(attributes: WindowAttributes) -> WindowAttributes {
    // Tiling window managers float a dialog. The type meant for splash screens gets no keys.
    let kind = if attributes.resizable { WindowType::Normal } else { WindowType::Dialog };
    attributes.with_name("splash", "splash").with_x11_window_type(vec![kind])
}

pub fn system(event_loop: &EventLoop<()>, link: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    if !event_loop.is_x11() {
        return Box::new(Unsupported("Wayland"));
    }
    outlive_x_server(link);
    match x11::X11::connect() {
        Ok(x11) if loader::steam::is_gamescope() => Box::new(gamescope::Gamescope::new(x11)),
        Ok(x11) => Box::new(x11),
        Err(_) => Box::new(Unsupported("X11")),
    }
}

/// When the X server goes, Xlib exits the process and winit panics even while it unwinds, which
/// aborts. So whichever notices first stops its thread for good, and the gates go on without it.
fn outlive_x_server(link: &Arc<RenderLink>) {
    type Handler = extern "C" fn(*mut c_void) -> c_int;
    static STAGE: OnceLock<Arc<RenderLink>> = OnceLock::new();
    extern "C" fn carry_on(_: *mut c_void) -> c_int {
        log::warn!("the display has gone");
        if let Some(link) = STAGE.get() {
            link.report(WindowReport::NoPicture);
            link.clear();
        }
        loop {
            std::thread::park();
        }
    }

    STAGE.get_or_init(|| link.clone());
    let earlier = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if x11rb::connect(None).is_err() {
            carry_on(std::ptr::null_mut());
        }
        earlier(panic);
    }));
    if let Some(xlib) = open_library(c"libX11.so.6") {
        // SAFETY: this is the signature of `XSetIOErrorHandler`, and the library is never closed.
        unsafe {
            let set = libc::dlsym(xlib, c"XSetIOErrorHandler".as_ptr());
            if let Some(set) = std::mem::transmute::<
                *mut c_void,
                Option<extern "C" fn(Handler) -> *mut c_void>,
            >(set)
            {
                set(carry_on);
            }
        }
    }
}

fn open_library(name: &CStr) -> Option<*mut c_void> {
    // SAFETY: only libraries that the screen would load anyway are named.
    Some(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY) })
        .filter(|library| !library.is_null())
}

/// What to install, for `splash doctor`.
pub fn missing(lacks_adapter: bool) -> Vec<String> {
    const NEEDED: [(&str, &CStr, &str); 7] = [
        ("DISPLAY", c"libX11.so.6", "libx11-6"),
        ("DISPLAY", c"libX11-xcb.so.1", "libx11-xcb1"),
        ("DISPLAY", c"libXcursor.so.1", "libxcursor1"),
        ("DISPLAY", c"libXi.so.6", "libxi6"),
        ("DISPLAY", c"libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("WAYLAND_DISPLAY", c"libwayland-client.so.0", "libwayland-client0"),
        ("WAYLAND_DISPLAY", c"libxkbcommon.so.0", "libxkbcommon0"),
    ];
    let lacking = NEEDED.iter().filter(|(variable, library, _)| {
        env::var_os(variable).is_some() && open_library(library).is_none()
    });
    let libraries = lacking.map(|(_, library, package)| {
        format!("{}, for a window (Debian: {package})", library.to_string_lossy())
    });
    let driver = lacks_adapter.then(|| {
        "a Vulkan driver, for the GPU (Debian: libvulkan1 and mesa-vulkan-drivers)".into()
    });
    libraries.chain(driver).collect()
}

pub fn is_x11(window: &Window) -> bool {
    let handle = window.window_handle().map(|handle| handle.as_raw());
    matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
}
