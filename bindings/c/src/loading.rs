//! One transition, and its holds.

use std::ffi::c_char;

use loader::{Begin, Gate, Gauge, Hold, Loading, Timing};

use crate::{
    convert::{length, list, path, text},
    handles::{self, Cache, Kind, with, with_cached},
    named::{self, SplashOption},
    screen::SplashScreen,
};

/// One transition.
pub struct SplashLoading;

impl Kind for SplashLoading {
    type Object = Loading;
}

/// Keeps a gate shut until it is released.
pub struct SplashHold;

impl Kind for SplashHold {
    type Object = Hold;
}

/// A point in a transition that a hold keeps it from passing. A hold on an unknown one does nothing.
pub type SplashGate = u32;
/// Before the screen counts as covering the game.
pub const SPLASH_GATE_SHOW: SplashGate = 0;
/// Before loading counts as over.
pub const SPLASH_GATE_COMPLETION: SplashGate = 1;
/// Before the screen counts as gone.
pub const SPLASH_GATE_HIDE: SplashGate = 2;

pub fn number_of(gate: Gate) -> SplashGate {
    match gate {
        Gate::Show => SPLASH_GATE_SHOW,
        Gate::Completion => SPLASH_GATE_COMPLETION,
        Gate::Hide => SPLASH_GATE_HIDE,
    }
}

fn gate_of(number: SplashGate) -> Option<Gate> {
    Gate::ALL.into_iter().find(|gate| number_of(*gate) == number)
}

/// A transition's own lengths, in place of its theme's.
#[repr(C)]
pub struct SplashTiming {
    pub fade_in: f64,
    pub fade_out: f64,
    pub min_display: f64,
    /// The most that one frame advances a fade; 0 for the default.
    pub max_frame_step: f64,
    pub delay: f64,
}

/// A hold that is in place from the start, so that it cannot lose a race with its gate.
#[repr(C)]
pub struct SplashFirstHold {
    pub gate: SplashGate,
    pub owner: *const c_char,
}

/// How a transition starts. Zero is every field's default.
/// This struct never changes: `splash_begin_with` takes later options.
#[repr(C)]
pub struct SplashBegin {
    /// What is being loaded, such as a level.
    pub name: *const c_char,
    /// A theme for this transition alone.
    pub theme: *const c_char,
    pub timing: *const SplashTiming,
    /// `splash_release_first` ends each.
    pub holds: *const SplashFirstHold,
    pub hold_count: usize,
    /// Drive only until another client, the game itself, begins.
    pub launcher: bool,
}

impl SplashTiming {
    fn timing(&self) -> Timing {
        let step = Some(length(self.max_frame_step)).filter(|step| !step.is_zero());
        Timing {
            fade_in: length(self.fade_in),
            fade_out: length(self.fade_out),
            min_display: length(self.min_display),
            max_frame_step: step.unwrap_or(Timing::default().max_frame_step),
            delay: length(self.delay),
        }
    }
}

impl SplashBegin {
    unsafe fn begin(&self) -> Begin {
        let mut begin = if self.launcher { Begin::new().launcher() } else { Begin::new() };
        // SAFETY: the caller has promised that each is null or valid.
        unsafe {
            begin = text(self.name).iter().fold(begin, |begin, name| begin.name(name));
            begin = path(self.theme).iter().fold(begin, Begin::theme);
            let timing = self.timing.as_ref().map(SplashTiming::timing);
            begin = timing.into_iter().fold(begin, Begin::timing);
            for hold in list(self.holds, self.hold_count) {
                if let Some(gate) = gate_of(hold.gate) {
                    begin = begin.hold(gate, &text(hold.owner).unwrap_or_default());
                }
            }
        }
        begin
    }
}

/// Starts a transition that this process drives. `begin` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_begin(
    screen: *mut SplashScreen,
    begin: *const SplashBegin,
) -> *mut SplashLoading {
    // SAFETY: the caller has promised that it is null or valid.
    unsafe { splash_begin_with(screen, begin, std::ptr::null(), 0) }
}

