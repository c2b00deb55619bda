//! Hang detection: what to say, and to whom, while the driver says nothing.

use std::{mem, time::Duration};

use super::clients::{Client, Clients};
use crate::{os::Activity, screen::Mode, transition::Transitions};
use protocol::Phase;

/// How long the driver is silent before the log says what it is doing.
const LOG_AFTER: Duration = Duration::from_secs(10);
/// The same for the player. It is long, since the game may be showing a dialog of its own.
const TELL_AFTER: Duration = Duration::from_secs(30);
/// How long a helper may stay stopped before its holds are dropped.
const DROP_AFTER: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Watchdog {
    /// When any client last reported progress or status.
    last_report: Duration,
    /// What the log last said of the driver's current silence.
    logged: Option<Activity>,
    /// What the player is being told.
    pub mode: Mode,
}

impl Watchdog {
    /// There has been a report, or a new transition.
    pub fn reset(&mut self, now: Duration) {
        (self.last_report, self.logged, self.mode) = (now, None, Mode::Loading);
    }

    /// Notes what the driver is doing, and gives a warning if the log has yet to say that.
    pub fn check_driver(
        &mut self,
        now: Duration,
        core: &Transitions,
        clients: &Clients,
        activity: impl Fn(u32) -> Option<Activity>,
    ) -> Option<String> {
        // Before `begin`, the screen is waiting for whichever game has connected. A launcher has
        // nothing to say in any case.
        let driver = match core.driver() {
            Some(id) => clients.0.get(&id).filter(|driver| driver.has_driven),
            None => clients.game(),
        };
        let driver = driver.filter(|_| {
            matches!(core.phase(), Phase::Appearing | Phase::Shown) && !core.view().ready
        });
        let silent = driver.map_or(Duration::ZERO, |driver| {
            now.saturating_sub(driver.heard.max(self.last_report))
        });
        let doing = driver.filter(|_| silent >= LOG_AFTER).and_then(|driver| activity(driver.pid?));
        self.mode = match doing.filter(|_| silent >= TELL_AFTER) {
            Some(Activity::Busy) => Mode::StillWorking,
            Some(Activity::Idle | Activity::Stopped) => Mode::Waiting,
            Some(Activity::Dead(_) | Activity::Detached) | None => Mode::Loading,
        };
        let logged = mem::replace(&mut self.logged, doing);
        let state = match doing.filter(|_| doing != logged)? {
            Activity::Busy => "busy but silent",
            Activity::Idle => "idle and silent",
            Activity::Stopped => "stopped",
            Activity::Dead(_) | Activity::Detached => return None,
        };
        let (seconds, awaited) = (silent.as_secs(), awaited(core));
        Some(format!("the game is {state}, with no word for {seconds} s{awaited}"))
    }
}

/// Notes whether a client is stopped, and says whether it is a helper that has been so for too long.
pub fn is_stuck_helper(now: Duration, client: &mut Client, activity: Activity) -> bool {
    client.stopped_since =
        client.stopped_since.or(Some(now)).filter(|_| activity == Activity::Stopped);
    !client.is_origin
        && !client.has_driven
        && client.stopped_since.is_some_and(|since| now >= since + DROP_AFTER)
}

/// What is being waited for, as the end of a sentence.
fn awaited(core: &Transitions) -> String {
    let next = core.phase().next_gate();
    let holds = core.holds().filter(|hold| Some(hold.gate) == next && hold.client.is_some());
    let owners: Vec<_> = holds.take(5).map(|hold| hold.owner).collect();
    let step = Some(core.last_step())
        .filter(|step| !step.is_empty())
        .map(|step| format!("; last step: {step}"));
    let held = next
        .filter(|_| !owners.is_empty())
        .map(|gate| format!("; the {gate} gate is held by {}", owners.join(", ")));
    step.into_iter().chain(held).collect()
}
