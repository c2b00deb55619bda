//! The built-in themes.

use std::path::Path;

use protocol::Phase;
use splash_screen::{Library, render::Scene, transition::Cue};

use crate::{picture::*, set::*};

fn each_theme() -> impl Iterator<Item = (&'static str, Set)> {
    let names: Vec<_> = Library::default().themes().collect();
    assert_eq!(names, ["tunnel", "classic", "panels", "minimal"]);
    names.into_iter().map(|name| (name, Set::named(name.as_ref())))
}

#[test]
fn each_looks_as_the_gallery_shows_on_both_renderers() {
    for (name, set) in each_theme() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../docs/images/{name}.png"));
        let pixels = image::open(path).unwrap().into_rgb8().pixels().map(|pixel| pixel.0).collect();
        let gallery = Picture { size: [960, 540], pixels };
        let mut set = set.progress(0.62).status("Compiling shaders");
        for ((renderer, draw), least) in RENDERERS.into_iter().zip([50.0, 38.0]) {
            let likeness = draw(set.at(2.5)).psnr(&gallery);
            assert!(
                likeness > least,
                "{name} on the {renderer}: {likeness:.1} dB; if that is meant, run scripts/gallery"
            );
        }
    }
}

#[test]
fn each_fades_to_black_alike_on_both_renderers() {
    for (name, mut set) in each_theme() {
        let half = Scene { opacity: 0.4, ..set.at(0.8).clone() };
        assert!(on_cpu(&half).psnr(&on_gpu(&half)) > 40.0, "{name}");
        let gone = Scene { opacity: 0.0, ..half };
        assert!(
            RENDERERS.iter().all(|(_, draw)| draw(&gone).count(|pixel| pixel != [0; 3]) == 0),
            "{name}"
        );
    }
}

#[test]
fn each_can_be_drawn_at_any_size_with_any_text() {
    let long = "W".repeat(4096);
    for (name, mut set) in each_theme() {
        for (size, status) in
            [([1, 1], ""), ([16, 2000], "\0\n\t\u{202e}\u{301}"), ([3000, 16], &long)]
        {
            set = set.size(size).progress(0.5).status(status);
            let scene = set.at(0.1);
            assert!(
                RENDERERS.iter().all(|(_, draw)| draw(scene).count(|pixel| pixel != [0; 3]) > 0),
                "{name}"
            );
        }
    }
}

#[test]
fn with_reduced_motion_nothing_moves() {
    for (name, set) in each_theme() {
        let mut set = set.progress(0.5);
        let moving = set.picture(2.0).psnr(&set.picture(2.3));
        set.input.reduced_motion = true;
        // Two seconds apart, so that what pulses in place of moving is as it was.
        assert!(set.picture(3.0) == set.picture(5.0), "{name}");
        assert!(moving.is_finite() || name == "panels", "{name} did not move to begin with");
    }
}

/// The largest share of any field of view that flashes more than three times in any second of a
/// whole transition. As in WCAG 2.3.1, a field is a third of the screen each way, and a flash is a
/// pair of opposite changes in luminance of 10% or more, where the darker side is below 80%.
fn flashing_share(set: Set) -> f32 {
    const RATE: usize = 30;
    let mut set = set.size([192, 108]);
    let mut pixels = vec![(0.0f32, 0.0f32, Vec::new()); 192 * 108];
    let mut worst = 0;
    for frame in 0..43 * RATE {
        let (view, seconds) = (&mut set.snapshot.view, frame as f32 / RATE as f32);
        (view.phase, view.cue) = match seconds {
            ..1.0 => (Phase::Appearing, Cue::FadeIn),
            ..42.0 => (Phase::Shown, Cue::Cover),
            _ => (Phase::Leaving, Cue::FadeOut),
        };
        view.progress = Some((seconds - 5.0) / 37.0).filter(|progress| *progress > 0.0);
        let mut flashing = Vec::new();
        for (pixel, (extreme, heading, turns)) in
            on_cpu(set.at(seconds.into())).pixels.into_iter().zip(&mut pixels)
        {
            let (light, last) = (luminance(pixel), *extreme);
            if (light - last) * *heading > 0.0 {
                *extreme = light;
            } else if (light - last).abs() >= 0.1 && light.min(last) < 0.8 {
                (*extreme, *heading) = (light, light - last);
                turns.push(frame);
            }
            flashing.push(turns.iter().rev().nth(6).is_some_and(|turn| frame - turn < RATE));
        }
        for (left, top) in
            (0..=128).step_by(8).flat_map(|x| (0..=72).step_by(6).map(move |y| (x, y)))
        {
            let field =
                flashing.chunks(192).skip(top).take(36).flat_map(|row| &row[left..left + 64]);
            worst = worst.max(field.filter(|flashes| **flashes).count());
        }
    }
    worst as f32 / (64.0 * 36.0)
}

#[test]
fn none_flashes() {
    const ALLOWED: f32 = 0.25;
    for (name, set) in each_theme() {
        let percent = 100.0 * flashing_share(set);
        println!("{name}: {percent:.1}%");
        assert!(percent < 100.0 * ALLOWED, "{name} flashes over {percent:.1}% of a field of view");
    }
    let strobe = Set::new("background = { type = 'tunnel', speed = 7, brightness = 8 }");
    assert!(flashing_share(strobe) > ALLOWED, "the measure cannot tell");
}
