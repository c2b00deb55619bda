//! Clients' text, as it is kept.

use protocol::limits;

/// `text` within `limit` bytes, and without the colour codes of a terminal, which build tools and
/// scripts leave in the lines that they pass on.
pub fn plain_text(text: &str, limit: usize) -> String {
    anstream::adapter::strip_str(limits::cut(text, limit)).collect()
}
