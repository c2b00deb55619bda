//! A game for the tests to drive: it makes one `loader` call for each line on its standard input,
//! and answers each with a line.

use std::{
    env, hint, io, mem,
    process::{self, Command},
    sync::mpsc,
    thread,
    time::Duration,
};

use loader::{Begin, Gate, Hold, Loading, Phase, Splash, Task};

struct Game {
    splash: Splash,
    /// The latest is the one that commands act on.
    loadings: Vec<Loading>,
    holds: Vec<(String, Hold)>,
    /// The latest is the one that commands act on.
    tasks: Vec<Task>,
}

fn main() {
    let builder =
        env::args_os().skip(1).fold(Splash::builder().report_panics(), loader::Builder::arg);
    let mut game = Game {
        splash: builder.start(),
        loadings: Vec::new(),
        holds: Vec::new(),
        tasks: Vec::new(),
    };
    for line in io::stdin().lines() {
        let line = line.expect("commands are text");
        let (verb, rest) = line.split_once(' ').unwrap_or((&line, ""));
        if verb == "exit" {
            // No destructor runs, as in C's `exit`.
            return mem::forget(game);
        }
        println!("{}", game.ask(verb, rest).unwrap_or_else(|| game.act(verb, rest)));
    }
}

fn gate_and_name(text: &str) -> (Gate, &str) {
    let (gate, name) = text.split_once(' ').expect("a gate and a name");
    (gate.parse().expect("a gate"), name)
}

impl Game {
    fn loading(&self) -> &Loading {
        self.loadings.last().expect("begin or join comes first")
    }

    fn ask(&self, verb: &str, rest: &str) -> Option<String> {
        Some(match verb {
            "wait-shown" => format!("{:?}", self.loading().wait_shown()),
            "wait-hidden" => format!("{:?}", self.loading().wait_hidden()),
            "try-hidden" => {
                format!("{:?}", self.loading().wait_hidden_timeout(Duration::from_millis(400)))
            }
            "await-hidden" => format!("{:?}", pollster::block_on(self.loading().hidden())),
            "poll-hidden" => {
                let (wake, woken) = mpsc::channel();
                self.loading().on_change(move || wake.send(()).unwrap_or(()));
                woken.iter().find(|()| self.loading().is_hidden());
                format!("{:?}", self.loading().phase())
            }
            "events" => format!(
                "{:?}",
                std::iter::from_fn(|| self.loading().next_event()).collect::<Vec<_>>()
            ),
            "error" => self.splash.error().map_or("none".into(), |error| error.to_string()),
            "flush" => self.splash.flush(Duration::from_secs(20)).to_string(),
            "placement" => {
                let at = self.splash.placement(Duration::from_secs(20)).expect("a window");
                format!("{:?} {:?} {}", at.position, at.size, at.scale)
            }
            "attach" => {
                self.splash.attach_raw(rest.parse().ok());
                let taken = self.splash.wait_attached(Duration::from_secs(20));
                format!("{:?} {taken}", self.splash.cover())
            }
            "level" | "level-async" => {
                let load =
                    |loading: &Loading| if rest == "ok" { Ok(loading.phase()) } else { Err(rest) };
                let loaded = match verb {
                    "level" => self.splash.transition(Begin::new(), load),
                    _ => pollster::block_on(
                        self.splash.transition_async(Begin::new(), async |loading| load(loading)),
                    ),
                };
                match loaded {
                    Ok((Some(Phase::Shown), first_frame)) => {
                        format!("{:?}", first_frame.presented().wait_hidden())
                    }
                    other => format!("{other:?}"),
                }
            }
            "run" => {
                let mut shell = Command::new("sh");
                let output =
                    self.splash.share_with(shell.args(["-c", rest])).output().expect("sh runs");
                String::from_utf8_lossy(&output.stdout).trim().replace('\n', " | ")
            }
            _ => return None,
        })
    }

    fn act(&mut self, verb: &str, rest: &str) -> String {
        match verb {
            "begin" => self.loadings.push(self.splash.begin()),
            "begin-holding" => {
                let (gate, name) = gate_and_name(rest);
                self.loadings
                    .push(self.splash.begin_with(Begin::new().name("level").hold(gate, name)));
            }
            "begin-with" => self.loadings.push(self.splash.begin_with(rest)),
            "dismiss" => self.loading().dismiss(),
            "close-on-esc" => self.loading().close_on_esc(),
            "exclusive" => self.splash.set_exclusive_fullscreen(true),
            "spin" => drop(thread::spawn(|| while hint::black_box(true) {})),
            #[cfg(target_os = "linux")]
            "leak" => drop(bench::begin_and_share(rest.as_ref()).expect("a screen")),
            "plan" => {
                let (name, weight) = rest.split_once(' ').unwrap_or((rest, "1"));
                self.tasks
                    .push(self.loading().plan(name).weight(weight.parse().expect("a weight")));
            }
            "subtask" => self.tasks.push(self.tasks[self.tasks.len() - 1].task(rest)),
            "read" => drop(io::copy(
                &mut self.tasks.pop().expect("a task").read(&[0; 1000][..]),
                &mut io::sink(),
            )),
            "iterate" => self.tasks.pop().expect("a task").iterate(0..7).for_each(drop),
            "swarm" => (0..rest.parse().expect("a count"))
                .for_each(|n: u32| drop(self.loading().task(n.to_string()))),
            "join" => self.loadings.push(self.splash.join()),
            "drop" => drop(self.loadings.pop()),
            "swap" => self.loadings.reverse(),
            "progress" => self.loading().progress(rest.parse().expect("a number")),
            "status" => self.loading().status(rest),
            "hold" => {
                let (gate, name) = gate_and_name(rest);
                self.holds.push((rest.into(), self.loading().hold(gate, name)));
            }
            "release" => match self.holds.iter().position(|(key, _)| key == rest) {
                Some(index) => drop(self.holds.remove(index)),
                None => self.loading().release(gate_and_name(rest).0, gate_and_name(rest).1),
            },
            "complete" => self.loading().complete(),
            "cancel" => self.loading().cancel(),
            "fail" => self.loading().fail(rest),
            "flood" => {
                for _ in 0..4 {
                    let loading = self.loading().clone();
                    thread::spawn(move || flood(&loading));
                }
            }
            "saturate" => {
                (0..32).for_each(|_| drop(thread::spawn(|| while hint::black_box(true) {})))
            }
            "exit-with" => process::exit(rest.parse().expect("a code")),
            "crash" => process::abort(),
            "panic" => panic!("{rest}"),
            _ => panic!("no such command: {verb}"),
        }
        "ok".into()
    }
}

/// Every call that a game can make in a loop, as fast as it can, until the screen is leaving.
fn flood(loading: &Loading) {
    for count in (0u32..).take_while(|_| {
        loading.phase().is_some_and(|phase| phase.next_gate() < Some(Gate::Hide) && phase.is_up())
    }) {
        loading.progress((count % 1000) as f32 / 2000.0);
        loading.status(format!("File {count}"));
        drop(loading.hold(Gate::Hide, (count % 50).to_string()));
    }
}
