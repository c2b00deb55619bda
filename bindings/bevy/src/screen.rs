//! The resource that a game talks to, and the stages of a transition.

use std::{ops::Deref, sync::Arc, time::Instant};

use bevy::{
    asset::{AssetLoadError, RecursiveDependencyLoadState},
    prelude::*,
    window::RequestRedraw,
};
use loader::{Begin, Cover, Gate, Hold, Loading, Outcome, Splash, Task};

/// How many complete frames in a row count as drawn. An asset can take one frame to become
/// entities and another to ask for its pipelines, and a swap chain queues two.
const STEADY: u8 = 3;
const ASSETS: &str = "Assets";
const FIRST_FRAME: &str = "First frame";

/// The screen, and the transition that is running or ran last.
#[derive(Resource)]
pub struct LoadingScreen {
    splash: Splash,
    // Before `hold`, so that an unfinished transition is cancelled before that is released.
    loading: Loading,
    /// Named for what is awaited, which `splash status` then shows.
    hold: Option<Hold>,
    stage: Stage,
    /// Whether there is an earlier level to cover.
    between_levels: bool,
    pending: Vec<(UntypedHandle, Task)>,
    /// The parent of the tasks in `pending`.
    assets: Option<Task>,
    first_frame: Option<Task>,
    /// Each [`Work`] has a clone.
    work: Arc<()>,
}

enum Stage {
    Covering,
    Loading,
    Drawing { complete_frames: u8 },
    Leaving,
    Gone,
    Failed,
}

/// How far the game's window is from being shown.
#[derive(Resource, Default)]
pub(crate) enum Reveal {
    Hidden,
    Attached(Instant),
    #[default]
    Done,
}

impl Reveal {
    pub(crate) fn is_done(&self) -> bool {
        matches!(self, Self::Done)
    }
}

/// The old level is out of sight: unload it, and [`track`](LoadingScreen::track) the new one, in
/// this frame's `Update`. Written once for each transition; for the first, in the first frame.
#[derive(Message, Clone, Copy, Debug)]
pub struct Covered;

/// A run condition: the level is loaded and drawn, and the screen has gone. With no screen it
/// still waits for the level.
pub fn screen_gone(screen: Res<LoadingScreen>) -> bool {
    matches!(screen.stage, Stage::Gone)
}

/// A task that the first frame waits for, until its last clone is dropped.
#[derive(Clone, Debug)]
#[must_use = "the work is finished when this is dropped"]
pub struct Work {
    task: Task,
    _counted: Arc<()>,
}

impl Deref for Work {
    type Target = Task;

    fn deref(&self) -> &Task {
        &self.task
    }
}

impl LoadingScreen {
    pub(crate) fn new(splash: Splash, begin: Begin) -> Self {
        let loading = splash.begin_with(begin);
        Self {
            splash,
            hold: Some(loading.hold(Gate::Completion, ASSETS)),
            stage: Stage::Covering,
            between_levels: false,
            pending: Vec::new(),
            assets: None,
            first_frame: Some(loading.plan(FIRST_FRAME).weight(0.25)),
            work: Arc::default(),
            loading,
        }
    }

    /// Brings the screen up for another level, which the game loads once it is [`Covered`]. Where
    /// the screen cannot cover the window, the same steps run without one.
    pub fn begin(&mut self, begin: impl Into<Begin>) {
        let splash = self.splash.clone();
        let shown_on = match splash.cover() {
            Cover::Possible => splash.clone(),
            Cover::Impossible => Splash::builder().enabled(false).start(),
        };
        *self = Self { splash, between_levels: true, ..Self::new(shown_on, begin.into()) };
    }

    /// Makes the first frame wait for this asset and all that it depends on, and gives the handle
    /// back. If any of them fails to load, the screen says why and the app exits with an error.
    ///
    /// Once the first frame has been presented, this does nothing.
    pub fn track<A: Asset>(&mut self, handle: Handle<A>) -> Handle<A> {
        self.track_untyped(handle.clone().untyped());
        handle
    }

    /// [`LoadingScreen::track`] for an asset of any type.
    pub fn track_untyped(&mut self, handle: UntypedHandle) {
        if matches!(self.stage, Stage::Leaving | Stage::Gone | Stage::Failed) {
            return;
        }
        let assets = self.assets.get_or_insert_with(|| self.loading.task(ASSETS));
        let task = assets.task(name(&handle));
        self.pending.push((handle, task));
    }

