//! `splash preview`: a theme in a window with made-up progress, read again whenever it is saved.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, SystemTime},
};

use protocol::{Begin, ClientId, Message, log::Input};

use super::options::Look;
use crate::{
    Exit,
    desktop::{self, Renderer},
    desktop::{RenderLink, WindowReport},
    screen::Snapshot,
    theme::{Library, Problem, Theme},
    transition::Transitions,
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
/// Seconds: before the first report, until `complete`, and until a prompt is answered for the player.
const SCRIPT: [f32; 3] = [1.5, 9.0, 14.0];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    look: Look,
}

enum News {
    Picture(WindowReport),
    Saved(Result<Arc<Theme>, Problem>),
}

pub fn run(args: Args, library: Library) -> Exit {
    let mut settings = desktop::Settings { keep_window: true, ..args.look.settings() };
    if !settings.wants_window() {
        return Exit::CouldNotStart.because("a preview needs a window; `splash render` needs none");
    }
    let mut watcher = Watcher { theme: args.look.picture.theme, library, files: Vec::new() };
    let (sender, news) = mpsc::channel();
    let reports = sender.clone();
    let core = Transitions::new(Theme::minimal().timing);
    let show = Snapshot::new(core.view(), Theme::minimal());
    let link =
        RenderLink::new(show.clone(), move |report| drop(reports.send(News::Picture(report))));
    let mut director = Director { link: link.clone(), core, show, began: Duration::ZERO };
    director.saved(watcher.load());
    // Whoever writes a shader has to see it, even if only a software adapter can draw it.
    if settings.renderer == Renderer::Auto && watcher.has_shader() {
        settings.renderer = Renderer::Gpu;
    }

    let started = ctrlc::set_handler(|| Exit::Interrupted.now())
        .map_err(std::io::Error::other)
        .and_then(|()| crate::spawn("watcher", move || watcher.watch(&sender)))
        .and_then(|_| crate::spawn("director", move || director.run(&news).now()));
    match started {
        Ok(_) => desktop::present(&link, &settings),
        Err(error) => Exit::CouldNotStart.because(error),
    }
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
    fn load(&mut self) -> Result<Arc<Theme>, Problem> {
        // From before the reading, so that a save in the middle of it is not missed.
        let before: Vec<_> =
            self.files.iter().map(|(path, _)| (path.clone(), stamp(path))).collect();
        let mut paths = Vec::new();
        let theme = Theme::load_noting(&self.theme, &self.library, &mut paths);
        let stamped = |path: PathBuf| {
            before
                .iter()
                .find(|(known, _)| *known == path)
                .cloned()
                .unwrap_or_else(|| (path.clone(), stamp(&path)))
        };
        self.files = paths.into_iter().map(stamped).collect();
        theme.and_then(|theme| theme.check().map(|()| Arc::new(theme)))
    }

    fn has_shader(&self) -> bool {
        Theme::load(&self.theme, &self.library).is_ok_and(|theme| theme.has_shader())
    }

    fn watch(mut self, news: &Sender<News>) {
        loop {
            thread::sleep(POLL);
            if self.files.iter().any(|(path, seen)| stamp(path) != *seen) {
                // Some editors empty the file first.
                thread::sleep(POLL / 3);
                let _ = news.send(News::Saved(self.load()));
            }
        }
    }
}

/// Plays a game that loads for ever, through the real gates.
struct Director {
    link: Arc<RenderLink>,
    core: Transitions,
    show: Snapshot,
    began: Duration,
}

impl Director {
    fn run(mut self, news: &Receiver<News>) -> Exit {
        loop {
            let heard = news.recv_timeout(Duration::from_millis(20));
            self.core.handle_frame(self.link.last_frame());
            match heard {
                Ok(News::Picture(WindowReport::Closed)) => return Exit::Done,
                Ok(News::Picture(WindowReport::NoPicture)) => return Exit::CouldNotStart,
                Ok(News::Picture(WindowReport::Presented(revision, outcome)))
                    if revision == self.core.revision() =>
                {
                    outcome.inputs().for_each(|input| self.core.handle(self.link.now(), input));
                }
                Ok(News::Saved(theme)) => self.saved(theme),
                Ok(News::Picture(_)) | Err(_) => {}
            }
            self.play();
        }
    }

    fn saved(&mut self, theme: Result<Arc<Theme>, Problem>) {
        self.show.notice = theme.as_ref().err().map(|problem| problem.to_string().into());
        match theme {
            Ok(theme) => self.show.theme = theme,
            Err(problem) => log::error!("{problem}"),
        }
        // Half-way through, where most of a theme can be seen.
        self.begin(Duration::from_secs_f32(SCRIPT[1] / 2.0));
        self.play();
    }

    fn begin(&mut self, skipped: Duration) {
        self.began = self.link.now().saturating_sub(skipped);
        self.say(Message::Begin(Begin {
            timing: Some(self.show.theme.timing),
            ..Begin::default()
        }));
    }

    fn play(&mut self) {
        if !self.core.phase().1.is_up() {
            self.begin(Duration::ZERO);
        }
        let age = (self.link.now() - self.began).as_secs_f32();
        let progress = ((age - SCRIPT[0]) / (SCRIPT[1] - SCRIPT[0])).min(1.0);
        self.say(Message::Status(
            STEPS[((progress * STEPS.len() as f32) as usize).min(STEPS.len() - 1)].into(),
        ));
        if progress >= 0.0 {
            self.say(Message::Progress(progress));
        }
        // An error has to stay readable, so the screen does not leave while there is one.
        for (at, message) in [(SCRIPT[1], Message::Complete), (SCRIPT[2], Message::Dismiss)] {
            if age >= at && self.show.notice.is_none() {
                self.say(message);
            }
        }
        while self.core.poll_output().is_some() {}
        self.show.view = self.core.view();
        self.link.publish(self.show.clone());
    }

    fn say(&mut self, message: Message) {
        self.core.handle(
            self.link.now(),
            Input::Message { client: ClientId(1), transition: None, message },
        );
    }
}
