//! The game's primary window: opened hidden where the screen is, attached, and then shown.

use std::time::{Duration, Instant};

use bevy::{
    ecs::system::NonSendMarker,
    prelude::*,
    window::{PrimaryWindow, RawHandleWrapper, WindowMode},
};
use loader::Cover;

use crate::{LoadingScreen, screen::Reveal};

/// The longest that the window is held up for a screen that does not answer.
const SCREEN_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs before the real window is made. A size or a position that the game chose is kept.
pub(crate) fn hide_and_place(world: &mut World) {
    let Some(screen) = world.get_resource::<LoadingScreen>() else { return };
    let splash = screen.splash().clone();
    let mut windows = world.query_filtered::<&mut Window, With<PrimaryWindow>>();
    let Ok(mut window) = windows.single_mut(world) else { return };
    window.visible = false;
    if window.position == WindowPosition::Automatic
        && let Some(at) = splash.placement(SCREEN_TIMEOUT)
        && let Some(corner) = at.position
    {
        let scale = window.resolution.scale_factor_override().unwrap_or(at.scale as f32);
        let margin = (UVec2::from(at.size).as_vec2() - window.size() * scale) / 2.0;
        window.position = WindowPosition::At(IVec2::from(corner) + margin.as_ivec2());
    }
    world.insert_resource(Reveal::Hidden);
}

/// Tells the screen which window to stay above, and whether it can.
pub(crate) fn attach(
    screen: Res<LoadingScreen>,
    window: Single<(&Window, Ref<RawHandleWrapper>), With<PrimaryWindow>>,
    mut reveal: ResMut<Reveal>,
    mut was_exclusive: Local<bool>,
    _main_thread: NonSendMarker,
) {
    let (window, handle) = window.into_inner();
    let exclusive = matches!(window.mode, WindowMode::Fullscreen(..));
    if std::mem::replace(&mut *was_exclusive, exclusive) != exclusive {
        screen.splash().set_exclusive_fullscreen(exclusive);
    }
    if handle.is_changed() {
        #[allow(unsafe_code, reason = "Bevy has no safe way to a window's handle")]
        // SAFETY: This system runs on the main thread, and `attach` only reads the window's id.
        let handle = unsafe { handle.get_handle() };
        if screen.splash().attach(&handle) == Cover::Possible && !reveal.is_done() {
            *reveal = Reveal::Attached(Instant::now());
        }
    }
}

/// Shows the window once it is covered, has a frame to show, or has no screen to wait behind.
pub(crate) fn reveal(
    mut screen: ResMut<LoadingScreen>,
    mut windows: Query<&mut Window, With<PrimaryWindow>>,
    mut reveal: ResMut<Reveal>,
) {
    let covered = match *reveal {
        Reveal::Done => return,
        Reveal::Hidden => false,
        Reveal::Attached(since) => {
            screen.splash().wait_attached(Duration::ZERO) || since.elapsed() > SCREEN_TIMEOUT
        }
    };
    if covered || screen.is_drawn() || screen.loading().is_hidden() {
        windows.iter_mut().for_each(|mut window| window.visible = true);
        *reveal = Reveal::Done;
        // No frame so far was presented.
        screen.count_frame(false);
    }
}
