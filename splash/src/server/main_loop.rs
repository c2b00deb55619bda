//! The loop that live runs, previews and replays share: one thread decides what to show, and the main
//! thread shows it.

use std::{
    io,
    sync::mpsc::{self, Receiver, Sender},
    time::Duration,
};

use crate::{
    desktop::{self, RenderLink, Settings},
    logger,
    os::{self, Exit},
    screen::Snapshot,
    session::WindowReport,
    threads::{self, catch_panic},
};

/// How long the exit waits for each of the clients' last events, the recording and the window.
pub const FLUSH_TIMEOUT: Duration = Duration::from_millis(250);
/// A panic costs the event that caused it. This many in a row mean that no event can get through.
const MOST_PANICS: u32 = 8;

pub enum Event<T> {
    Window(WindowReport),
    /// Ctrl-C or a termination signal.
    Interrupted,
    /// From one of the source's own threads.
    Own(T),
}

/// What decides what is shown.
pub trait SnapshotSource {
    type Own: Send + 'static;

    /// When it wants its next turn, if no event comes first.
    fn poll_timeout(&mut self, now: Duration) -> Duration;

    /// Lets time pass, and then acts on `event`. It gives the exit code once it is done.
    fn turn(
        &mut self,
        now: Duration,
        last_frame: Duration,
        event: Option<Event<Self::Own>>,
    ) -> Option<Exit>;

    fn snapshot(&self) -> Snapshot;
}

/// Runs until the process ends. It returns only if a thread cannot be started.
///
/// `start` makes the source and its threads on the loop's own thread, so that the window can show
/// `first` meanwhile.
pub fn run<D: SnapshotSource>(
    first: Snapshot,
    settings: &Settings,
    start: impl FnOnce(Sender<Event<D::Own>>) -> io::Result<D> + Send + 'static,
) -> Exit {
    let (sender, events) = mpsc::channel();
    let (reports, signals) = (sender.clone(), sender.clone());
    let link = RenderLink::new(first, move |report| _ = reports.send(Event::Window(report)));
    let shared = link.clone();
    let serve = move || {
        let exit = start(sender)
            .map_or_else(cannot_start, |mut source| drive(&mut source, &events, &shared));
        let fade = match exit {
            Exit::Cancelled | Exit::Failed => shared.snapshot().view.timing.fade_out,
            _ => Duration::ZERO,
        };
        shared.end(FLUSH_TIMEOUT + fade);
        exit.now()
    };
    let handled =
        ctrlc::set_handler(move || _ = signals.send(Event::Interrupted)).map_err(io::Error::other);
    let started = handled.and_then(|()| logger::detach()).and_then(|()| {
        os::release_signals();
        threads::spawn("server", serve)
    });
    started.map_or_else(cannot_start, |_| desktop::present(&link, settings))
}

fn cannot_start(error: io::Error) -> Exit {
    Exit::CouldNotStart.because(format_args!("cannot start a thread: {error}"))
}

fn drive<D: SnapshotSource>(
    source: &mut D,
    events: &Receiver<Event<D::Own>>,
    link: &RenderLink,
) -> Exit {
    let mut panics = 0;
    while panics < MOST_PANICS {
        let turn = || {
            let event = events
                .recv_timeout(source.poll_timeout(link.now()).saturating_sub(link.now()))
                .ok();
            let exit = source.turn(link.now(), link.last_frame(), event);
            link.publish(source.snapshot());
            exit
        };
        match catch_panic(turn) {
            Some(Some(exit)) => return exit,
            Some(None) => panics = 0,
            None => panics += 1,
        }
    }
    Exit::Failed
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{theme::Theme, transition::Transitions};

    /// Panics at each event of its own or, if it is broken, in every turn.
    struct Faulty {
        is_broken: bool,
    }

    impl SnapshotSource for Faulty {
        type Own = ();

        fn poll_timeout(&mut self, now: Duration) -> Duration {
            now
        }

        fn turn(&mut self, _: Duration, _: Duration, event: Option<Event<()>>) -> Option<Exit> {
            assert!(!self.is_broken && !matches!(event, Some(Event::Own(()))));
            event.map(|_| Exit::Cancelled)
        }

        fn snapshot(&self) -> Snapshot {
            Snapshot::new(Transitions::new(Default::default()).view(), Theme::minimal())
        }
    }

    #[test]
    fn a_panic_costs_one_event_and_never_leaves_a_window_that_cannot_be_closed() {
        for (is_broken, exit) in [(false, Exit::Cancelled), (true, Exit::Failed)] {
            let (mut source, (sender, events)) = (Faulty { is_broken }, mpsc::channel());
            [Event::Own(()), Event::Window(WindowReport::Closed)]
                .into_iter()
                .for_each(|event| sender.send(event).unwrap());
            let link = RenderLink::new(source.snapshot(), drop);
            assert_eq!(drive(&mut source, &events, &link), exit);
        }
    }
}
