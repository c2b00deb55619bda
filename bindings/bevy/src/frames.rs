//! The render world's part: judging each frame, and keeping back those of a hidden window.
//!
//! The render world may run a frame behind on another thread, so the two worlds only speak during
//! extraction, when both stand still.

use std::{sync::Arc, thread, time::Duration};

use bevy::{
    asset::{AssetLoadError, LoadState},
    camera::NormalizedRenderTarget,
    prelude::*,
    render::{
        MainWorld, Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_resource::{CachedPipelineState, PipelineCache, PollType, SurfaceTexture},
        renderer::RenderDevice,
        view::{ExtractedWindow, ExtractedWindows},
    },
    shader::ShaderCacheError,
};

use crate::{LoadingScreen, screen::Reveal};

/// How long a withheld frame lasts at least.
const REFRESH: Duration = Duration::from_millis(16);

/// The frame that is being rendered.
#[derive(Resource, Default)]
struct Frame {
    /// Whether all was loaded when it was extracted.
    counts: bool,
    /// Whether the window is still to be hidden.
    withheld: bool,
    /// Whether the window had a texture to draw to.
    acquired: bool,
    /// That texture, while it is withheld.
    texture: Option<SurfaceTexture>,
    /// Whether it had all of its pipelines and, unless withheld, was presented.
    complete: bool,
    /// A shader that a pipeline would wait for without end.
    lost_shader: Option<(String, Arc<AssetLoadError>)>,
}

pub(crate) fn watch(app: &mut App) {
    let Some(render_app) = app.get_sub_app_mut(RenderApp) else {
        // With no renderer there is no frame to wait for.
        app.add_systems(Last, |mut screen: ResMut<LoadingScreen>| screen.count_frame(true));
        return;
    };
    render_app.init_resource::<Frame>().add_systems(ExtractSchedule, exchange).add_systems(
        Render,
        (
            before_drawing.after(RenderSystems::Prepare).before(RenderSystems::Render),
            after_drawing.in_set(RenderSystems::Cleanup),
        ),
    );
}

/// Reports on the last frame, and sets up the next.
fn exchange(mut main: ResMut<MainWorld>, mut frame: ResMut<Frame>) {
    let withheld = main.get_resource::<Reveal>().is_some_and(|reveal| !reveal.is_done());
    let Some(mut screen) = main.get_resource_mut::<LoadingScreen>() else { return };
    if screen.is_drawing() {
        screen.count_frame(frame.complete && frame.withheld == withheld);
        if let Some((path, cause)) = &frame.lost_shader {
            screen.fail(path, cause);
        }
    }
    *frame = Frame { counts: screen.is_drawing(), withheld, ..default() };
}

fn primary(windows: &mut ExtractedWindows) -> Option<&mut ExtractedWindow> {
    windows.windows.get_mut(&windows.primary?)
}

/// Wayland has no hidden windows: one appears with its first frame. Bevy draws to a view of the
/// texture and presents the texture itself, so without that it draws, and presents nothing.
fn before_drawing(mut frame: ResMut<Frame>, mut windows: ResMut<ExtractedWindows>) {
    let Some(window) = primary(&mut windows) else { return };
    frame.acquired = window.swap_chain_texture.is_some();
    frame.texture = window.swap_chain_texture.take_if(|_| frame.withheld);
}

fn after_drawing(
    mut frame: ResMut<Frame>,
    mut windows: ResMut<ExtractedWindows>,
    cameras: Query<&ExtractedCamera>,
    pipelines: Res<PipelineCache>,
    server: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    let mut awaited = false;
    if let Some(window) = primary(&mut windows) {
        if frame.withheld {
            // Bevy uses a texture that it has not presented again.
            window.swap_chain_texture = frame.texture.take();
            window.needs_initial_present = true;
            // Presenting is what keeps a game from drawing flat out, and from outrunning its GPU.
            thread::sleep(REFRESH);
            drop(device.poll(PollType::wait_indefinitely()));
        } else if frame.counts && !(frame.acquired && window.swap_chain_texture.is_none()) {
            // With no camera, no frame will ever come.
            awaited = cameras.iter().any(|camera| {
                matches!(camera.target, Some(NormalizedRenderTarget::Window(target))
                    if target.entity() == window.entity)
            });
        }
    }
    if frame.counts {
        frame.complete = !awaited && pipelines.waiting_pipelines().next().is_none();
        frame.lost_shader = lost_shader(&pipelines, &server);
    }
}

fn lost_shader(
    pipelines: &PipelineCache,
    server: &AssetServer,
) -> Option<(String, Arc<AssetLoadError>)> {
    pipelines.pipelines().find_map(|pipeline| {
        let CachedPipelineState::Err(ShaderCacheError::ShaderNotLoaded(id)) = pipeline.state else {
            return None;
        };
        let LoadState::Failed(cause) = server.load_state(id) else { return None };
        Some((server.get_path(id)?.to_string(), cause))
    })
}
