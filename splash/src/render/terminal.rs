//! The bar on standard error, for a shell with no display.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{
    logger::{TERMINAL_BAR, printable},
    threads::lock,
    transition::percent,
};

/// One line that is redrawn in place, and cleared on drop.
pub struct Terminal {
    bar: ProgressBar,
    measured: Option<bool>,
}

impl Terminal {
    pub fn new(title: &str) -> Self {
        let bar = ProgressBar::with_draw_target(Some(100), ProgressDrawTarget::stderr());
        bar.set_prefix(printable(title));
        *lock(&TERMINAL_BAR) = Some(bar.clone());
        Self { bar, measured: None }
    }

    pub fn draw(&mut self, progress: Option<f32>, status: &str) {
        if self.measured.replace(progress.is_some()) != Some(progress.is_some()) {
            let template = match progress {
                Some(_) => "{spinner:.cyan} {prefix:.bold} {bar:30.cyan/dim} {pos:>3}% {wide_msg}",
                None => "{spinner:.cyan} {prefix:.bold} {wide_msg}",
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            self.bar.set_style(style.progress_chars("━╸─"));
        }
        self.bar.update(|state| state.set_pos(progress.map_or(0, percent).into()));
        self.bar.set_message(printable(status));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        *lock(&TERMINAL_BAR) = None;
        self.bar.finish_and_clear();
    }
}