/// `splash_begin` with any options of a transition by name as well, such as `fade_in`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_begin_with(
    screen: *mut SplashScreen,
    begin: *const SplashBegin,
    named: *const SplashOption,
    count: usize,
) -> *mut SplashLoading {
    with(screen, |splash| {
        // SAFETY: the caller has promised that each is null or valid.
        let begin = unsafe {
            let begin = begin.as_ref().map(|begin| begin.begin());
            named::apply(begin.unwrap_or_default(), named, count, Begin::option)
        };
        handles::add(screen.addr(), splash.begin_with(begin))
    })
}

/// Takes part in the running transition as a helper.
#[unsafe(no_mangle)]
pub extern "C" fn splash_join(screen: *mut SplashScreen) -> *mut SplashLoading {
    with(screen, |splash| handles::add(screen.addr(), splash.join()))
}

/// Frees the handle. If it drives a transition that has not been completed, that is cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn splash_free_loading(loading: *mut SplashLoading) {
    handles::free(loading);
}

/// Reports how much is loaded, from 0 to 1. Call it at any rate.
#[unsafe(no_mangle)]
pub extern "C" fn splash_progress(loading: *mut SplashLoading, fraction: f32) {
    thread_local!(static GAUGE: Cache<Gauge> = Cache::default());
    with_cached(loading, &GAUGE, Loading::gauge, |gauge| gauge.progress(fraction));
}

/// Reports what is being loaded. The latest text wins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_status(loading: *mut SplashLoading, status: *const c_char) {
    // SAFETY: the caller has promised that it is null or valid.
    with(loading, |loading| loading.status(unsafe { text(status) }.unwrap_or_default()));
}

/// Keeps `gate` shut until `splash_release`. A `stuck` warning names `owner`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_hold(
    loading: *mut SplashLoading,
    gate: SplashGate,
    owner: *const c_char,
) -> *mut SplashHold {
    with(loading, |object| {
        // SAFETY: the caller has promised that it is null or valid.
        let owner = unsafe { text(owner) }.unwrap_or_default();
        let hold = gate_of(gate).map(|gate| object.hold(gate, owner));
        hold.map(|hold| handles::add(loading.addr(), hold)).unwrap_or_default()
    })
}

/// Ends a hold, and frees its handle.
#[unsafe(no_mangle)]
pub extern "C" fn splash_release(hold: *mut SplashHold) {
    handles::free(hold);
}

/// Ends one of the holds in `SplashBegin`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_release_first(
    loading: *mut SplashLoading,
    gate: SplashGate,
    owner: *const c_char,
) {
    with(loading, |loading| {
        // SAFETY: the caller has promised that it is null or valid.
        let owner = unsafe { text(owner) }.unwrap_or_default();
        gate_of(gate).inspect(|gate| loading.release(*gate, owner));
    });
}

/// Loading has ended. The screen leaves once nothing holds `SPLASH_GATE_COMPLETION`.
#[unsafe(no_mangle)]
pub extern "C" fn splash_complete(loading: *mut SplashLoading) {
    with(loading, Loading::complete);
}

/// Calls the transition off, whatever is held.
#[unsafe(no_mangle)]
pub extern "C" fn splash_cancel(loading: *mut SplashLoading) {
    with(loading, Loading::cancel);
}

/// Ends the transition as failed, whatever is held. The failure page gives `reason`. It blocks until
/// the reason is where the screen will read it, for at most a second.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_fail(loading: *mut SplashLoading, reason: *const c_char) {
    // SAFETY: the caller has promised that it is null or valid.
    with(loading, |loading| loading.fail(unsafe { text(reason) }.unwrap_or_default()));
}

/// Answers the theme's "press any key", as for a gamepad.
#[unsafe(no_mangle)]
pub extern "C" fn splash_dismiss(loading: *mut SplashLoading) {
    with(loading, Loading::dismiss);
}

/// Makes Esc close the screen in this transition.
#[unsafe(no_mangle)]
pub extern "C" fn splash_close_on_esc(loading: *mut SplashLoading) {
    with(loading, Loading::close_on_esc);
}
