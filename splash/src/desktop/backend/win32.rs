//! Stacking, focus and opacity on Windows: an owned, layered window that does not activate.

use std::ptr;

use protocol::GameWindow;
use windows_sys::Win32::{
    Foundation::{HWND, POINT, RECT},
    Graphics::Gdi::ClientToScreen,
    System::Threading::{AttachThreadInput, GetCurrentThreadId},
    UI::WindowsAndMessaging::{
        ASFW_ANY, AllowSetForegroundWindow, EnumWindows, GWL_EXSTYLE, GWLP_HWNDPARENT,
        GetClassNameW, GetClientRect, GetCursorPos, GetForegroundWindow, GetWindowLongPtrW,
        GetWindowThreadProcessId, IsIconic, IsWindowVisible, LWA_ALPHA, SW_HIDE, SW_SHOW,
        SW_SHOWNOACTIVATE, SWP_FRAMECHANGED, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOOWNERZORDER,
        SWP_NOSIZE, SWP_NOZORDER, SetForegroundWindow, SetLayeredWindowAttributes,
        SetWindowLongPtrW, SetWindowPos, ShowWindow, WS_EX_LAYERED, WS_EX_NOACTIVATE,
    },
};
use winit::window::Window;

use crate::{
    desktop::{SMALLEST_WINDOW, window_system::WindowSystem},
    render::Rect,
};

#[derive(Default)]
pub struct Win32 {
    own: u64,
    game: Option<GameWindow>,
    takes_keyboard: bool,
    wants_keys: bool,
    alpha: Option<u8>,
    area: Option<Rect>,
}

fn handle(window: u64) -> HWND {
    ptr::without_provenance_mut(window as usize)
}

impl Win32 {
    fn restyle(&self) {
        let passive = if self.game.is_some() && !self.wants_keys { WS_EX_NOACTIVATE } else { 0 };
        // SAFETY: these take handles, and fail harmlessly on one that has gone.
        unsafe {
            let style = GetWindowLongPtrW(handle(self.own), GWL_EXSTYLE) as u32 & !WS_EX_NOACTIVATE;
            let style = style | WS_EX_LAYERED | passive;
            SetWindowLongPtrW(handle(self.own), GWL_EXSTYLE, style as _);
            SetLayeredWindowAttributes(handle(self.own), 0, self.alpha.unwrap_or(0), LWA_ALPHA);
        }
    }

    /// An owned window stays above its owner. Windows then joins the two threads' input, so that a
    /// game that hangs would hang this window too; that is undone.
    fn set_owner(&self, owner: HWND) {
        // SAFETY: as above. For a top-level window, the parent that is set here is its owner.
        unsafe {
            SetWindowLongPtrW(handle(self.own), GWLP_HWNDPARENT, owner as _);
            let thread = GetWindowThreadProcessId(owner, ptr::null_mut());
            AttachThreadInput(GetCurrentThreadId(), thread, 0);
            // What `SetWindowLongPtrW` has changed is cached until this.
            let in_place =
                SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_NOOWNERZORDER | SWP_NOACTIVATE;
            let flags = SWP_FRAMECHANGED | in_place;
            SetWindowPos(handle(self.own), ptr::null_mut(), 0, 0, 0, 0, flags);
        }
    }

    /// Gives the keyboard to whichever of the two should have it, if the other one has.
    fn update_focus(&self) {
        let Some(GameWindow(game)) = self.game else { return };
        let (from, to) = if self.wants_keys { (game, self.own) } else { (self.own, game) };
        // SAFETY: as above.
        unsafe {
            if GetForegroundWindow() == handle(from) && IsWindowVisible(handle(to)) != 0 {
                SetForegroundWindow(handle(to));
            }
        }
    }
}

impl WindowSystem for Win32 {
    fn describe(&self) -> String {
        "Windows".into()
    }

    fn can_cover(&self) -> bool {
        true
    }

    fn pointer(&self) -> Option<[i32; 2]> {
        let mut point = POINT::default();
        // SAFETY: it writes one `POINT`.
        (unsafe { GetCursorPos(&raw mut point) } != 0).then_some([point.x, point.y])
    }

