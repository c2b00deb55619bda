//! Text with placeholders, such as `{title}: {percent}%`.

use super::{Value, keyword, suggest};

#[derive(Clone, Copy)]
pub enum Placeholder {
    Title,
    Percent,
    Status,
    Task,
    TimeLeft,
    Count,
    Rate,
}

const PLACEHOLDERS: [(&str, Placeholder); 7] = [
    ("title", Placeholder::Title),
    ("percent", Placeholder::Percent),
    ("status", Placeholder::Status),
    ("task", Placeholder::Task),
    ("time_left", Placeholder::TimeLeft),
    ("count", Placeholder::Count),
    ("rate", Placeholder::Rate),
];

/// Pieces of plain text, each followed by a placeholder, but for the last.
#[derive(Clone, Default)]
pub struct Template(pub Vec<(String, Option<Placeholder>)>);

impl Template {
    pub fn plain(text: &str) -> Self {
        Self(vec![(text.into(), None)])
    }

    /// `{{` and `}}` stand for the braces themselves.
    pub fn parse(value: &Value) -> Result<Self, String> {
        let (mut rest, mut plain, mut pieces) = (value.text()?, String::new(), Vec::new());
        while let Some((before, after)) = rest.split_once('{') {
            plain += &before.replace("}}", "}");
            if let Some(after) = after.strip_prefix('{') {
                plain.push('{');
                rest = after;
                continue;
            }
            let (name, after) = after
                .split_once('}')
                .ok_or("a `{` is never closed; write `{{` for the brace itself")?;
            let name = keyword(name);
            let Some((_, placeholder)) = PLACEHOLDERS.iter().find(|(known, _)| *known == name)
            else {
                let nearest = suggest(&name, PLACEHOLDERS.map(|(name, _)| name));
                return Err(format!("there is no `{{{name}}}`; {nearest}"));
            };
            pieces.push((std::mem::take(&mut plain), Some(*placeholder)));
            rest = after;
        }
        pieces.push((plain + &rest.replace("}}", "}"), None));
        Ok(Self(pieces))
    }
}
