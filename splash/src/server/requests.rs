//! Acting on what a client asks.

use std::time::Duration;

use protocol::{
    Abort, ClientId, Hold, Message, Phase, Rejection, Reply, Request, Status, TransitionId, limits,
    log::Input,
};

use super::{Server, clients::Role, processes::descends_from};

impl Server {
    pub(super) fn request(&mut self, now: Duration, id: ClientId, request: Request) {
        let (current, phase) = self.core.phase();
        let Some(client) = self.clients.get_mut(id) else { return };
        match (request, client.role) {
            (Request::Hello { pid, game }, Role::Stranger) => {
                client.role = if game { Role::Game } else { Role::Helper };
                client.is_origin = self.lifetime.is_origin(pid);
                // That the player closed another game's screen is no news for this one.
                let stale = phase == Phase::Aborted(Abort::Closed) && self.core.driver().is_some();
                client.send(&Reply::Welcome(current, if stale { Phase::Hidden } else { phase }));
                if let Some(placement) = &self.placement {
                    client.send(&Reply::Placed(placement.clone()));
                }
                self.lifetime.heard(now);
            }
            (Request::Hello { .. }, _) | (_, Role::Stranger) => {
                self.disconnect(now, id, Some("its handshake is out of order".into()));
            }
            (Request::Ping(number), _) => client.send(&Reply::Pong(number)),
            (Request::Clock(micros), _) => client.set_clock(now, Duration::from_micros(micros)),
            (Request::Join, _) => {
                client.role = Role::Helper;
                client.send(&Reply::Attached(current, phase));
            }
            (Request::Goodbye, _) => {
                client.said_goodbye = true;
                self.disconnect(now, id, None);
            }
            (Request::Attach(window), _) => {
                if !self.is_games_child(id) {
                    self.above = window.map(|window| (id, window));
                }
            }
            (Request::Status { skip }, _) => {
                self.clients.send(Some(id), &Reply::Status(Box::new(self.status(now, id, skip))));
            }
            (Request::Message { transition, message }, _) => {
                (client.heard, self.said) = (now, client.said());
                // The current transition's number would only get in the way of editing a log.
                self.message(now, id, transition.filter(|meant| *meant != current), message);
            }
        }
    }

    fn message(
        &mut self,
        now: Duration,
        id: ClientId,
        transition: Option<TransitionId>,
        message: Message,
    ) {
        self.lifetime.heard(now);
        let game_begins = matches!(&message, Message::Begin(begin) if !begin.launcher);
        match &message {
            Message::Begin(_) if self.is_games_child(id) => {
                return self.clients.send(Some(id), &Reply::Refused(Rejection::Busy));
            }
            // JSON has no way to write these, and the core would ignore them.
            Message::Progress(fraction) if !fraction.is_finite() => return,
            Message::Task(task) if !task.weight.is_finite() => return,
            Message::Progress(_) | Message::Status(_) | Message::Task(_) => {
                self.last_report = now;
                self.vigil.reset();
            }
            Message::Fail(why) => {
                self.aftermath.message = Some(limits::cut(why, limits::TEXT).into())
            }
            _ => {}
        }
        self.feed(now, Input::Message { client: id, transition, message });
        self.aftermath.message = None;
        if let Some(client) =
            self.clients.get_mut(id).filter(|_| game_begins && self.core.driver() == Some(id))
        {
            client.has_driven = true;
        }
    }

    /// Says for a client what it would have said before a goodbye.
    pub(super) fn part_for(&mut self, now: Duration, client: ClientId) {
        let say = |message| Input::Message { client, transition: None, message };
        let holds: Vec<_> = self.core.holds().filter(|hold| hold.client == Some(client)).collect();
        for hold in holds {
            self.feed(now, say(Message::Release(Hold::new(hold.gate, &hold.owner))));
        }
        if self.core.is_lost_without(client) {
            self.feed(now, say(Message::Cancel));
        }
    }

    /// A game's children inherit the way to its screen, and may link `loader` themselves. They can
    /// help, but the screen is not theirs to take, even between transitions.
    fn is_games_child(&self, id: ClientId) -> bool {
        let Some(pid) =
            self.clients.get(id).filter(|client| !client.has_driven).and_then(|client| client.pid)
        else {
            return false;
        };
        self.clients.drivers().any(|game| descends_from(pid, game))
    }

    fn status(&self, now: Duration, asker: ClientId, skip: u32) -> Status {
        let view = self.core.view();
        Status {
            phase: view.phase,
            name: self.core.name().map(str::to_owned),
            progress: view.progress_at(now),
            status: view.status.to_string(),
            clients: self
                .clients
                .statuses(now, self.core.driver())
                .filter(|client| client.id != asker)
                .collect(),
            holds: self.core.holds().skip(skip as usize).take(limits::STATUS_HOLDS).collect(),
            notes: crate::notes::all(),
        }
    }
}