    fn area_of(&self, GameWindow(game): GameWindow) -> Option<Rect> {
        let (mut inside, mut corner, game) = (RECT::default(), POINT::default(), handle(game));
        // SAFETY: they write one `RECT` and one `POINT`, and fail on a handle that has gone.
        let found = unsafe {
            IsWindowVisible(game) != 0
                && IsIconic(game) == 0
                && GetClientRect(game, &raw mut inside) != 0
                && ClientToScreen(game, &raw mut corner) != 0
        };
        found.then_some(Rect {
            x: corner.x,
            y: corner.y,
            width: inside.right as u32,
            height: inside.bottom as u32,
        })
    }

    fn adopt(&mut self, window: &Window, above: Option<GameWindow>, first: bool) {
        let takes_keyboard = first && above.is_none();
        *self = Self { own: window.id().into(), takes_keyboard, ..Self::default() };
        self.follow(above);
        self.restyle();
    }

    /// winit would set the styles afresh, and the window would be opaque for its first frame.
    fn set_visible(&mut self, _: &Window, visible: bool) {
        let shown = if self.takes_keyboard { SW_SHOW } else { SW_SHOWNOACTIVATE };
        // SAFETY: it takes a handle.
        unsafe { ShowWindow(handle(self.own), if visible { shown } else { SW_HIDE }) };
    }

    fn is_translucent(&self) -> bool {
        true
    }

    fn set_opacity(&mut self, opacity: f32) {
        let alpha = (255.0 * opacity).round() as u8;
        if self.alpha.replace(alpha) != Some(alpha) {
            self.restyle();
        }
    }

    fn follow(&mut self, game: Option<GameWindow>) -> Option<Rect> {
        if std::mem::replace(&mut self.game, game) != game {
            self.set_owner(handle(game.map_or(0, |game| game.0)));
            self.restyle();
        }
        // Windows lets a program come to the front only with the foreground process's permission,
        // which the player's next key or click revokes. The game's first window may need it at any time.
        // SAFETY: it touches no memory, and fails harmlessly unless this window is in front.
        unsafe { AllowSetForegroundWindow(ASFW_ANY) };
        let area = self.area_of(game?).filter(|area| self.area.replace(*area) != Some(*area))?;
        self.update_focus();
        Some(area)
    }

    fn want_keys(&mut self, wanted: bool) {
        if std::mem::replace(&mut self.wants_keys, wanted) != wanted {
            self.restyle();
            self.update_focus();
        }
    }

    fn leave(&mut self) {
        self.wants_keys = false;
        self.update_focus();
    }
}

/// Seeing another program's first window.
pub struct WindowWatcher;

impl WindowWatcher {
    pub fn new() -> Self {
        Self
    }

    /// Whether a process that `is_ours` accepts is showing a window.
    pub fn has_new_window(&mut self, is_ours: impl FnMut(u32) -> bool) -> bool {
        unsafe extern "system" fn note_owner(window: HWND, owners: isize) -> i32 {
            let area = Win32::default().area_of(GameWindow(window.addr() as u64));
            let mut class = [0; 32];
            // SAFETY: it writes at most the length that it is given.
            let length = unsafe { GetClassNameW(window, class.as_mut_ptr(), class.len() as i32) };
            // Windows says that a console's window is that of the program in it.
            let is_console =
                class[..length as usize] == *widestring::u16str!("ConsoleWindowClass").as_slice();
            if !is_console
                && area.is_some_and(|area| area.width.min(area.height) as i32 >= SMALLEST_WINDOW)
            {
                let mut pid = 0;
                // SAFETY: it writes one `u32`; and `owners` is the vector below, which nothing else is using.
                unsafe {
                    GetWindowThreadProcessId(window, &raw mut pid);
                    (*(owners as *mut Vec<u32>)).push(pid);
                }
            }
            1
        }

        let mut owners = Vec::<u32>::new();
        // SAFETY: the callback runs only during this call, while `owners` lives.
        unsafe { EnumWindows(Some(note_owner), &raw mut owners as isize) };
        owners.into_iter().any(is_ours)
    }

    pub fn may_miss(&self, _: impl FnMut(u32) -> bool) -> bool {
        false
    }
}
