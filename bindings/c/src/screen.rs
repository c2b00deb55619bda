//! Getting a screen, and letting it go.

use std::ffi::c_char;

use loader::{Builder, Splash};

use crate::{
    convert::{give, length, list, path, text, timeout},
    handles::{self, Kind, guard, with},
    named::{self, SplashOption},
};

/// A loading screen, or the lack of one.
pub struct SplashScreen;

impl Kind for SplashScreen {
    type Object = Splash;
}

/// Zero is every field's default. Those of the window apply to a screen that this process starts.
/// This struct never changes: `splash_start_with` takes later options.
#[repr(C)]
pub struct SplashOptions {
    /// The game's name.
    pub title: *const c_char,
    /// A built-in theme's name, or a theme's path.
    pub theme: *const c_char,
    /// The path of the window's icon.
    pub icon: *const c_char,
    /// Whose timing is learned. The default is the path of the executable.
    pub app_id: *const c_char,
    /// The game's own log, which the failure page points to.
    pub log_path: *const c_char,
    /// Where to write a log that `splash replay` reads.
    pub record: *const c_char,
    /// Where the `splash` binary is. The default is `SPLASH_BIN`, or else beside the executable.
    pub binary: *const c_char,
    /// A running screen's socket, in place of `SPLASH_SOCKET`.
    pub socket: *const c_char,
    /// Any other options of the `splash` command.
    pub args: *const *const c_char,
    pub arg_count: usize,
    /// The window's size in logical pixels.
    pub width: u32,
    pub height: u32,
    /// Show nothing for this long, so that a quick load shows nothing at all.
    pub delay: f64,
    /// For tools: never start a screen, and give up on a running one after this long.
    pub connect_only: f64,
    pub fullscreen: bool,
    pub reduced_motion: bool,
    /// Neither start a screen nor connect to one.
    pub disabled: bool,
}

impl SplashOptions {
    unsafe fn builder(&self) -> Builder {
        fn set<T>(builder: &mut Builder, value: Option<T>, by: impl FnOnce(Builder, T) -> Builder) {
            if let Some(value) = value {
                *builder = by(std::mem::take(builder), value);
            }
        }

        let mut builder = Splash::builder().enabled(!self.disabled);
        let to = &mut builder;
        // SAFETY: the caller has promised that each is null or valid.
        unsafe {
            set(to, text(self.title).as_deref(), Builder::title);
            set(to, path(self.theme), Builder::theme);
            set(to, path(self.icon), Builder::icon);
            set(to, text(self.app_id).as_deref(), Builder::app_id);
            set(to, path(self.log_path), Builder::log_path);
            set(to, path(self.record), Builder::record);
            set(to, path(self.binary), Builder::binary);
            set(to, path(self.socket), Builder::socket);
            list(self.args, self.arg_count)
                .iter()
                .for_each(|arg| set(to, path(*arg), Builder::arg));
        }
        let size = (self.width > 0 && self.height > 0).then_some((self.width, self.height));
        set(to, size, |builder, (width, height)| builder.size(width, height));
        let time = |seconds| Some(length(seconds)).filter(|time| !time.is_zero());
        set(to, time(self.delay), Builder::delay);
        set(to, time(self.connect_only), Builder::connect_only);
        set(to, self.fullscreen.then_some(()), |builder, ()| builder.fullscreen());
        set(to, self.reduced_motion.then_some(()), |builder, ()| builder.reduced_motion());
        builder
    }
}

/// Starts or connects to the screen in the background. Never fails and never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_start(options: *const SplashOptions) -> *mut SplashScreen {
    // SAFETY: the caller has promised that it is null or valid.
    unsafe { splash_start_with(options, std::ptr::null(), 0) }
}

/// `splash_start` with any options of a screen by name as well, such as `no_learning`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_start_with(
    options: *const SplashOptions,
    named: *const SplashOption,
    count: usize,
) -> *mut SplashScreen {
    guard(|| {
        // SAFETY: the caller has promised that each is null or valid.
        let builder = unsafe {
            let builder = options.as_ref().map(|options| options.builder());
            named::apply(builder.unwrap_or_default(), named, count, Builder::option)
        };
        handles::add(0, builder.start())
    })
}

/// Releases every hold, cancels what is unfinished, ends every wait, and frees the screen with all
/// handles that came from it. It waits at most 200 ms.
#[unsafe(no_mangle)]
pub extern "C" fn splash_shutdown(screen: *mut SplashScreen) {
    with(screen, Splash::shutdown);
    handles::free(screen);
}

/// Why there is no screen, or why the latest `splash_begin` was refused. As `snprintf` does, it writes
/// what fits and gives the whole length, which is 0 if all is well.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_error(
    screen: *mut SplashScreen,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let error = with(screen, |splash| splash.error().map(|error| error.to_string()));
    // SAFETY: the caller has promised that it is null or valid.
    unsafe { give(buffer, size, &error.unwrap_or_default()) }
}

/// The value of `SPLASH_SOCKET` for a helper process, written as by `splash_error`. The length is 0
/// if there is no screen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn splash_socket(
    screen: *mut SplashScreen,
    buffer: *mut c_char,
    size: usize,
) -> usize {
    let socket = with(screen, Splash::socket).unwrap_or_default();
    // SAFETY: the caller has promised that it is null or valid.
    unsafe { give(buffer, size, &socket.to_string_lossy()) }
}

/// Waits until the screen has acted on all that was sent, and says whether it did so in time.
#[unsafe(no_mangle)]
pub extern "C" fn splash_flush(screen: *mut SplashScreen, seconds: f64) -> bool {
    with(screen, |splash| splash.flush(timeout(seconds)))
}
