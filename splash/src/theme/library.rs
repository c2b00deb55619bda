//! What a theme can name without a file: built-in themes, and what a program has added.

use std::{path::Path, sync::Arc};

use super::components::Reader;

const BUILT_IN: [(&str, &[u8]); 4] = [
    ("tunnel.toml", include_bytes!("../../themes/tunnel.toml")),
    ("classic.toml", include_bytes!("../../themes/classic.toml")),
    ("panels.toml", include_bytes!("../../themes/panels.toml")),
    ("minimal.toml", include_bytes!("../../themes/minimal.toml")),
];

/// Embedded files and custom components. The default has the built-in themes.
#[derive(Clone)]
pub struct Library {
    files: Vec<(&'static str, &'static [u8])>,
    components: Vec<(&'static str, Arc<Reader>)>,
}

impl Default for Library {
    fn default() -> Self {
        Self { files: BUILT_IN.into(), components: Vec::new() }
    }
}

impl Library {
    /// Embeds a file. `NAME.toml` is the theme `NAME`, and its assets are the other embedded files.
    #[must_use]
    pub fn file(mut self, name: &'static str, bytes: &'static [u8]) -> Self {
        self.files.insert(0, (name, bytes));
        self
    }

    pub(crate) fn with_reader(mut self, name: &'static str, reader: Arc<Reader>) -> Self {
        self.components.push((name, reader));
        self
    }

    /// The names of the embedded themes.
    #[doc(hidden)]
    pub fn themes(&self) -> impl Iterator<Item = &'static str> {
        self.files.iter().filter_map(|(name, _)| name.strip_suffix(".toml"))
    }

    pub(super) fn embedded(&self, path: &Path) -> Option<&'static [u8]> {
        self.files
            .iter()
            .find(|(name, _)| path.as_os_str().eq_ignore_ascii_case(name))
            .map(|(_, bytes)| *bytes)
    }

    pub(crate) fn custom(&self) -> impl Iterator<Item = (&'static str, &Reader)> {
        self.components.iter().map(|(name, read)| (*name, &**read))
    }
}
