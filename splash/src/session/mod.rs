//! The rules of one screen's life: who its clients are, when it exits, hangs, and the failure page.
//!
//! Pure, like the transition core that it wraps. Inputs go in with their time, [`Output`]s and a
//! [`Snapshot`] come out, and `server` does the I/O.

mod clients;
mod failure_report;
mod io;
mod lifetime;
mod outputs;
#[cfg(test)]
mod tests;
mod watchdog;

use std::{collections::HashMap, mem, sync::Arc, time::Duration};

use clients::{Client, Clients, Role};
pub use failure_report::FailureReport;
pub use io::{BeginAssets, Input, Lifeline, Output, WindowReport, load_name};
pub use lifetime::Origin;
use lifetime::{ExitInputs, ExitReason, Lifetime};
use log::Level;
use outputs::Outputs;
use protocol::{
    Abort, ClientId, GameWindow, Hold, Message, Phase, Placement, Rejection, Reply, Request,
    Timing, TransitionId, limits,
    log::{Entry, Frames, Input as CoreInput, Line},
};
use watchdog::Watchdog;

use crate::{
    os::{Activity, Exit, ProcessState},
    screen::{Cause, Mode, Snapshot},
    theme::Theme,
    transition::{Effect, Transitions, plain_text},
};

/// The longest time between two looks at whether the process should end.
const LIFETIME_INTERVAL: Duration = Duration::from_secs(1);

pub struct Settings {
    pub origin: Origin,
    /// Whether it keeps running after a transition.
    pub stay: bool,
    pub theme: Arc<Theme>,
    pub timing: Timing,
    pub failure: FailureReport,
    /// The game's window, if it had attached one before this screen started.
    pub above: Option<GameWindow>,
    /// Whether a window is going to be tried.
    pub has_picture: bool,
}

/// What is known of the screen's own window.
#[derive(PartialEq)]
enum Picture {
    Unplaced,
    Placed(Placement),
    None,
}

impl Picture {
    fn reply(&self) -> Option<Reply> {
        match self {
            Self::Unplaced => None,
            Self::Placed(placement) => Some(Reply::Placed(Some(placement.clone()))),
            Self::None => Some(Reply::Placed(None)),
        }
    }
}

pub struct Session {
    core: Transitions,
    clients: Clients,
    lifetime: Lifetime,
    watchdog: Watchdog,
    failure: FailureReport,
    /// The screen's own theme, and the current transition's.
    default_theme: Arc<Theme>,
    theme: Arc<Theme>,
    picture: Picture,
    /// The window to stay above, and whose it is.
    above: Option<(ClientId, GameWindow)>,
    /// Set once it has closed.
    exit: Option<Exit>,
    outputs: Outputs,
}

impl Session {
    pub fn new(settings: Settings) -> Self {
        let mut session = Self {
            core: Transitions::new(settings.timing),
            clients: Clients::default(),
            lifetime: Lifetime::new(settings.origin, settings.stay),
            watchdog: Watchdog::default(),
            failure: settings.failure,
            default_theme: settings.theme.clone(),
            theme: settings.theme,
            picture: Picture::Unplaced,
            // It is no client's yet, and the game will attach it again.
            above: settings.above.map(|window| (ClientId(0), window)),
            exit: None,
            outputs: Outputs::default(),
        };
        if settings.has_picture {
            session
                .outputs
                .record(Duration::ZERO, Entry::Input(CoreInput::Frames(Frames::Recorded)));
        } else {
            session.lose_picture(Duration::ZERO);
        }
        session
    }

    pub fn origin(&self) -> Origin {
        self.lifetime.origin
    }

    pub fn snapshot(&self) -> Snapshot {
        let view = self.core.view();
        let mode = match self.failure.page() {
            Some(failure) => Mode::Failure(failure),
            None if view.phase.is_up() && !view.ready => self.watchdog.mode.clone(),
            None => Mode::Loading,
        };
        let above = self.above.map(|(_, window)| window);
        Snapshot { view, theme: self.theme.clone(), mode, above }
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.0.pop_front()
    }

    /// When [`Session::advance`] next has something to do.
    pub fn poll_timeout(&self, now: Duration) -> Duration {
        let handshake = self.clients.next_handshake_deadline().map(|(at, _)| at);
        let deadlines = [self.core.poll_timeout(), handshake, self.failure.deadline()];
        deadlines.into_iter().flatten().fold(now + LIFETIME_INTERVAL, Duration::min)
    }

    /// How the process ends, once it has closed and no failure page is left.
    pub fn exit(&self) -> Option<Exit> {
        self.exit.filter(|_| self.failure.page().is_none())
    }

