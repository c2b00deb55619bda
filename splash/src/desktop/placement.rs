//! Where a window goes: over the game's, or in the middle of the monitor in use.

use protocol::{GameWindow, Placement};
use winit::{
    dpi::{LogicalSize, PhysicalPosition, PhysicalSize},
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::{Fullscreen, Window, WindowAttributes},
};

use super::{Settings, window_system::WindowSystem};
use crate::render::Rect;

/// Where the next window would open.
pub struct Plan {
    monitor: Option<MonitorHandle>,
    /// `None` where programs have no say in it.
    area: Option<Rect>,
    /// In logical pixels, as it was asked for.
    size: [u32; 2],
    fullscreen: bool,
}

fn area_of(monitor: &MonitorHandle) -> Rect {
    let (PhysicalPosition { x, y }, PhysicalSize { width, height }) =
        (monitor.position(), monitor.size());
    Rect { x, y, width, height }
}

impl Plan {
    pub fn new(
        event_loop: &ActiveEventLoop,
        system: &dyn WindowSystem,
        settings: &Settings,
        above: Option<GameWindow>,
    ) -> Self {
        let game = above.and_then(|game| system.area_of(game));
        let spot = game
            .map(|area| [area.x + area.width as i32 / 2, area.y + area.height as i32 / 2])
            .or_else(|| system.pointer());
        let spot = spot.map(|[x, y]| Rect { x, y, width: 1, height: 1 });
        let is_in_use =
            |monitor: &_| spot.is_some_and(|spot| area_of(monitor).within(spot) == spot);
        let in_use = event_loop.available_monitors().find(is_in_use);
        let monitor = in_use.or_else(|| event_loop.primary_monitor());
        let centred = monitor.as_ref().map(|monitor| {
            let (room, [width, height]) = (area_of(monitor), settings.options.size.map(f64::from));
            // A window that is too large shrinks, keeping its shape, so that it stays on one monitor.
            let fitting = (f64::from(room.width) / width).min(f64::from(room.height) / height);
            let scale = monitor.scale_factor().min(fitting);
            let [width, height] =
                [width, height].map(|side| ((side * scale).round() as u32).max(1));
            let middle = |room: u32, side: u32| (room.saturating_sub(side) / 2) as i32;
            let (x, y) = (room.x + middle(room.width, width), room.y + middle(room.height, height));
            if settings.options.fullscreen { room } else { Rect { x, y, width, height } }
        });
        let fullscreen = settings.options.fullscreen && game.is_none();
        Self { monitor, area: game.or(centred), size: settings.options.size, fullscreen }
    }

    pub fn attributes(&self, settings: &Settings) -> WindowAttributes {
        let attributes = Window::default_attributes()
            .with_decorations(settings.keep_window)
            // A fixed size is what makes a tiling window manager float it.
            .with_resizable(self.fullscreen || settings.keep_window)
            .with_fullscreen(self.fullscreen.then(|| Fullscreen::Borderless(self.monitor.clone())));
        match self.area {
            Some(Rect { x, y, width, height }) => attributes
                .with_position(PhysicalPosition::new(x, y))
                .with_inner_size(PhysicalSize::new(width, height)),
            None => attributes.with_inner_size(LogicalSize::<u32>::from(self.size)),
        }
    }

    pub fn placement(&self, system: &dyn WindowSystem, attached: Option<GameWindow>) -> Placement {
        Placement {
            monitor: self.monitor.as_ref().and_then(MonitorHandle::name),
            position: self.area.map(|area| [area.x, area.y]),
            size: self.area.map_or(self.size, |area| [area.width, area.height]),
            scale: self.monitor.as_ref().map_or(1.0, MonitorHandle::scale_factor),
            fullscreen: self.fullscreen,
            can_cover: system.can_cover(),
            attached,
        }
    }
}

/// Where an open window is.
pub fn placement_of(
    window: &Window,
    system: &dyn WindowSystem,
    attached: Option<GameWindow>,
) -> Placement {
    Placement {
        monitor: window.current_monitor().and_then(|monitor| monitor.name()),
        position: window.inner_position().ok().map(Into::into),
        size: window.inner_size().into(),
        scale: window.scale_factor(),
        fullscreen: window.fullscreen().is_some(),
        can_cover: system.can_cover(),
        attached,
    }
}
