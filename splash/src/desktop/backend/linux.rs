//! Linux: X11, Wayland and gamescope, and the desktop's settings.

mod defaults;
mod gamescope;
mod window_watcher;
mod x11;

use std::{
    env,
    ffi::{CStr, c_int, c_void},
    fs,
    os::{fd::IntoRawFd, unix::net::UnixStream},
    path::Path,
    sync::{Arc, OnceLock},
};

pub use defaults::*;
use rustix::fs::{MemfdFlags, memfd_create};
pub use window_watcher::WindowWatcher;
use winit::{
    event_loop::{EventLoop, EventLoopBuilder},
    platform::x11::{EventLoopBuilderExtX11, EventLoopExtX11, WindowAttributesExtX11, WindowType},
    raw_window_handle::{HasWindowHandle, RawWindowHandle},
    window::{Window, WindowAttributes},
};

use super::{
    RenderLink,
    window_system::{Unsupported, WindowSystem},
};
use crate::{os, session::WindowReport};

/// Nothing is typed into the screen, and Xlib would spend longer on its compose table and input
/// method than all the rest of the start takes. It has to be called before any thread starts.
pub fn skip_input_methods() {
    // A table of one blank line: xkbcommon complains of an empty one.
    let table = memfd_create("compose", MemfdFlags::CLOEXEC)
        .ok()
        .filter(|table| rustix::io::write(table, b"\n") == Ok(1));
    let path = table.map(|table| format!("/proc/self/fd/{}", table.into_raw_fd()));
    let compose = path.as_deref().map(|path| ("XCOMPOSEFILE", path));
    os::set_variables([("XMODIFIERS", "@im=none")].into_iter().chain(compose));
}

/// Gets all of a new buffer's pages at once, which is quicker than a fault for each.
pub fn prefault(buffer: &mut [u32]) {
    // SAFETY: it changes no value, and fails harmlessly on a buffer that does not start a page.
    unsafe {
        libc::madvise(buffer.as_mut_ptr().cast(), size_of_val(buffer), libc::MADV_POPULATE_WRITE)
    };
}

/// Asks the desktop's portal, which can take a while: by the common setting, or else by GNOME's.
pub fn prefers_reduced_motion() -> bool {
    let Ok(bus) = zbus::blocking::Connection::session() else { return false };
    let read = |group: &str, key: &str| {
        let name = Some("org.freedesktop.portal.Desktop");
        let interface = Some("org.freedesktop.portal.Settings");
        let path = "/org/freedesktop/portal/desktop";
        let reply = bus.call_method(name, path, interface, "Read", &(group, key));
        reply.ok()?.body().deserialize::<zbus::zvariant::OwnedValue>().ok()
    };
    read("org.freedesktop.appearance", "reduced-motion")
        .is_some_and(|value| value.downcast_ref() == Ok(1u32))
        || read("org.gnome.desktop.interface", "enable-animations")
            .is_some_and(|value| value.downcast_ref() == Ok(false))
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
    let sees_windows_on_x11 = platform::steam::is_gamescope() && env::var_os("DISPLAY").is_some();
    if sees_windows_on_x11 || wayland.is_some_and(is_dead) {
        builder.with_x11();
    }
}

pub fn window_attributes(attributes: WindowAttributes) -> WindowAttributes {
    // Tiling window managers float a dialog. _NET_WM_WINDOW_TYPE_SPLASH would get no keys.
    let kind = if attributes.resizable { WindowType::Normal } else { WindowType::Dialog };
    attributes.with_name("splash", "splash").with_x11_window_type(vec![kind])
}

pub fn window_system(event_loop: &EventLoop<()>, link: &Arc<RenderLink>) -> Box<dyn WindowSystem> {
    if !event_loop.is_x11() {
        return Box::new(Unsupported("Wayland"));
    }
    outlive_x_server(link);
    match x11::X11::connect() {
        Ok(x11) if platform::steam::is_gamescope() => Box::new(gamescope::Gamescope::new(x11)),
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