    /// Lets time pass, given when the last frame was presented.
    pub fn advance(&mut self, now: Duration, last_frame: Duration) {
        self.core.handle_frame(last_frame);
        self.core.advance(now);
        self.forward_outputs();
        while let Some((_, id)) =
            self.clients.next_handshake_deadline().filter(|(at, _)| *at <= now)
        {
            self.drop_client(now, id, "it did not shake hands within 2 s");
        }
        if self.failure.deadline().is_some_and(|deadline| deadline <= now) {
            self.failure.close();
        }
        self.close_if_over(now);
    }

    pub fn handle(&mut self, now: Duration, input: Input) {
        match input {
            Input::Window(report) => self.handle_window(now, report),
            Input::Interrupted => {
                self.abort(now, Abort::Cancelled, None);
                self.failure.close();
                self.close(Exit::Interrupted);
            }
            _ if self.exit.is_some() => {}
            Input::Connected(id, pid) => _ = self.clients.0.insert(id, Client::new(pid, now)),
            Input::Ancestors(id, ancestors) => {
                _ = self.clients.0.entry(id).and_modify(|client| client.ancestors = ancestors)
            }
            Input::Request(id, request, assets) => self.handle_request(now, id, request, assets),
            Input::Disconnected(id, state) => self.disconnect(now, id, state),
            Input::Fault(id, why) => self.drop_client(now, id, &why),
            Input::Lifeline(Lifeline::Opened) => self.lifetime.has_lifeline = true,
            Input::Lifeline(Lifeline::LastRequest(request)) => {
                self.lifetime.last_request = Some(request)
            }
            Input::Lifeline(Lifeline::Closed(state)) => self.origin_ended(now, state),
            Input::Sampled(activities) => self.handle_samples(now, &activities),
            Input::History(history) if self.core.is_unclaimed() => self.core.set_history(history),
            Input::History(_) => {}
        }
        self.close_if_over(now);
    }

    fn handle_window(&mut self, now: Duration, report: WindowReport) {
        match report {
            WindowReport::Presented(revision, outcome) if revision == self.core.revision() => {
                outcome.inputs().for_each(|input| _ = self.feed(now, input, None));
            }
            WindowReport::Presented(..) => {}
            WindowReport::Stalled { since, length } => {
                self.outputs.record(since, Entry::Stall(length))
            }
            WindowReport::Closed => {
                self.abort(now, Abort::Closed, None);
                self.failure.close();
            }
            WindowReport::Pressed => self.failure.handle_press(now),
            WindowReport::Placed(placement) => self.set_picture(Picture::Placed(placement)),
            // A game's own screen ends, which tells the game that it has none.
            WindowReport::NoPicture if self.lifetime.needs_picture() => {
                self.failure = FailureReport::Off;
                self.set_picture(Picture::None);
                self.close(Exit::CouldNotStart);
            }
            WindowReport::NoPicture => self.lose_picture(now),
        }
    }

    fn handle_request(
        &mut self,
        now: Duration,
        id: ClientId,
        request: Request,
        assets: Option<Box<BeginAssets>>,
    ) {
        let (current, phase) = (self.core.id(), self.core.phase());
        let Some(client) = self.clients.0.get_mut(&id) else { return };
        match (request, client.role) {
            (Request::Hello { pid, game }, Role::AwaitingHello) => {
                client.role = if game { Role::Game } else { Role::Helper };
                client.is_origin = self.lifetime.is_origin(pid);
                // That the player closed another game's screen is no news for this one.
                let is_stale =
                    phase == Phase::Aborted(Abort::Closed) && self.core.driver().is_some();
                let phase = if is_stale { Phase::Hidden } else { phase };
                self.outputs.send(id, Reply::Welcome(current, phase));
                self.outputs.0.extend(self.picture.reply().map(|reply| Output::Send(id, reply)));
                self.lifetime.heard(now);
            }
            (Request::Hello { .. }, _) | (_, Role::AwaitingHello) => {
                self.drop_client(now, id, "its handshake is out of order")
            }
            (Request::Ping(number), _) => self.outputs.send(id, Reply::Pong(number)),
            (Request::Clock(micros), _) => client.set_clock(now, Duration::from_micros(micros)),
            (Request::Join, _) => {
                (client.role, client.attached) = (Role::Helper, Some(current));
                self.outputs.send(id, Reply::Attached(current, phase));
            }
            (Request::Goodbye, _) => self.disconnect(now, id, ProcessState::Running),
            (Request::Attach(_), _) if self.clients.is_games_child(id) => {}
            (Request::Attach(window), _) => self.above = window.map(|window| (id, window)),
            (Request::Status { skip }, _) => {
                self.outputs.send_status(now, id, skip, &self.core, &self.clients)
            }
            (Request::Message { transition, message }, _) => {
                self.handle_message(now, id, transition, message, assets)
            }
        }
    }

