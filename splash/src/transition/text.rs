//! Clients' text, as it is kept.

use protocol::limits;

/// `text` within `limit` bytes, and without the colour codes of a terminal, which build tools and
/// scripts leave in the lines that they pass on.
pub fn plain_text(text: &str, limit: usize) -> String {
    let text = limits::cut(text, limit);
    // A stray escape would take the next letter with it.
    let has_codes = text.contains("\x1b[") || text.contains("\x1b]");
    if has_codes { anstream::adapter::strip_str(text).collect() } else { text.into() }
}
