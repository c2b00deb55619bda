//! `splash preview`: a theme in a window with made-up progress, read again whenever it is saved.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, mpsc::Sender},
    thread,
    time::{Duration, SystemTime},
};

use protocol::{Begin, ClientId, Message, Request, options::Renderer};

use super::options::WindowOptions;
use crate::{
    desktop,
    os::Exit,
    screen::{Mode, Snapshot},
    server::{self, Event, SnapshotSource},
    session::{self, BeginAssets, FailureReport, Input, Origin, Session, WindowReport},
    theme::{Library, Problem, Theme},
    threads,
};

/// The files are polled, since editors save in too many ways for a watch on each to be relied on.
const POLL: Duration = Duration::from_millis(150);
const STEPS: [&str; 5] = [
    "Reading the archives",
    "Loading textures",
    "Compiling shaders",
    "Building the level",
    "Mixing sounds",
];
/// Seconds until the first report, until `complete`, and until a prompt is answered for the player.
const FIRST_REPORT: f32 = 1.5;
const COMPLETE: f32 = 9.0;
const DISMISS: f32 = 14.0;
const REPORT_INTERVAL: Duration = Duration::from_millis(20);
const GAME: ClientId = ClientId(1);

type Loaded = Result<Arc<Theme>, Problem>;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: WindowOptions,
}

pub fn run(args: Args, library: Library) -> Exit {
    let mut settings =
        desktop::Settings { keep_window: true, ..desktop::Settings::new(args.options.0) };
    if !settings.wants_window() {
        return Exit::CouldNotStart.because("a preview needs a window; `splash render` needs none");
    }
    let mut watcher = Watcher { theme: settings.options.theme.clone(), library, files: Vec::new() };
    let loaded = watcher.load();
    // Whoever writes a shader has to see it, even if only a software adapter can draw it.
    if settings.options.renderer == Renderer::Auto && watcher.has_shader() {
        settings.options.renderer = Renderer::Gpu;
    }
    let preview = Preview::new(loaded);
    server::run(preview.snapshot(), &settings, |events| {
        threads::spawn("watcher", move || watcher.watch(&events)).map(|_| preview)
    })
}

struct Watcher {
    theme: PathBuf,
    library: Library,
    files: Vec<(PathBuf, Option<(SystemTime, u64)>)>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

impl Watcher {
    fn load(&mut self) -> Loaded {
        // From before the reading, so that a save in the middle of it is not missed.
        let before: Vec<_> =
            self.files.iter().map(|(path, _)| (path.clone(), stamp(path))).collect();
        let mut paths = Vec::new();
        let theme = Theme::load_noting(&self.theme, &self.library, &mut paths);
        let stamped = |path: PathBuf| {
            let known = before.iter().find(|(known, _)| *known == path);
            known.cloned().unwrap_or_else(|| (path.clone(), stamp(&path)))
        };
        self.files = paths.into_iter().map(stamped).collect();
        theme.and_then(|theme| theme.check().map(|()| Arc::new(theme)))
    }

    fn has_shader(&self) -> bool {
        Theme::load(&self.theme, &self.library).is_ok_and(|theme| theme.has_shader())
    }

    fn watch(mut self, events: &Sender<Event<Loaded>>) {
        loop {
            thread::sleep(POLL);
            if self.files.iter().any(|(path, seen)| stamp(path) != *seen) {
                // Some editors empty the file first.
                thread::sleep(POLL / 3);
                let _ = events.send(Event::Own(self.load()));
            }
        }
    }
}

/// Plays a game that loads for ever, through a real session.
struct Preview {
    session: Session,
    /// The last good theme, and what is wrong with its files now.
    theme: Arc<Theme>,
    error: Option<Arc<str>>,
    now: Duration,
    /// When the made-up load began, in seconds. It may be before the screen did.
    began: f32,
}

impl Preview {
    fn new(loaded: Loaded) -> Self {
        let theme = Theme::minimal();
        let mut session = Session::new(session::Settings {
            origin: Origin::Owner(std::process::id()),
            stay: true,
            timing: theme.timing,
            theme: theme.clone(),
            failure: FailureReport::Off,
            above: None,
            has_picture: true,
        });
        session.handle(Duration::ZERO, Input::Connected(GAME, None));
        let hello = Request::Hello { pid: 0, game: true };
        session.handle(Duration::ZERO, Input::Request(GAME, hello, None));
        let mut preview = Self { session, theme, error: None, now: Duration::ZERO, began: 0.0 };
        preview.reload(loaded);
        preview.play();
        preview
    }

    fn reload(&mut self, loaded: Loaded) {
        self.error = loaded.as_ref().err().map(|problem| problem.to_string().into());
        match loaded {
            Ok(theme) => self.theme = theme,
            Err(problem) => log::error!("{problem}"),
        }
        // Half-way through, where most of a theme can be seen.
        self.begin(COMPLETE / 2.0);
    }

    fn begin(&mut self, skipped: f32) {
        self.began = self.now.as_secs_f32() - skipped;
        let (theme, timing) = (Some("preview".into()), Some(self.theme.timing));
        let begin = Begin { theme, timing, ..Begin::default() };
        let assets = BeginAssets { theme: Some(self.theme.clone()), ..BeginAssets::default() };
        self.say(Message::Begin(begin), Some(Box::new(assets)));
    }

    fn play(&mut self) {
        if !self.session.snapshot().view.phase.is_up() {
            self.begin(0.0);
        }
        let age = self.now.as_secs_f32() - self.began;
        let progress = ((age - FIRST_REPORT) / (COMPLETE - FIRST_REPORT)).min(1.0);
        let step = ((progress * STEPS.len() as f32) as usize).min(STEPS.len() - 1);
        self.say(Message::Status(STEPS[step].into()), None);
        if progress >= 0.0 {
            self.say(Message::Progress(progress), None);
        }
        // An error has to stay readable, so the screen does not leave while there is one.
        for (at, message) in [(COMPLETE, Message::Complete), (DISMISS, Message::Dismiss)] {
            if age >= at && self.error.is_none() {
                self.say(message, None);
            }
        }
        while self.session.poll_output().is_some() {}
    }

    fn say(&mut self, message: Message, assets: Option<Box<BeginAssets>>) {
        let request = Request::Message { transition: None, message };
        self.session.handle(self.now, Input::Request(GAME, request, assets));
    }
}

impl SnapshotSource for Preview {
    type Own = Loaded;

    fn poll_timeout(&mut self, now: Duration) -> Duration {
        now + REPORT_INTERVAL
    }

    fn turn(
        &mut self,
        now: Duration,
        last_frame: Duration,
        event: Option<Event<Loaded>>,
    ) -> Option<Exit> {
        self.now = now;
        self.session.advance(now, last_frame);
        match event {
            Some(Event::Window(WindowReport::Closed)) => return Some(Exit::Done),
            Some(Event::Window(WindowReport::NoPicture)) => return Some(Exit::CouldNotStart),
            Some(Event::Interrupted) => return Some(Exit::Interrupted),
            Some(Event::Window(report)) => self.session.handle(now, Input::Window(report)),
            Some(Event::Own(loaded)) => self.reload(loaded),
            None => {}
        }
        self.play();
        None
    }

    fn snapshot(&self) -> Snapshot {
        let mode = self.error.clone().map_or(Mode::Loading, Mode::ThemeError);
        Snapshot { mode, ..self.session.snapshot() }
    }
}