    fn handle_message(
        &mut self,
        now: Duration,
        id: ClientId,
        transition: Option<TransitionId>,
        message: Message,
        assets: Option<Box<BeginAssets>>,
    ) {
        let Some(client) = self.clients.0.get_mut(&id) else { return };
        client.heard = now;
        self.lifetime.heard(now);
        let (said, mut cause, mut is_game) = (client.said(), None, false);
        let attached = client.attached.filter(|_| transition == Some(TransitionId::LAST_ATTACHED));
        let meant = attached.or(transition);
        match &message {
            Message::Begin(begin) => {
                (client.attached, is_game) = (None, !begin.launcher);
                if self.clients.is_games_child(id) {
                    return self.outputs.send(id, Reply::Refused(Rejection::Busy));
                }
            }
            // JSON has no way to write these, and the core would ignore them.
            Message::Progress(fraction) if !fraction.is_finite() => return,
            Message::Task(task) if !task.weight.is_finite() => return,
            Message::Progress(_) | Message::Status(_) | Message::Task(_) => {
                self.watchdog.reset(now)
            }
            Message::Fail(reason) => cause = cause_from_message(reason),
            _ => {}
        }
        // The current transition's number would only get in the way of editing a log.
        let transition = meant.filter(|meant| *meant != self.core.id());
        match self.feed(now, CoreInput::Message { client: id, transition, message }, said) {
            Effect::Began { afresh } => {
                self.begin(now, id, is_game, afresh, *assets.unwrap_or_default())
            }
            effect => self.report_failure(now, effect, cause),
        }
    }

    fn begin(
        &mut self,
        now: Duration,
        id: ClientId,
        is_game: bool,
        afresh: bool,
        assets: BeginAssets,
    ) {
        if let Some(client) = self.clients.0.get_mut(&id) {
            (client.attached, client.has_driven) =
                (Some(self.core.id()), client.has_driven || is_game);
        }
        if afresh {
            self.theme = assets.theme.unwrap_or_else(|| self.default_theme.clone());
            self.failure.close();
            self.watchdog.reset(now);
        }
        let BeginAssets { first_history, later_history, .. } = assets;
        self.core.set_history(if self.core.is_first() { first_history } else { later_history });
    }

    fn handle_samples(&mut self, now: Duration, activities: &HashMap<u32, Activity>) {
        // A process that has detached is a daemon only if a fork of it keeps its socket or lifeline open.
        let end = |activity, has_fork| match activity {
            Activity::Detached if has_fork => Some(ProcessState::Running),
            Activity::Detached => Some(ProcessState::Ended(None)),
            Activity::Dead(termination) => Some(ProcessState::Ended(termination)),
            Activity::Busy | Activity::Idle | Activity::Stopped => None,
        };
        for id in Vec::from_iter(self.clients.0.keys().copied()) {
            let Some(client) = self.clients.0.get_mut(&id) else { continue };
            let Some(&activity) = client.pid.and_then(|pid| activities.get(&pid)) else { continue };
            if let Some(state) = end(activity, true) {
                // The first time, its last messages may still be on their way.
                if mem::replace(&mut client.seen_dead, true) {
                    self.disconnect(now, id, state);
                }
            } else if watchdog::is_stuck_helper(now, client, activity)
                && self.core.driver() != Some(id)
            {
                self.drop_client(now, id, "it has been stopped for 30 s");
            }
        }
        let origin = self.lifetime.origin.pid().and_then(|pid| activities.get(&pid));
        if let Some(state) = origin.and_then(|activity| end(*activity, self.lifetime.has_lifeline))
        {
            self.origin_ended(now, state);
        }
        let warning = self
            .watchdog
            .check_driver(now, &self.core, &self.clients, |pid| activities.get(&pid).copied());
        self.outputs.0.extend(warning.map(|warning| Output::Log(Level::Warn, warning)));
    }

    fn drop_client(&mut self, now: Duration, id: ClientId, why: &str) {
        if self.clients.0.contains_key(&id) {
            self.outputs.log(Level::Warn, format!("dropped client {}: {why}", id.0));
            self.outputs.send(id, Reply::Dropped(why.into()));
            self.disconnect(now, id, ProcessState::Ended(None));
        }
    }

    fn disconnect(&mut self, now: Duration, id: ClientId, state: ProcessState) {
        let Some(gone) = self.clients.0.remove(&id) else { return };
        self.outputs.push(Output::HangUp(id));
        if gone.role == Role::AwaitingHello {
            return;
        }
        if gone.is_origin {
            self.origin_ended(now, state);
        }
        let is_normal = state.is_normal() || (gone.is_origin && self.lifetime.has_said_goodbye());
        if is_normal {
            self.leave_normally(now, id);
        }
        self.above.take_if(|(owner, _)| *owner == id);
        let cause = state.termination().map(Cause::Ended);
        let effect = self.feed(now, CoreInput::Disconnect(id), None);
        self.report_failure(now, effect, cause.clone());
        if gone.role == Role::Game && self.core.is_unclaimed() && self.clients.game().is_none() {
            self.abort(now, if is_normal { Abort::Cancelled } else { Abort::Lost }, cause);
        }
    }

