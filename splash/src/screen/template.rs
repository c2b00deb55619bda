//! Filling in the placeholders of a theme's text.

use std::fmt::Write;

use super::Frame;
use crate::{
    theme::{Placeholder, Template},
    transition::percent,
};

impl Placeholder {
    /// `None` if it is not known yet.
    fn write(self, frame: &Frame<'_>, text: &mut String) -> Option<()> {
        let (step, strings) = (frame.task(), &frame.theme.strings);
        let amount = |amount: u64| {
            if step.bytes { size(amount as f32, &strings.byte_units) } else { amount.to_string() }
        };
        match self {
            Self::Title => text.write_str(frame.title()),
            Self::Status => text.write_str(frame.status()),
            Self::Task => text.write_str(Some(&*step.name).filter(|name| !name.is_empty())?),
            Self::Percent => write!(text, "{}", percent(frame.progress()?)),
            Self::TimeLeft => match frame.time_left()?.as_secs() {
                seconds @ ..3600 => write!(text, "{}:{:02}", seconds / 60, seconds % 60),
                seconds => {
                    write!(text, "{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
                }
            },
            Self::Count => match step.count? {
                (done, Some(total)) => write!(text, "{} / {}", amount(done), amount(total)),
                (done, None) => text.write_str(&amount(done)),
            },
            Self::Rate => {
                let rate = size(frame.transfer_rate()?, &strings.byte_units);
                text.write_str(&strings.per_second.replace("{}", &rate))
            }
        }
        .ok()
    }
}

/// So many bytes, in the largest of `units` that leaves at least one.
fn size(mut bytes: f32, units: &str) -> String {
    let mut units = units.split_whitespace();
    let (mut unit, mut decimals) = (units.next().unwrap_or(""), 0);
    while let Some(larger) = units.next().filter(|_| bytes >= 999.95) {
        (bytes, unit, decimals) = (bytes / 1000.0, larger, 1);
    }
    format!("{bytes:.decimals$} {unit}")
}

impl Template {
    /// Makes `text` the template filled in, or nothing if it has a placeholder that is not known yet.
    pub fn fill(&self, frame: &Frame<'_>, text: &mut String) {
        text.clear();
        for (plain, placeholder) in &self.0 {
            text.push_str(plain);
            if placeholder.is_some_and(|placeholder| placeholder.write(frame, text).is_none()) {
                return text.clear();
            }
            if text.len() > 2 * protocol::limits::TEXT {
                return text.truncate(text.floor_char_boundary(2 * protocol::limits::TEXT));
            }
        }
    }
}
