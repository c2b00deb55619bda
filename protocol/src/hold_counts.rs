//! Many guards for one hold.

use std::{collections::HashMap, hash::Hash};

/// How many guards each hold has. The gates keep a set, so they hear only of the first and the last.
#[derive(Debug)]
pub struct HoldCounts<Hold>(HashMap<Hold, usize>);

impl<Hold> Default for HoldCounts<Hold> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Hold: Eq + Hash> HoldCounts<Hold> {
    /// Counts a guard, and says whether it is the first.
    pub fn take(&mut self, hold: Hold) -> bool {
        let count = self.0.entry(hold).or_default();
        *count += 1;
        *count == 1
    }

    /// Counts one fewer, and says whether none is left.
    pub fn release(&mut self, hold: &Hold) -> bool {
        if let Some(count @ 2..) = self.0.get_mut(hold) {
            *count -= 1;
            return false;
        }
        self.0.remove(hold);
        true
    }

    /// Forgets the holds that `keep` rejects.
    pub fn retain(&mut self, keep: impl Fn(&Hold) -> bool) {
        self.0.retain(|hold, _| keep(hold));
    }

    /// Those that have a guard, in no order.
    pub fn held(&self) -> impl Iterator<Item = &Hold> {
        self.0.keys()
    }
}
