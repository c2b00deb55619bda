//! The bar, the time left and the transfer rate, steadied so that they can be read.

use std::time::Duration;

use super::{FrameInput, Snapshot};
use crate::transition::Bar;

/// The time left drifts to the estimate over about this many seconds.
const SETTLING: f32 = 1.5;
/// How often the rate changes, and how much of each new reading it takes.
const RATE_INTERVAL: f32 = 0.5;
const RATE_WEIGHT: f32 = 0.4;

/// The meters of one transition.
#[derive(Default)]
pub struct Meters {
    pub since: Duration,
    pub bar: Bar,
    pub countdown: Countdown,
    pub rate: Rate,
}

#[derive(Clone, Copy, Default)]
pub struct Readings {
    pub progress: Option<f32>,
    pub seconds_left: Option<u32>,
    pub bytes_per_second: Option<f32>,
}

impl Meters {
    pub fn step(&mut self, Snapshot { view, theme, .. }: &Snapshot, input: FrameInput) -> Readings {
        let age = input.time.saturating_sub(self.since).as_secs_f32();
        let learned =
            view.forecast.and_then(|forecast| forecast.seconds_left(input.time.as_secs_f64()));
        let reported = view
            .progress
            .filter(|progress| theme.extrapolates && age > 1.0 && (0.02..1.0).contains(progress));
        let estimate = learned.or(reported.map(|progress| age * (1.0 - progress) / progress));
        Readings {
            progress: self.bar.step(view.progress_at(input.time), input.elapsed),
            seconds_left: self.countdown.step(estimate, input.elapsed),
            bytes_per_second: self.rate.step(view.bytes, input.elapsed),
        }
    }
}

/// Seconds that count down, and go up again only if they were badly wrong.
#[derive(Clone, Copy, Debug, Default)]
pub struct Countdown {
    steady: Option<f32>,
    shown: u32,
}

impl Countdown {
    /// Moves by `elapsed`, and gives the whole seconds to show.
    pub fn step(&mut self, estimate: Option<f32>, elapsed: Duration) -> Option<u32> {
        let (estimate, seconds) = (estimate?, elapsed.as_secs_f32());
        let ticked = self.steady.map_or(estimate, |steady| (steady - seconds).max(0.0));
        let steady = ticked + (estimate - ticked) * (1.0 - (-seconds / SETTLING).exp());
        let whole = (steady.ceil() as u32).max(1);
        if self.steady.replace(steady).is_none()
            || whole < self.shown
            || whole > self.shown + (self.shown / 3).max(4)
        {
            self.shown = whole;
        }
        Some(self.shown)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rate {
    counted: u64,
    waited: f32,
    per_second: Option<f32>,
}

impl Rate {
    /// Given all the bytes so far, gives the bytes a second, once there have been any.
    pub fn step(&mut self, bytes: u64, elapsed: Duration) -> Option<f32> {
        self.waited += elapsed.as_secs_f32();
        if self.waited >= RATE_INTERVAL {
            let reading = bytes.saturating_sub(self.counted) as f32 / self.waited;
            let steadied =
                self.per_second.map_or(reading, |rate| rate + (reading - rate) * RATE_WEIGHT);
            *self =
                Self { counted: bytes, waited: 0.0, per_second: (bytes > 0).then_some(steadied) };
        }
        self.per_second
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Duration = Duration::from_millis(20);

    #[test]
    fn a_noisy_estimate_counts_down_steadily_and_a_much_longer_one_is_admitted() {
        let mut countdown = Countdown::default();
        let noisy =
            |frame: u16| 30.0 - f32::from(frame) / 50.0 + 3.0 * (f32::from(frame) / 7.0).sin();
        let shown: Vec<_> =
            (0..1250).filter_map(|frame| countdown.step(Some(noisy(frame)), FRAME)).collect();
        assert!(shown.windows(2).all(|pair| (0..=1).contains(&(pair[0] as i32 - pair[1] as i32))));
        assert!(shown[1249].abs_diff(5) <= 1);
        assert!((0..500).filter_map(|_| countdown.step(Some(60.0), FRAME)).last() > Some(40));
    }

    #[test]
    fn the_rate_follows_the_bytes() {
        let mut rate = Rate::default();
        assert!((0..100).all(|_| rate.step(0, FRAME).is_none()));
        let last = (0..500).filter_map(|frame| rate.step(1000 * frame, FRAME)).last().unwrap();
        assert!((last - 50_000.0).abs() < 500.0);
    }
}
