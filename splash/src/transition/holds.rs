//! Who holds which gate. A set, not a count.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use protocol::{ClientId, Gate, Hold, HoldStatus, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Fader,
    MinimumDisplay,
    /// The theme's built-in components.
    BuiltIn,
    /// Components that a program has added.
    Custom,
    Client(ClientId),
}

impl Holder {
    /// The screen's own parts wait only for time or the player, so `stuck` leaves them out.
    fn is_named(self) -> bool {
        matches!(self, Self::Client(_) | Self::Custom)
    }
}

/// For each gate, its holders, the owner names under which they hold it, and since when.
#[derive(Debug, Default)]
pub struct Holds([BTreeMap<Holder, BTreeMap<String, Duration>>; 3]);

impl Holds {
    /// Takes a hold, unless it is a new one and `holder` has its fill.
    pub fn take(&mut self, holder: Holder, hold: Hold, now: Duration) -> bool {
        let count: usize =
            self.0.iter().filter_map(|gate| gate.get(&holder)).map(BTreeMap::len).sum();
        let gate = &mut self.0[hold.gate as usize];
        if count >= limits::HOLDS {
            return gate.get(&holder).is_some_and(|owners| owners.contains_key(&hold.owner));
        }
        gate.entry(holder).or_default().entry(hold.owner).or_insert(now);
        true
    }

    pub fn release(&mut self, holder: Holder, hold: Hold) {
        let gate = &mut self.0[hold.gate as usize];
        let Some(owners) = gate.get_mut(&holder) else { return };
        if owners.remove(&hold.owner).is_some() && owners.is_empty() {
            gate.remove(&holder);
        }
    }

    /// Every hold on `gate`.
    pub fn on(&self, gate: Gate, now: Duration) -> impl Iterator<Item = HoldStatus> {
        self.0[gate as usize].iter().flat_map(move |(holder, owners)| {
            let client = if let Holder::Client(client) = holder { Some(*client) } else { None };
            owners.iter().map(move |(owner, since)| HoldStatus {
                gate,
                owner: owner.clone(),
                client,
                age: now.saturating_sub(*since),
            })
        })
    }

    pub fn drop_all(&mut self, holder: Holder) {
        for gate in &mut self.0 {
            gate.remove(&holder);
        }
    }

    pub fn is_held(&self, gate: Gate) -> bool {
        !self.0[gate as usize].is_empty()
    }

    pub fn is_held_by(&self, gate: Gate, holder: Holder) -> bool {
        self.0[gate as usize].contains_key(&holder)
    }

    pub fn is_held_by_client(&self, gate: Gate) -> bool {
        self.0[gate as usize].keys().any(|holder| matches!(holder, Holder::Client(_)))
    }

    pub fn has_named_owner(&self, gate: Gate) -> bool {
        self.0[gate as usize].keys().any(|holder| holder.is_named())
    }

    /// Sorted, each once, and cut to fit a frame.
    pub fn named_owners(&self, gate: Gate) -> Vec<String> {
        let named = self.0[gate as usize].iter().filter(|(holder, _)| holder.is_named());
        let owners: BTreeSet<_> = named.flat_map(|(_, owners)| owners.keys()).collect();
        owners.into_iter().take(limits::OWNERS).cloned().collect()
    }
}
