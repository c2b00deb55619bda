//! When the next frame is due, and how coarse it has to be to get there in time. Pure.

use std::time::Duration;

use shaders::cpu::COARSEST;

/// Frames on an even beat, by the clock.
pub struct Pacer {
    period: Duration,
    due: Duration,
    last: Option<Duration>,
}

impl Pacer {
    pub fn new(now: Duration) -> Self {
        Self { period: Duration::from_secs(1) / 60, due: now, last: None }
    }

    /// Keeps to the display's rate or, if `frugal`, to the slowest whole share of it that is still
    /// about 60 a second.
    pub fn follow(&mut self, millihertz: Option<u32>, frugal: bool) {
        let rate = millihertz.filter(|rate| *rate >= 20_000).unwrap_or(60_000);
        let every = if frugal { (rate / 59_000).max(1) } else { 1 };
        self.period = Duration::from_secs(1000) * every / rate;
    }

    pub fn period(&self) -> Duration {
        self.period
    }

    pub fn due(&self) -> Duration {
        self.due
    }

    /// The time that a frame started at `now` should show, and the time since the frame before. A
    /// frame that is a little late shows its beat all the same, so that motion stays even.
    pub fn start_frame(&mut self, now: Duration) -> (Duration, Duration) {
        let time = if (self.due..self.due + self.period).contains(&now) { self.due } else { now };
        if now >= self.due {
            self.due = time + self.period;
        }
        let elapsed = self.last.replace(time).map_or(self.period, |last| time.saturating_sub(last));
        (time, elapsed)
    }
}

/// Lowers the background's resolution when frames come late, and raises it again with care.
pub struct Governor {
    /// `None` before the first frame.
    coarseness: Option<u8>,
    /// One bit for each of the last 32 frames.
    late: u32,
    calm_frames: u32,
    /// How many calm frames earn a finer picture. It doubles with each attempt, against pumping.
    trust_after: u32,
}

impl Default for Governor {
    fn default() -> Self {
        Self { coarseness: None, late: 0, calm_frames: 0, trust_after: 120 }
    }
}

impl Governor {
    /// The first frame is the coarsest, since a finer one's tables would take longer than the rest of it.
    pub fn coarseness(&self) -> u8 {
        self.coarseness.unwrap_or(COARSEST)
    }

    /// Notes that a frame was painted `delay` after it was due.
    pub fn note(&mut self, delay: Duration, period: Duration) {
        let late = delay > period * 3 / 4;
        let Some(coarseness) = &mut self.coarseness else {
            // If even the coarsest frame took two frame intervals, the machine is busy.
            self.coarseness = Some((delay > 2 * period).into());
            return;
        };
        self.late = self.late << 1 | u32::from(late);
        self.calm_frames = if late { 0 } else { self.calm_frames.saturating_add(1) };
        if self.late.count_ones() >= 3 && *coarseness < COARSEST {
            (*coarseness, self.late) = (*coarseness + 1, 0);
        } else if self.calm_frames >= self.trust_after && *coarseness > 0 {
            (*coarseness, self.calm_frames) = (*coarseness - 1, 0);
            self.trust_after = (2 * self.trust_after).min(3600);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn a_late_frame_keeps_the_beat_and_a_lost_one_is_not_made_up_for() {
        let mut pacer = Pacer::new(ms(0));
        pacer.follow(Some(50_000), true);
        assert_eq!(pacer.start_frame(ms(1)), (ms(0), ms(20)));
        assert_eq!(pacer.start_frame(ms(35)), (ms(20), ms(20)));
        assert_eq!(pacer.start_frame(ms(105)), (ms(105), ms(85)));
        assert_eq!(pacer.due(), ms(125));
    }

    #[test]
    fn the_cpu_draws_every_other_frame_of_a_fast_display() {
        let mut pacer = Pacer::new(ms(0));
        pacer.follow(Some(125_000), true);
        assert_eq!(pacer.period(), ms(16));
        pacer.follow(Some(125_000), false);
        assert_eq!(pacer.period(), ms(8));
    }

    #[test]
    fn pressure_coarsens_the_picture_and_calm_restores_it_ever_more_slowly() {
        let mut governor = Governor::default();
        let mut frames = |count, delay| {
            (0..count).for_each(|_| governor.note(ms(delay), ms(16)));
            governor.coarseness()
        };
        assert_eq!([frames(0, 0), frames(1, 20)], [COARSEST, 0]);
        assert_eq!([frames(2, 20), frames(100, 1)], [0, 0], "a hiccup changes nothing");
        assert_eq!([frames(3, 20), frames(119, 1), frames(1, 1)], [1, 1, 0]);
        assert_eq!([frames(3, 20), frames(239, 1), frames(1, 1)], [1, 1, 0]);
        assert_eq!(frames(100, 20), COARSEST);
    }
}
