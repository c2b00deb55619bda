//! zenity's dialog, played on a screen.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use loader::{Loading, Outcome, Splash};

use super::{
    Args,
    lines::{self, Line},
};
use crate::os::Exit;

/// zenity's exit code, beside 0 for done and 1 for cancelled.
const TIMED_OUT: Exit = Exit::Code(5);
const POLL: Duration = Duration::from_millis(25);

pub struct Dialog<'a> {
    args: &'a Args,
    splash: &'a Splash,
    loading: Loading,
    text: String,
    percent: f64,
    pulsating: bool,
    finished: bool,
}

impl<'a> Dialog<'a> {
    pub fn open(args: &'a Args, splash: &'a Splash) -> Self {
        let text = lines::plain(&args.text, !args.no_markup);
        let (percent, pulsating) = (args.percentage.clamp(0, 100).into(), args.pulsate);
        let loading = splash.begin();
        let dialog = Self { args, splash, loading, text, percent, pulsating, finished: false };
        dialog.show();
        dialog
    }

    fn show(&self) {
        self.loading.status(&self.text);
        if !self.pulsating {
            self.loading.progress((self.percent / 100.0) as f32);
        }
        if !self.args.no_cancel {
            self.loading.close_on_esc();
        }
    }

    /// A bar never moves back or sweeps again within one transition, so for those it takes another.
    fn restart(&mut self) {
        if !self.loading.is_hidden() {
            (self.loading, self.finished) = (self.splash.begin(), false);
            self.show();
            self.splash.flush(Duration::from_secs(1));
        }
    }

    fn finish(&mut self) {
        if !std::mem::replace(&mut self.finished, true) {
            self.loading.complete();
        }
    }

    fn dispatch(&mut self, line: Line) {
        match line {
            Line::Text(text) => {
                self.text = lines::plain(&text, !self.args.no_markup);
                self.loading.status(&self.text);
            }
            Line::Pulsate(pulsating)
                if std::mem::replace(&mut self.pulsating, pulsating) != pulsating =>
            {
                self.restart()
            }
            Line::Pulsate(_) => {}
            Line::Percent(percent) => {
                if std::mem::replace(&mut self.percent, percent) > percent && !self.pulsating {
                    self.restart();
                } else if !self.pulsating {
                    self.loading.progress((percent / 100.0) as f32);
                }
                // With no window there is no prompt to wait at, and the input may go on.
                if percent >= 100.0
                    && (self.args.auto_close
                        || self.splash.placement(Duration::from_secs(2)).is_some())
                {
                    self.finish();
                }
            }
        }
    }

    pub fn run(mut self, input: &Receiver<Line>) -> Exit {
        let (start, mut reading) = (Instant::now(), true);
        loop {
            match input.recv_timeout(POLL) {
                Ok(line) if !(self.finished && self.args.auto_close) => self.dispatch(line),
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    reading = false;
                    self.finish();
                    self.loading.wait_hidden_timeout(POLL);
                }
            }
            match self.loading.hidden().outcome() {
                Some(Outcome::Reached) => return Exit::Done,
                Some(Outcome::Closed | Outcome::Aborted(_)) if !self.args.no_cancel => {
                    return Exit::Cancelled;
                }
                // The screen has gone, and the script must not be broken by that.
                Some(_) if !reading || (self.finished && self.args.auto_close) => {
                    return Exit::Done;
                }
                _ => {}
            }
            if self.args.timeout > 0 && start.elapsed().as_secs() >= self.args.timeout as u64 {
                self.loading.cancel();
                return TIMED_OUT;
            }
        }
    }
}
