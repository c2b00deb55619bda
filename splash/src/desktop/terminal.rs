//! The picture's loop where there is no window: a bar in the terminal.

use std::{thread, time::Duration};

use crate::{desktop::RenderLink, render::terminal::Terminal, transition::Bar};

const FRAME: Duration = Duration::from_millis(60);

/// Returns once the process is exiting, with the terminal as it was found.
pub fn run(link: &RenderLink, settings: &super::Settings) {
    let this = thread::current();
    link.wake_with(move || this.unpark());
    while !link.is_ending() {
        let mut snapshot = link.snapshot();
        let revision = snapshot.view.revision;
        if snapshot.view.phase.is_up() {
            let mut terminal = Terminal::new(settings.title(&snapshot.theme));
            let (mut bar, mut last) = (Bar::default(), link.now());
            while snapshot.view.phase.is_up()
                && snapshot.view.revision == revision
                && !link.is_ending()
            {
                let now = link.now();
                let progress = bar.step(snapshot.view.progress_at(now), now - last);
                terminal.draw(progress, &snapshot.view.status);
                last = now;
                thread::park_timeout(FRAME);
                link.refresh(&mut snapshot);
            }
        } else {
            thread::park();
        }
    }
}