    /// Says for a client what `loader` says before a goodbye, as far as it has not.
    fn leave_normally(&mut self, now: Duration, client: ClientId) {
        let say = |message| CoreInput::Message { client, transition: None, message };
        for hold in Vec::from_iter(self.core.holds().filter(|hold| hold.client == Some(client))) {
            self.feed(now, say(Message::Release(Hold::new(hold.gate, &hold.owner))), None);
        }
        if self.core.is_lost_without(client) {
            self.feed(now, say(Message::Cancel), None);
        }
    }

    /// While the origin is connected this waits for the end of that, since messages may be on their way.
    fn origin_ended(&mut self, now: Duration, state: ProcessState) {
        if self.clients.0.values().all(|client| !client.is_origin) {
            self.lifetime.origin_ended(now, state);
            if let Some(reason) = self.lifetime.take_failure().filter(|_| self.core.is_first()) {
                self.abort(now, Abort::Failed, cause_from_message(&reason));
            }
        }
    }

    fn lose_picture(&mut self, now: Duration) {
        self.failure = FailureReport::Off;
        self.set_picture(Picture::None);
        self.feed(now, CoreInput::Frames(Frames::None), None);
    }

    fn set_picture(&mut self, picture: Picture) {
        if let Some(reply) = picture.reply().filter(|_| picture != self.picture) {
            self.outputs.broadcast(&self.clients, &reply);
        }
        self.picture = picture;
    }

    fn close_if_over(&mut self, now: Duration) {
        let inputs = || ExitInputs {
            phase: self.core.phase(),
            has_clients: !self.clients.0.is_empty(),
            has_game: self.clients.0.values().any(|client| client.role != Role::Helper),
            playing_out: self.core.time_to_play_out(),
        };
        let Some(reason) =
            self.exit.is_none().then(|| self.lifetime.exit_reason(now, inputs())).flatten()
        else {
            return;
        };
        match reason {
            ExitReason::Over => {}
            ExitReason::Abandoned(why) => self.abort(now, why, None),
            ExitReason::Crashed(termination) => {
                self.abort(now, Abort::Lost, termination.map(Cause::Ended))
            }
            ExitReason::NeverContacted => {
                // There was no game, so none stopped.
                self.failure = FailureReport::Off;
                self.abort(now, Abort::Lost, cause_from_message("no game connected within 30 s"));
            }
        }
        self.close(match self.core.phase() {
            Phase::Aborted(Abort::Failed | Abort::Lost) => Exit::Failed,
            Phase::Aborted(_) => Exit::Cancelled,
            _ => Exit::Done,
        });
    }

    fn close(&mut self, exit: Exit) {
        self.clients.0.clear();
        if self.exit.replace(exit).is_none() {
            self.outputs.push(Output::Close);
        }
    }

    fn abort(&mut self, now: Duration, why: Abort, cause: Option<Cause>) {
        if self.core.phase().is_up() {
            let effect = self.feed(now, CoreInput::Abort(why), None);
            self.report_failure(now, effect, cause);
        }
    }

    /// If that was a failure, says on standard error and on the page what would otherwise have to be guessed.
    fn report_failure(&mut self, now: Duration, effect: Effect, cause: Option<Cause>) {
        let Effect::Aborted(Abort::Failed | Abort::Lost) = effect else { return };
        let step = self.core.last_step();
        self.outputs.explain(&step, cause.as_ref(), &self.theme.strings);
        self.failure.open(now, step, cause);
        let page = if self.failure.page().is_some() { "showing the" } else { "no" };
        self.outputs.log(Level::Debug, format!("{page} failure page"));
    }

    /// Gives the core an input that its client, if it has one, `said` at that time.
    fn feed(&mut self, now: Duration, input: CoreInput, said: Option<Duration>) -> Effect {
        let entry = Entry::Input(input.clone());
        self.outputs.push(Output::Record(Line { at: now, said, entry }));
        let effect = self.core.handle(now, input);
        self.forward_outputs();
        effect
    }

    fn forward_outputs(&mut self) {
        // With no picture the load has the CPU to itself, and would teach the wrong times.
        self.outputs.forward(&mut self.core, &self.clients, self.picture != Picture::None);
    }
}

fn cause_from_message(reason: &str) -> Option<Cause> {
    Some(plain_text(reason, limits::TEXT))
        .filter(|text| !text.trim().is_empty())
        .map(Cause::Message)
}
