//! Stacking, focus and opacity on X11, through EWMH hints, with or without a window manager and a compositor.
//!
//! This has a connection of its own, since winit's hears only of winit's windows. The game's window
//! can go at any moment, so a request that fails is no error.

use std::{
    error::Error,
    time::{Duration, Instant},
};

use protocol::GameWindow;
use winit::window::Window;
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    properties::WmHints,
    protocol::{
        Event,
        xproto::{
            AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConfigureWindowAux,
            ConnectionExt as _, EventMask, InputFocus, MapState, PropMode, StackMode,
        },
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

use crate::{desktop::window_system::WindowSystem, render::Rect};

/// A window manager links a transient only to a window that it has seen. So between attaching a
/// hidden window and its appearing, the screen is above all others, for at most this long.
const ABOVE_ALL: Duration = Duration::from_secs(2);
/// In a request to the window manager: it comes from a pager, and is not to be second-guessed.
const PAGER: u32 = 2;

type XResult<T = ()> = Result<T, Box<dyn Error>>;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_ACTIVE_WINDOW,
        _NET_WM_STATE,
        _NET_WM_STATE_ABOVE,
        _NET_WM_USER_TIME,
        _NET_WM_WINDOW_OPACITY,
    }
}

pub struct X11 {
    x: RustConnection,
    root: u32,
    atoms: Atoms,
    compositor_selection: u32,
    has_manager: bool,
    has_compositor: bool,
    own: OwnWindow,
}

/// The state of the screen's current window.
#[derive(Default)]
struct OwnWindow {
    id: u32,
    game: Option<u32>,
    showing: bool,
    takes_keyboard: bool,
    wants_keys: bool,
    opacity: Option<u32>,
    above_all_since: Option<Instant>,
    area: Option<Rect>,
}

impl X11 {
    pub fn connect() -> XResult<Self> {
        let (x, screen) = x11rb::connect(None)?;
        let (atoms, selection) =
            (Atoms::new(&x)?, x.intern_atom(false, format!("_NET_WM_CM_S{screen}").as_bytes())?);
        let (atoms, compositor_selection) = (atoms.reply()?, selection.reply()?.atom);
        let root = x.setup().roots[screen].root;
        let mut system = Self {
            x,
            root,
            atoms,
            compositor_selection,
            has_manager: false,
            has_compositor: false,
            own: OwnWindow::default(),
        };
        system.detect_managers()?;
        Ok(system)
    }

