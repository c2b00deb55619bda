//! A normal `exit()` runs no destructors, and must still not look like a crash.

use std::{
    sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak},
    time::{Duration, Instant},
};

use super::{Link, machine::Machine};

/// The most that an exit is delayed by.
const EXIT_TIMEOUT: Duration = Duration::from_millis(200);

fn links() -> MutexGuard<'static, Vec<Weak<Link>>> {
    static LINKS: Mutex<Vec<Weak<Link>>> = Mutex::new(Vec::new());
    LINKS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn close_at_exit(link: &Arc<Link>) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        platform::fork::hold_during_fork(|| Box::new(links()));
        platform::at_exit(close_all);
    });
    let mut links = links();
    links.retain(|link| link.strong_count() > 0);
    links.push(Arc::downgrade(link));
}

extern "C" fn close_all() {
    let links: Vec<_> = links().iter().filter_map(Weak::upgrade).collect();
    shut_down(&links.iter().map(|link| &**link).collect::<Vec<_>>());
}

pub fn shut_down(links: &[&Link]) {
    let start = Instant::now();
    links.iter().for_each(|link| _ = link.update(Machine::close));
    for link in links {
        let left = EXIT_TIMEOUT.saturating_sub(start.elapsed());
        link.wait_until(left, |machine| (!machine.expects_screen()).then_some(()));
    }
}
