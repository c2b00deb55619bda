//! Text from a template, and tips that take turns.

use std::sync::Arc;

use crate::{
    screen::{Component, Curve, Frame, Label, template::Template, worker::Deferred},
    theme::{Asset, Kind, Table},
};

/// Seconds in which one tip fades out, and in which the next fades in.
const TIP_FADE: f64 = 0.35;

#[derive(Clone)]
pub struct Text {
    template: Template,
    filled: String,
    label: Label,
}

impl Text {
    pub fn read(table: &mut Table<'_>) -> Self {
        if !table.has("text") {
            table.lacks("a `text`");
        }
        Self::read_or(table, "")
    }

    pub fn read_or(table: &mut Table<'_>, default: &str) -> Self {
        let template =
            table.get("text", Template::parse).unwrap_or_else(|| Template::plain(default));
        Self { template, filled: String::new(), label: Label::read(table) }
    }

    /// Draws it, and gives what it says.
    pub fn draw(&mut self, frame: &mut Frame<'_>, opacity: f32) -> &str {
        self.template.fill(frame, &mut self.filled);
        self.label.draw(frame, &self.filled, opacity);
        &self.filled
    }
}

impl Component for Text {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        self.draw(frame, 1.0);
    }
}

#[derive(Clone)]
pub struct Tips {
    listed: Arc<[Arc<str>]>,
    file: Option<Asset>,
    filed: Deferred<Asset, Vec<Arc<str>>>,
    interval: f64,
    /// When the first tip of this transition was due.
    since: f64,
    label: Label,
}

impl Tips {
    pub fn read(table: &mut Table<'_>) -> Self {
        let listed = table.get("tips", |value| value.list(|tip| tip.text().map(Arc::from)));
        let file = table.asset("file", Kind::Lines);
        if listed.is_none() && file.is_none() {
            table.lacks("a list of `tips`, or a `file` with one on each line");
        }
        Self {
            listed: listed.unwrap_or_default().into(),
            file,
            filed: Deferred::default(),
            interval: table.number("interval", 1.0..=600.0, 6.0).into(),
            since: 0.0,
            label: Label::read_with(table, 3),
        }
    }
}

impl Component for Tips {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        if frame.is_first() {
            self.since = frame.time();
        }
        let read = |_: &mut (), file: Asset| file.or_report(Asset::lines).unwrap_or_default();
        let filed =
            self.file.as_ref().and_then(|file| self.filed.get(&frame.workers.files, file, read));
        let filed = filed.map_or(&[][..], Vec::as_slice);
        let (count, age) = (self.listed.len() + filed.len(), frame.time() - self.since);
        // Each transition starts a tip further on, so that short loads do not all show the first.
        let turn =
            (age / self.interval) as usize + frame.view.transition.0.saturating_sub(1) as usize;
        let Some(tip) = self.listed.iter().chain(filed).nth(turn % count.max(1)) else { return };
        let into = age % self.interval;
        let edge = if count > 1 { into.min(self.interval - into) } else { age };
        let tip = protocol::limits::cut(tip, protocol::limits::TEXT);
        self.label.draw(frame, tip, Curve::Smoothstep.at((edge / TIP_FADE) as f32));
    }
}
