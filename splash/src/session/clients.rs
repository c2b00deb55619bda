//! Who is connected, and in what role.

use std::{collections::BTreeMap, time::Duration};

use protocol::{ClientId, ClientStatus, TransitionId, limits};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// It has not shaken hands yet.
    #[default]
    AwaitingHello,
    /// The screen is there for it, so its death before `begin` loses the screen.
    Game,
    Helper,
}

#[derive(Default)]
pub struct Client {
    pub role: Role,
    pub pid: Option<u32>,
    pub ancestors: Vec<u32>,
    /// It is the process that the screen lives and ends with.
    pub is_origin: bool,
    /// It has begun a transition, and not as a launcher.
    pub has_driven: bool,
    /// What [`TransitionId::LAST_ATTACHED`] means in its messages.
    pub attached: Option<TransitionId>,
    /// When it connected or last sent a message. Pings come from a thread of `loader`, so they prove nothing.
    pub heard: Duration,
    pub stopped_since: Option<Duration>,
    pub seen_dead: bool,
    clock: Option<Clock>,
}

/// A client's own clock.
struct Clock {
    /// What it read at the handshake, and what the screen's clock did.
    first: Duration,
    first_here: Duration,
    latest: Duration,
}

impl Client {
    pub fn new(pid: Option<u32>, now: Duration) -> Self {
        Self { pid, heard: now, ..Self::default() }
    }

    pub fn set_clock(&mut self, now: Duration, own: Duration) {
        self.clock.get_or_insert(Clock { first: own, first_here: now, latest: own }).latest = own;
    }

    /// When its latest message was said, on the screen's clock.
    pub fn said(&self) -> Option<Duration> {
        // Within what a log can hold, whatever a client claims.
        const LATEST: Duration = Duration::from_secs(100_000_000);
        self.clock
            .as_ref()
            .map(|clock| (clock.first_here + clock.latest).saturating_sub(clock.first).min(LATEST))
    }
}

#[derive(Default)]
pub struct Clients(pub BTreeMap<ClientId, Client>);

impl Clients {
    /// Those that have shaken hands.
    pub fn greeted(&self) -> impl Iterator<Item = ClientId> {
        self.0.iter().filter(|(_, client)| client.role != Role::AwaitingHello).map(|(id, _)| *id)
    }

    /// The client whose time for a handshake runs out first, and when.
    pub fn next_handshake_deadline(&self) -> Option<(Duration, ClientId)> {
        let waiting = self.0.iter().filter(|(_, client)| client.role == Role::AwaitingHello);
        waiting.map(|(id, client)| (client.heard + limits::HANDSHAKE, *id)).min()
    }

    /// A client that may be the game.
    pub fn game(&self) -> Option<&Client> {
        self.0.values().find(|client| client.role == Role::Game)
    }

    /// A game's children inherit the way to its screen, and may link `loader` themselves. They can
    /// help, but the screen is not theirs to take, even between transitions.
    pub fn is_games_child(&self, id: ClientId) -> bool {
        let mut games =
            self.0.values().filter(|client| client.has_driven).filter_map(|client| client.pid);
        self.0.get(&id).is_some_and(|client| {
            !client.has_driven && games.any(|game| client.ancestors.contains(&game))
        })
    }

    pub fn statuses(
        &self,
        now: Duration,
        driver: Option<ClientId>,
    ) -> impl Iterator<Item = ClientStatus> {
        self.0.iter().map(move |(id, client)| ClientStatus {
            id: *id,
            pid: client.pid,
            driver: driver == Some(*id),
            silent: now.saturating_sub(client.heard),
        })
    }
}