    fn detect_managers(&mut self) -> XResult {
        let root = self.x.get_window_attributes(self.root)?;
        let owner = self.x.get_selection_owner(self.compositor_selection)?;
        self.has_manager = root.reply()?.all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT);
        self.has_compositor = owner.reply()?.owner != NONE;
        Ok(())
    }

    fn is_viewable(&self, window: u32) -> XResult<bool> {
        Ok(self.x.get_window_attributes(window)?.reply()?.map_state == MapState::VIEWABLE)
    }

    fn area(&self, window: u32) -> XResult<Option<Rect>> {
        let (size, corner) =
            (self.x.get_geometry(window)?, self.x.translate_coordinates(window, self.root, 0, 0)?);
        let (size, corner) = (size.reply()?, corner.reply()?);
        let area = Rect {
            x: corner.dst_x.into(),
            y: corner.dst_y.into(),
            width: size.width.into(),
            height: size.height.into(),
        };
        Ok(self.is_viewable(window)?.then_some(area))
    }

    fn set_property(&self, name: impl Into<u32>, kind: AtomEnum, value: u32) -> XResult {
        self.x.change_property32(PropMode::REPLACE, self.own.id, name, kind, &[value])?;
        Ok(())
    }

    fn select_events(&self, window: u32, mask: EventMask) -> XResult {
        self.x
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(mask))?;
        Ok(())
    }

    /// Puts this window on top or, if one is given, just above `sibling`.
    fn raise(&self, sibling: Option<u32>) -> XResult {
        let order = ConfigureWindowAux::new().sibling(sibling).stack_mode(StackMode::ABOVE);
        self.x.configure_window(self.own.id, &order)?;
        Ok(())
    }

    fn ask_manager(&self, window: u32, what: u32, data: [u32; 5]) -> XResult {
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let event = ClientMessageEvent::new(32, window, what, data);
        self.x.send_event(false, self.root, mask, event)?;
        Ok(())
    }

    fn set_above_all(&mut self, above: bool) -> XResult {
        if self.own.above_all_since.is_some() != above {
            self.own.above_all_since = above.then(Instant::now);
            let data = [above.into(), self.atoms._NET_WM_STATE_ABOVE, 0, PAGER, 0];
            self.ask_manager(self.own.id, self.atoms._NET_WM_STATE, data)?;
        }
        Ok(())
    }

    /// Gives `to` the keyboard if `from` has it, or nobody has. Another program keeps it.
    fn pass_focus(&self, from: Option<u32>, to: u32) -> XResult {
        let focus = self.x.get_input_focus()?.reply()?.focus;
        let is_free = focus == self.root || focus <= InputFocus::POINTER_ROOT.into();
        if (Some(focus) == from || is_free) && self.is_viewable(to)? {
            if self.has_manager {
                let request = [PAGER, CURRENT_TIME, 0, 0, 0];
                self.ask_manager(to, self.atoms._NET_ACTIVE_WINDOW, request)?;
            } else {
                self.x.set_input_focus(InputFocus::POINTER_ROOT, to, CURRENT_TIME)?;
            }
        }
        Ok(())
    }

    /// Puts the keyboard where it belongs: with a prompt, or else with the game.
    fn update_focus(&self) -> XResult {
        let OwnWindow { id, game, wants_keys, .. } = self.own;
        WmHints { input: Some(game.is_none() || wants_keys), ..WmHints::new() }.set(&self.x, id)?;
        match game {
            _ if wants_keys => self.pass_focus(game, id),
            Some(game) => self.pass_focus(Some(id), game),
            None => Ok(()),
        }
    }

    /// Ties the window to the game's, or to none. Deleting first makes a manager look again.
    fn link(&mut self) -> XResult {
        self.x.delete_property(self.own.id, AtomEnum::WM_TRANSIENT_FOR.into())?;
        if let Some(game) = self.own.game {
            self.set_property(AtomEnum::WM_TRANSIENT_FOR, AtomEnum::WINDOW, game)?;
        }
        let is_hidden =
            self.own.game.is_some_and(|game| matches!(self.is_viewable(game), Ok(false)));
        if self.own.game.is_some() && !is_hidden && self.own.showing {
            self.raise(None)?;
        }
        self.set_above_all(is_hidden && self.has_manager && self.own.showing)?;
        self.update_focus()
    }

    fn change_game(&mut self, game: Option<u32>) -> XResult {
        for (window, mask) in
            [(self.own.game, EventMask::NO_EVENT), (game, EventMask::STRUCTURE_NOTIFY)]
        {
            if let Some(window) = window {
                self.select_events(window, mask)?;
            }
        }
        self.own.game = game;
        self.link()?;
        // The game is told next, and may show its window at once.
        Ok(self.x.sync()?)
    }

    fn follow_game(&mut self, game: Option<u32>) -> XResult<Option<Rect>> {
        let mut moved = game != self.own.game;
        if moved {
            self.change_game(game)?;
        }
        let Some(game) = game else { return Ok(None) };
        while let Some(event) = self.x.poll_for_event()? {
            moved |= matches!(event, Event::MapNotify(_) | Event::ConfigureNotify(_));
            if matches!(event, Event::MapNotify(_)) {
                self.link()?;
            }
        }
        if self.own.above_all_since.is_some_and(|since| since.elapsed() > ABOVE_ALL) {
            self.set_above_all(false)?;
        }
        if moved && !self.has_manager {
            self.raise(Some(game))?;
        }
        let area = if moved { self.area(game)? } else { None };
        Ok(area.filter(|area| self.own.area.replace(*area) != Some(*area)))
    }

    fn ignoring_errors<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> XResult<T>) -> T {
        let done = work(self).unwrap_or_default();
        let _ = self.x.flush();
        done
    }
}

