//! `splash doctor`: starts a real screen for a moment, and says how it ran and what is missing.

use std::{
    io::{self, Write},
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use loader::Splash;

use super::own_screen::with_screen;
use crate::{desktop, logger::printable, notes, os::Exit, render};

/// How long the screen has to settle on a renderer.
const RENDERER_TIMEOUT: Duration = Duration::from_secs(10);

pub fn run() -> Exit {
    let mut rows = if platform::environment::has_display() {
        try_screen().unwrap_or_else(|error| vec![(notes::DISPLAY.into(), format!("{error:#}"))])
    } else {
        let none =
            "none: neither DISPLAY nor WAYLAND_DISPLAY is set, so only a terminal can show the bar";
        vec![(notes::DISPLAY.into(), none.into())]
    };
    let has_window = rows.iter().any(|(topic, _)| topic == notes::FIRST_FRAME);
    let adapters = adapters();
    rows.extend(adapters.iter().map(|adapter| ("Adapter".into(), adapter.clone())));
    if adapters.is_empty() {
        let none = "none; the CPU draws the same picture, but not a theme's own shader";
        rows.push(("Adapter".into(), none.into()));
    }
    let advice = desktop::missing(adapters.is_empty());
    rows.extend(advice.into_iter().map(|advice| ("Install".into(), advice)));
    let first = [notes::DISPLAY, "Adapter", notes::RENDERER, notes::FIRST_FRAME];
    rows.sort_by_key(|(topic, _)| first.iter().position(|t| t == topic).unwrap_or(first.len()));
    for (topic, text) in rows {
        let _ = writeln!(io::stdout(), "{}", printable(&format!("{topic:<12} {text}")));
    }
    if has_window { Exit::Done } else { Exit::CouldNotStart }
}

fn adapters() -> Vec<String> {
    let of_backend = |(name, backend)| {
        let instance =
            render::instance(backend, wgpu::InstanceDescriptor::new_without_display_handle());
        pollster::block_on(instance.enumerate_adapters(backend)).into_iter().map(move |adapter| {
            let info = adapter.get_info();
            let kind =
                if info.device_type == wgpu::DeviceType::Cpu { "software" } else { "hardware" };
            format!("{} ({name}, {kind})", info.name)
        })
    };
    render::backends().flat_map(of_backend).collect()
}

/// The notes of a screen that is started as a shell would start it.
fn try_screen() -> anyhow::Result<Vec<(String, String)>> {
    let args = ["--title=splash doctor", "--quiet", "--on-lost=close"];
    let notes = with_screen(args.map(Into::into), wait_for_notes);
    Ok(notes.context("cannot start a screen")??)
}

fn wait_for_notes(splash: &Splash) -> Result<Vec<(String, String)>, loader::Error> {
    let loading = splash.begin();
    loading.wait_shown_timeout(RENDERER_TIMEOUT);
    let start = Instant::now();
    loop {
        let notes = splash.status(RENDERER_TIMEOUT)?.notes;
        let has = |topic| notes.iter().any(|(known, _)| known == topic);
        if has(notes::RENDERER) || !has(notes::FIRST_FRAME) || start.elapsed() > RENDERER_TIMEOUT {
            return Ok(notes);
        }
        thread::sleep(Duration::from_millis(50));
    }
}