    /// Makes the first frame wait for something that is not an asset, such as making terrain.
    pub fn work(&self, name: impl AsRef<str>) -> Work {
        Work { task: self.loading.task(name), _counted: self.work.clone() }
    }

    /// The transition, for holds, tasks and status of the game's own. The plugin completes it.
    pub fn loading(&self) -> &Loading {
        &self.loading
    }

    /// The screen itself.
    pub fn splash(&self) -> &Splash {
        &self.splash
    }

    /// Whether all is loaded, so that the frames that are drawn now count.
    pub(crate) fn is_drawing(&self) -> bool {
        matches!(self.stage, Stage::Drawing { .. })
    }

    pub(crate) fn is_drawn(&self) -> bool {
        matches!(self.stage, Stage::Drawing { complete_frames: STEADY.. })
    }

    /// Counts a frame that lacked nothing, or starts the count again.
    pub(crate) fn count_frame(&mut self, complete: bool) {
        if let Stage::Drawing { complete_frames } = &mut self.stage {
            *complete_frames = if complete { complete_frames.saturating_add(1) } else { 0 };
        }
    }

    pub(crate) fn fail(&mut self, asset: &str, cause: &AssetLoadError) {
        let reason = format!("Cannot load {asset}: {cause}");
        error!("{reason}");
        self.loading.fail(reason);
        self.stage = Stage::Failed;
    }

    /// Finishes the tasks of the assets that have loaded, and says whether all is done.
    fn poll(&mut self, server: Option<&AssetServer>) -> bool {
        let mut failure = None;
        self.pending.retain(|(handle, _)| {
            match server.and_then(|server| server.get_recursive_dependency_load_state(handle)) {
                // The server does not know of assets that were made in memory.
                None | Some(RecursiveDependencyLoadState::Loaded) => return false,
                Some(RecursiveDependencyLoadState::Failed(cause)) => {
                    failure.get_or_insert_with(|| (name(handle), cause));
                }
                Some(_) => {}
            }
            true
        });
        if let Some((asset, cause)) = failure {
            self.fail(&asset, &cause);
        }
        self.assets.take_if(|_| self.pending.is_empty());
        self.pending.is_empty() && Arc::strong_count(&self.work) == 1
    }
}

fn name(handle: &UntypedHandle) -> String {
    handle.path().map_or_else(|| "an unnamed asset".to_owned(), ToString::to_string)
}

/// Tells the game when it may load.
pub(crate) fn cover(mut screen: ResMut<LoadingScreen>, mut covered: MessageWriter<Covered>) {
    // Asking whether it is shown ends the screen's delay, so the first transition does not.
    if matches!(screen.stage, Stage::Covering)
        && (!screen.between_levels || screen.loading.is_shown())
    {
        screen.stage = Stage::Loading;
        covered.write(Covered);
    }
}

/// Takes the transition from loading to gone.
pub(crate) fn advance(
    mut screen: ResMut<LoadingScreen>,
    server: Option<Res<AssetServer>>,
    reveal: Res<Reveal>,
    mut redraw: MessageWriter<RequestRedraw>,
    mut exit: MessageWriter<AppExit>,
) {
    if matches!(screen.stage, Stage::Gone) {
        return;
    }
    // A game that updates only on input would otherwise wait for some.
    redraw.write(RequestRedraw);
    let hidden = screen.loading.hidden().outcome();
    if hidden == Some(Outcome::Closed) {
        exit.write(AppExit::Success);
        return;
    }
    let loaded = !matches!(screen.stage, Stage::Failed) && screen.poll(server.as_deref());
    match screen.stage {
        Stage::Loading if loaded => {
            screen.first_frame.iter().for_each(Task::start);
            screen.hold = Some(screen.loading.hold(Gate::Completion, FIRST_FRAME));
            screen.stage = Stage::Drawing { complete_frames: 0 };
        }
        // What was loaded has led to more.
        Stage::Drawing { .. } if !loaded => {
            screen.hold = Some(screen.loading.hold(Gate::Completion, ASSETS));
            screen.stage = Stage::Loading;
        }
        Stage::Drawing { .. } if screen.is_drawn() && reveal.is_done() => {
            screen.first_frame = None;
            screen.loading.complete();
            screen.hold = None;
            screen.stage = Stage::Leaving;
        }
        Stage::Leaving if hidden.is_some() => screen.stage = Stage::Gone,
        Stage::Failed => drop(exit.write(AppExit::error())),
        _ => {}
    }
}