fn id_of(game: GameWindow) -> Option<u32> {
    game.0.try_into().ok()
}

impl WindowSystem for X11 {
    fn describe(&self) -> String {
        let has = |has| if has { "a" } else { "no" };
        let (manager, compositor) = (has(self.has_manager), has(self.has_compositor));
        format!("X11, with {manager} window manager and {compositor} compositor")
    }

    fn can_cover(&self) -> bool {
        true
    }

    fn pointer(&self) -> Option<[i32; 2]> {
        let pointer = self.x.query_pointer(self.root).ok()?.reply().ok()?;
        Some([pointer.root_x.into(), pointer.root_y.into()])
    }

    fn area_of(&self, game: GameWindow) -> Option<Rect> {
        self.area(id_of(game)?).ok()?
    }

    fn adopt(&mut self, window: &Window, above: Option<GameWindow>, first: bool) {
        let (id, takes_keyboard) = (u64::from(window.id()) as u32, first && above.is_none());
        self.own = OwnWindow { id, takes_keyboard, ..OwnWindow::default() };
        self.ignoring_errors(|system| {
            if !first {
                system.detect_managers()?;
            }
            if !system.own.takes_keyboard {
                let time = system.atoms._NET_WM_USER_TIME;
                system.set_property(time, AtomEnum::CARDINAL, 0)?;
            }
            if system.has_compositor {
                system.set_opacity(0.0);
            }
            system.change_game(above.and_then(id_of))
        });
    }

    fn is_showing(&mut self) -> bool {
        if !self.own.showing {
            self.own.showing = !self.has_manager
                || self.ignoring_errors(|system| system.is_viewable(system.own.id));
            // The game's window may have come up over it before the two were linked.
            if self.own.showing && self.has_manager && self.own.game.is_some() {
                self.ignoring_errors(Self::link);
            }
        }
        // With no manager nothing else would give it the keyboard, for Esc or a prompt.
        if !self.has_manager
            && self.own.takes_keyboard
            && self.is_viewable(self.own.id).unwrap_or(false)
        {
            self.own.takes_keyboard = false;
            self.ignoring_errors(|system| system.pass_focus(None, system.own.id));
        }
        self.own.showing
    }

    fn has_manager(&self) -> bool {
        self.has_manager
    }

    fn is_translucent(&self) -> bool {
        self.has_compositor
    }

    fn set_opacity(&mut self, opacity: f32) {
        let value = (f64::from(opacity) * f64::from(u32::MAX)) as u32;
        if self.own.opacity.replace(value) != Some(value) {
            self.ignoring_errors(|system| {
                let property = system.atoms._NET_WM_WINDOW_OPACITY;
                system.set_property(property, AtomEnum::CARDINAL, value)?;
                Ok(())
            });
        }
    }

    fn follow(&mut self, game: Option<GameWindow>) -> Option<Rect> {
        self.ignoring_errors(|system| system.follow_game(game.and_then(id_of)))
    }

    fn want_keys(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.own.wants_keys, wanted) != wanted {
            self.ignoring_errors(|system| system.update_focus());
        }
    }

    fn leave(&mut self) {
        if let Some(game) = self.own.game {
            self.ignoring_errors(|system| {
                system.pass_focus(Some(system.own.id), game)?;
                system.select_events(game, EventMask::NO_EVENT)?;
                Ok(system.x.sync()?)
            });
        }
        self.own = OwnWindow::default();
    }
}
