//! What Steam does to the processes that it starts.

use std::process::Command;

use crate::environment::variable;

const PRELOADS: [&str; 2] = ["LD_PRELOAD", "DYLD_INSERT_LIBRARIES"];
const LIBRARIES: [&str; 2] = ["gameoverlayrenderer", "steamloader"];
const SWITCHES: [&str; 3] = [
    "SteamOverlayGameId",
    "ENABLE_VK_LAYER_VALVE_steam_overlay_1",
    "ENABLE_VK_LAYER_VALVE_steam_fossilize_1",
];

/// Keeps the overlay out of `command`, where it would take the screen for the game and slow its
/// start. Other preloaded libraries stay. Says whether there was anything to remove.
pub fn without_overlay(command: &mut Command) -> bool {
    let is_overlay = |path: &&str| {
        let file = path.rsplit('/').next().unwrap_or(path);
        LIBRARIES.iter().any(|library| file.starts_with(library))
    };
    // A path on macOS may have spaces, and only glibc splits at them.
    let separators: [&[char]; 2] = [&[':', ' '], &[':']];
    let mut found = false;
    for (name, separators) in PRELOADS.into_iter().zip(separators) {
        let list = variable(name).unwrap_or_default();
        let list = list.to_string_lossy();
        let (overlay, others): (Vec<_>, Vec<_>) =
            list.split(separators).filter(|path| !path.is_empty()).partition(is_overlay);
        if !overlay.is_empty() {
            found = true;
            command.env(name, others.join(":"));
        }
    }
    for name in SWITCHES.into_iter().filter(|name| variable(name).is_some()) {
        found = true;
        command.env_remove(name);
    }
    if found {
        // On Windows the overlay is injected whatever the environment says, but then draws nothing.
        command.env("SteamNoOverlayUIDrawing", "1");
    }
    found
}

/// Whether the compositor is gamescope, as on a Steam Deck, which shows one window at a time.
pub fn is_gamescope() -> bool {
    variable("GAMESCOPE_WAYLAND_DISPLAY").is_some()
        || variable("XDG_CURRENT_DESKTOP")
            .is_some_and(|name| name.eq_ignore_ascii_case("gamescope"))
}

/// The id of the game that Steam has started. A shortcut to another store's game has only the second.
pub fn app_id() -> Option<String> {
    let mut ids = ["SteamAppId", "SteamGameId"]
        .into_iter()
        .filter_map(|name| variable(name)?.into_string().ok());
    ids.find(|id| id != "0")
}
