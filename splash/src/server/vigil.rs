//! Watching clients that say nothing: which are dead, which are stopped, and what to tell whom.

use std::time::Duration;

use protocol::{ClientId, Phase};

use super::Server;
use crate::screen::Silence;

/// How often processes are looked at. The end of a socket is the first sign; this is the backstop.
pub const INTERVAL: Duration = Duration::from_millis(500);
/// How long the driver is silent before the log says what it is doing.
const LOG_AFTER: Duration = Duration::from_secs(10);
/// The same for the player. It is long, since the game may be showing a dialog of its own.
const TELL_AFTER: Duration = Duration::from_secs(30);
/// How long a helper may stay stopped before its holds are dropped.
const DROP_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Vigil {
    pub next: Duration,
    /// What the log last said of the driver's current silence.
    logged: Option<Silence>,
    /// What the player is being told.
    pub told: Option<Silence>,
}

impl Vigil {
    /// The driver has spoken, or there is none to wait for.
    pub fn reset(&mut self) {
        (self.logged, self.told) = (None, None);
    }
}

impl Server {
    pub(super) fn watch(&mut self, now: Duration) {
        self.vigil.next = now + INTERVAL;
        let clients = self.clients.processes();
        let pids = clients.iter().map(|(_, pid)| *pid).chain(self.lifetime.watched());
        self.processes.refresh(now, pids);
        for (client, pid) in clients {
            let stopped_for = self.processes.stopped_since(pid).map(|since| now - since);
            if self.processes.is_dead(pid) {
                if self.clients.found_dead(client) {
                    self.disconnect(now, client, None);
                }
            } else if stopped_for >= Some(DROP_AFTER) && self.is_helper(client) {
                self.disconnect(now, client, Some("it has been stopped for 30 s".into()));
            }
        }
        if self.lifetime.watched().is_some_and(|pid| self.processes.is_dead(pid)) {
            self.lifetime.origin_ended(now);
        }
        self.listen_for_driver(now);
    }

    fn is_helper(&self, id: ClientId) -> bool {
        self.core.driver() != Some(id)
            && self.clients.get(id).is_some_and(|client| !client.is_origin && !client.has_driven)
    }

    fn listen_for_driver(&mut self, now: Duration) {
        let view = self.core.view();
        let loading = matches!(view.phase, Phase::Appearing | Phase::Shown) && !view.ready;
        // Before `begin`, the screen is waiting for whichever game has connected. A launcher has
        // nothing to say in any case.
        let driver = self.core.driver().map_or_else(
            || self.clients.game(),
            |id| self.clients.get(id).filter(|driver| driver.has_driven),
        );
        let Some((pid, heard)) =
            driver.filter(|_| loading).and_then(|client| Some((client.pid?, client.heard)))
        else {
            return self.vigil.reset();
        };
        let silent = now.saturating_sub(heard.max(self.last_report));
        let doing = self.processes.activity(pid).filter(|_| silent >= LOG_AFTER);
        self.vigil.told = doing.filter(|_| silent >= TELL_AFTER);
        if std::mem::replace(&mut self.vigil.logged, doing) != doing
            && let Some(doing) = doing
        {
            let state = match doing {
                Silence::Busy => "busy but silent",
                Silence::Idle => "idle and silent",
                Silence::Stopped => "stopped",
            };
            log::warn!(
                "the game is {state}, with no word for {} s{}",
                silent.as_secs(),
                self.awaited()
            );
        }
    }

    /// What is being waited for, as the end of a sentence.
    fn awaited(&self) -> String {
        let next = self.core.phase().1.next_gate();
        let holds =
            self.core.holds().filter(|hold| Some(hold.gate) == next && hold.client.is_some());
        let owners: Vec<_> = holds.take(5).map(|hold| hold.owner).collect();
        let step = Some(self.step())
            .filter(|step| !step.is_empty())
            .map(|step| format!("; last step: {step}"));
        let held = next
            .filter(|_| !owners.is_empty())
            .map(|gate| format!("; the {gate} gate is held by {}", owners.join(", ")));
        step.into_iter().chain(held).collect()
    }
}
