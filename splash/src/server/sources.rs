//! The threads that wait on the outside world for the server: for clients, processes and the game's lifeline.

use std::{
    io,
    sync::{
        Arc, Weak,
        mpsc::{self, Sender},
    },
    thread,
    time::Duration,
};

use protocol::wire;

use super::{Event, Events, ServerEvent};
use crate::{
    os::{self, ExitWatch, Listener, Sampler},
    session::{Input, Lifeline},
    threads::{catch_panic, spawn},
};

/// How long to wait after `accept` has failed. It is most likely out of descriptors, which passes as clients leave.
const ACCEPT_BACKOFF: Duration = Duration::from_millis(500);

/// The end of a socket is the first sign of a death. Sampling is the backstop, and tells a hang's kind.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(500);

pub fn send(events: &Events, input: Input) {
    // It fails only as the process ends.
    let _ = events.send(Event::Own(ServerEvent::Inputs(vec![input], None)));
}

pub fn accept(
    listener: Listener,
    watched: Sender<Weak<ExitWatch>>,
    events: Events,
) -> io::Result<()> {
    let accept = move || {
        loop {
            match listener.accept() {
                Ok((stream, pid)) => {
                    let watch = pid.map(ExitWatch::new).map(Arc::new);
                    watch.as_ref().map(|watch| watched.send(Arc::downgrade(watch)));
                    let _ = events.send(Event::Own(ServerEvent::Accepted(stream, watch)));
                }
                Err(error) => {
                    log::warn!("cannot accept a client: {error}");
                    thread::sleep(ACCEPT_BACKOFF);
                }
            }
        }
    };
    spawn("listener", accept).map(drop)
}

/// Samples the origin, and each process that it is sent for as long as that has a connection.
pub fn sample_processes(
    origin: Option<Arc<ExitWatch>>,
    events: Events,
) -> io::Result<Sender<Weak<ExitWatch>>> {
    let (sender, added) = mpsc::channel();
    spawn("processes", move || {
        // Not at once, so as not to compete with the first frame.
        thread::sleep(SAMPLE_INTERVAL / 5);
        os::remove_stale_sockets();
        let (mut sampler, mut clients) = (Sampler::default(), Vec::<Weak<_>>::new());
        loop {
            clients.extend(added.try_iter());
            clients.retain(|watch| watch.strong_count() > 0);
            let watches =
                Vec::from_iter(clients.iter().filter_map(Weak::upgrade).chain(origin.clone()));
            let activities = catch_panic(|| sampler.sample(&watches)).unwrap_or_default();
            send(&events, Input::Sampled(activities));
            thread::sleep(SAMPLE_INTERVAL);
        }
    })?;
    Ok(sender)
}

/// Reads standard input, if it is a lifeline: a greeting, perhaps one request, and its end.
pub fn read_lifeline(game: Arc<ExitWatch>, events: Events) -> io::Result<()> {
    let read = move || {
        let (mut stdin, tell) = (io::stdin().lock(), |event| send(&events, Input::Lifeline(event)));
        if wire::read_greeting(&mut stdin).is_ok() {
            tell(Lifeline::Opened);
            while let Ok(request) = wire::read(&mut stdin) {
                tell(Lifeline::LastRequest(request));
            }
            tell(Lifeline::Closed(game.state()));
        }
    };
    spawn("lifeline", read).map(drop)
}
