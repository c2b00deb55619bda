//! Seeing another program's first window, on X11 and XWayland.

use std::env;

use x11rb::{
    connection::Connection,
    protocol::{
        Event,
        res::{ClientIdMask, ClientIdSpec, ConnectionExt as _},
        xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, MapState, WindowClass},
    },
    rust_connection::RustConnection,
};

use crate::desktop::SMALLEST_WINDOW;

pub struct WindowWatcher {
    x: Option<RustConnection>,
    /// Top-level windows that have appeared and are yet to be looked at.
    appeared: Vec<u32>,
}

impl WindowWatcher {
    pub fn new() -> Self {
        let watch = || {
            let (x, screen) = x11rb::connect(None).ok()?;
            let root = x.setup().roots[screen].root;
            let events =
                ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
            x.change_window_attributes(root, &events).ok()?;
            // A quick program's window may be there already.
            let appeared = x.query_tree(root).ok()?.reply().ok()?.children;
            Some(Self { x: Some(x), appeared })
        };
        watch().unwrap_or(Self { x: None, appeared: Vec::new() })
    }

    /// Whether a process that `is_ours` accepts has shown a window since the last look.
    pub fn has_new_window(&mut self, mut is_ours: impl FnMut(u32) -> bool) -> bool {
        let Some(x) = &self.x else { return false };
        while let Ok(Some(event)) = x.poll_for_event() {
            match event {
                Event::MapNotify(event) => self.appeared.push(event.window),
                // Some engines open a tiny window, and size it once they know how.
                Event::ConfigureNotify(event) => self.appeared.push(event.window),
                _ => {}
            }
        }
        self.appeared.sort_unstable();
        self.appeared.dedup();
        self.appeared.drain(..).any(|window| shows(x, window, 3, &mut is_ours) == Some(true))
    }

    /// Whether the program could show a window that cannot be seen from here: on Wayland, unless it
    /// has connected to XWayland.
    pub fn may_miss(&self, is_ours: impl FnMut(u32) -> bool) -> bool {
        let is_wayland = env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty());
        self.x.as_ref().is_none_or(|x| is_wayland && !owners(x, 0).into_iter().any(is_ours))
    }
}

/// Whether `window`, or one within a window manager's frame, is a real window of ours.
fn shows(
    x: &RustConnection,
    window: u32,
    depth: u8,
    is_ours: &mut impl FnMut(u32) -> bool,
) -> Option<bool> {
    let (attributes, size) = (x.get_window_attributes(window).ok()?, x.get_geometry(window).ok()?);
    let (attributes, size) = (attributes.reply().ok()?, size.reply().ok()?);
    let is_visible =
        attributes.map_state == MapState::VIEWABLE && attributes.class == WindowClass::INPUT_OUTPUT;
    if !is_visible || i32::from(size.width.min(size.height)) < SMALLEST_WINDOW {
        return Some(false);
    }
    if owners(x, window).into_iter().any(&mut *is_ours) {
        return Some(true);
    }
    let inner = x.query_tree(window).ok().filter(|_| depth > 0)?.reply().ok()?.children;
    Some(inner.into_iter().any(|inner| shows(x, inner, depth - 1, is_ours) == Some(true)))
}

/// The process that made `resource` or, for 0, those of all clients. The server knows it even for a
/// program that does not say, or that has a pid namespace of its own.
fn owners(x: &RustConnection, resource: u32) -> Vec<u32> {
    let wanted = ClientIdSpec { client: resource, mask: ClientIdMask::LOCAL_CLIENT_PID };
    let reply = x.res_query_client_ids(&[wanted]).ok().and_then(|ids| ids.reply().ok());
    reply.into_iter().flat_map(|reply| reply.ids).flat_map(|id| id.value).collect()
}
