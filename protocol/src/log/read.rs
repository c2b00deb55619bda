//! Reading a log, as recorded or as a person saved it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Entry, Fields, Header, Input, Line, Log, VERSION};
use crate::{Begin, Message, Timing};

/// A line that cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    /// Its number, from 1.
    pub line: usize,
    /// What is wrong with it.
    pub cause: String,
}

/// Keys whose strings are the user's own text, not words of the format.
const TEXT_KEYS: [&str; 7] = ["about", "status", "fail", "owner", "owners", "name", "theme"];

/// Reads a whole log. A last line that a crash cut short is left out.
pub fn parse(bytes: &[u8]) -> Result<Log, Error> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    let mut rows = (1..).zip(text.split_inclusive('\n')).filter(|(_, row)| !row.trim().is_empty());

    let (line, first) = rows.next().unwrap_or((1, ""));
    let timing = read_header(first).map_err(|cause| Error { line, cause })?;
    let mut log = Log { timing, lines: Vec::new(), cut_off: false };

    for (line, row) in rows {
        let read = match from_json::<Fields>(row) {
            Err(error) if error.is_eof() && !row.ends_with('\n') => {
                log.cut_off = true;
                break;
            }
            _ if damaged && row.contains(char::REPLACEMENT_CHARACTER) => {
                Err("it is not UTF-8; save the file as UTF-8".to_owned())
            }
            Err(error) => Err(describe(&error)),
            Ok(fields) => read_line(fields),
        };
        log.lines.push(read.map_err(|cause| Error { line, cause })?);
    }
    // A stall is written once it is over, so even a recording is not quite in order.
    log.lines.sort_by_key(|line| line.at);
    Ok(log)
}

/// Whether a file that starts with these bytes is a log, of any version.
pub fn is_log(start: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    let header = text.trim_start().lines().next().unwrap_or("");
    serde_json::from_str(header).is_ok_and(|header| lower_case(header)["splash_log"].is_u64())
}

fn read_header(row: &str) -> Result<Timing, String> {
    // The version first: a newer header may have fields that this one would trip on.
    let version = match serde_json::from_str(row).map(lower_case) {
        Ok(value) => value["splash_log"].as_u64(),
        Err(error) if row.contains("splash_log") => return Err(describe(&error)),
        Err(_) => None,
    };
    match version {
        Some(version) if version == u64::from(VERSION) => {}
        Some(version) => {
            return Err(format!("this is log format {version}, and this splash reads {VERSION}"));
        }
        None => {
            return Err(format!("a log starts with a header such as {{\"splash_log\":{VERSION}}}"));
        }
    }
    let header: Header = from_json(row).map_err(|error| describe(&error))?;
    check_timing(header.timing)
}

fn check_timing(timing: Timing) -> Result<Timing, String> {
    if timing == timing.clamped() {
        Ok(timing)
    } else {
        Err(format!("timing is out of range: {}", Timing::RANGES))
    }
}

fn read_line(fields: Fields) -> Result<Line, String> {
    if let Some(Message::Begin(Begin { timing: Some(timing), .. })) = fields.message {
        check_timing(timing)?;
    }
    let transition = fields.transition;
    let message = match (fields.client, fields.message) {
        (Some(client), Some(message)) => Some(Input::Message { client, transition, message }),
        (None, None) if transition.is_none() => None,
        (None, Some(_)) => return Err("`message` needs a `client`".into()),
        _ => return Err("`client` and `transition` need a `message`".into()),
    };
    let mut entries = [
        message.map(Entry::Input),
        fields.disconnect.map(Input::Disconnect).map(Entry::Input),
        fields.abort.map(Input::Abort).map(Entry::Input),
        fields.frames.map(Input::Frames).map(Entry::Input),
        fields.faded.map(Input::Faded).map(Entry::Input),
        fields.parts.map(Input::Parts).map(Entry::Input),
        fields.stall.map(|length| Entry::Stall(length.0)),
        fields.event.map(Entry::Event),
    ]
    .into_iter()
    .flatten();
    match (entries.next(), entries.next()) {
        (Some(entry), None) => {
            Ok(Line { at: fields.at.0, said: fields.said.map(|said| said.0), entry })
        }
        _ => Err("a line has exactly one of `message`, `disconnect`, `stall`, `event`, `abort`, \
                  `frames`, `faded` and `parts`"
            .into()),
    }
}

/// Reads the format's words in any letter case; a line in lower case takes the quick way.
fn from_json<T: DeserializeOwned>(row: &str) -> serde_json::Result<T> {
    serde_json::from_str(row).or_else(|error| {
        let value: Value = serde_json::from_str(row)?;
        let lower = lower_case(value.clone());
        if lower == value { Err(error) } else { serde_json::from_value(lower) }
    })
}

fn lower_case(value: Value) -> Value {
    match value {
        Value::String(word) => word.to_lowercase().into(),
        Value::Array(items) => items.into_iter().map(lower_case).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| {
                let key = key.to_lowercase();
                let value = if TEXT_KEYS.contains(&&*key) { value } else { lower_case(value) };
                (key, value)
            })
            .collect(),
        other => other,
    }
}

/// serde_json's message without its line number, which counts within the one line that it saw.
fn describe(error: &serde_json::Error) -> String {
    let text = error.to_string();
    match text.rsplit_once(" at line ") {
        _ if error.is_eof() => "the line ends before its JSON does".into(),
        Some((cause, _)) if error.line() > 0 => format!("{cause} (column {})", error.column()),
        _ => text,
    }
}
