//! Text: templates, scripts, fonts, wrapping, and staying readable.

use std::fs;

use splash_screen::transition::{LoadHistory, Run, Step, Transitions};

use crate::{picture::*, set::*};

fn text(settings: &str, status: &str) -> Picture {
    Set::new(&format!("components.it = {{ type = 'text', text = '{{status}}', {settings} }}"))
        .status(status)
        .picture(0.0)
}

fn width(picture: &Picture) -> u32 {
    let [left, _, right, _] = picture.extent(is_lit);
    right - left
}

#[test]
fn a_template_is_filled_in_once_and_waits_for_a_percentage() {
    let template = || {
        Set::new("components.it = { type = 'text', text = '{title} {{{Percent}%}} {status}', size = 30 }").status("{title}")
    };
    assert!(template().progress(0.29).picture(3.0) == text("size = 30", "Starfall {29%} {title}"));
    assert_eq!(template().picture(3.0).count(is_lit), 0);
}

#[test]
fn the_task_its_count_the_rate_and_the_time_left_are_filled_in_once_they_are_known() {
    let cases = [
        ("{task}", "Maps"),
        ("{count}", "1.5 MB / 20.0 GB"),
        ("{rate}", "3.0 MB/s"),
        ("{time_left}", "1:40"),
    ];
    for (blank, filled) in cases {
        let mut set =
            Set::new(&format!("components.it = {{ type = 'text', text = '{blank}', size = 30 }}"));
        assert_eq!(set.picture(0.0).count(is_lit), 0, "{blank}");
        let mut core = Transitions::new(Default::default());
        core.set_history(LoadHistory::default().with(Run { total: 100.5, ..Run::default() }));
        let step = Step {
            name: "Maps".into(),
            count: Some((1_500_000, Some(20_000_000_000))),
            bytes: true,
        };
        (set.snapshot.view.forecast, set.snapshot.view.step, set.snapshot.view.bytes) =
            (core.view().forecast, step, 1_500_000);
        assert!(set.picture(0.7) == text("size = 30", filled), "{blank}");
    }
}

#[test]
fn every_script_has_its_own_glyphs_in_either_weight() {
    // Two letters that lack glyphs would both be drawn as the same empty box.
    for [a, b] in
        [["日", "本"], ["한", "글"], ["ก", "ข"], ["क", "ख"], ["א", "ב"], ["ب", "ع"], ["🚀", "🌍"]]
    {
        for settings in ["size = 60", "size = 60, bold = true"] {
            assert!(
                text(settings, a) != text(settings, b),
                "{a} and {b} look alike; scripts/test installs the fonts"
            );
        }
    }
    assert!(
        text("size = 60", "🍎").count(|[red, _, blue]| red > 200 && blue < 90) > 500,
        "emoji are in colour"
    );
}

#[test]
fn letters_join_and_reorder_as_their_script_has_it() {
    let large = |status| text("size = 60", status);
    assert!(
        width(&large("ببببب")) * 2 < width(&large("ب\u{200c}ب\u{200c}ب\u{200c}ب\u{200c}ب")),
        "Arabic joins"
    );
    assert!(width(&large("क्ष")) < width(&large("क्\u{200c}ष")) * 8 / 10, "Devanagari has conjuncts");
    assert!(
        width(&large("กิ")).abs_diff(width(&large("ก"))) < 6,
        "a Thai vowel sits on its consonant"
    );
    assert!(large("אב") == large("\u{202d}בא\u{202c}"), "Hebrew runs from the right");
}

#[test]
fn long_text_wraps_and_then_ends_in_an_ellipsis() {
    let words = "All work and no play makes a dull loading screen. ".repeat(10);
    for lines in [1, 3] {
        let picture =
            text(&format!("size = 20, width = 300, lines = {lines}, anchor = 'top_left'"), &words);
        let [_, _, right, bottom] = picture.extent(is_lit);
        assert!((250..=301).contains(&right) && bottom.div_ceil(27) == lines, "{right}, {bottom}");
    }
    let cut = text("size = 40, width = 130, anchor = 'top_left'", "HHHHHHHHHH");
    assert!(cut == text("size = 40, anchor = 'top_left'", "HHH…"));
}

#[test]
fn a_theme_brings_its_own_font_and_does_without_a_bad_one() {
    let with_font = |bytes: &[u8]| {
        let theme =
            "font = 'own.otf'\ncomponents.it = { type = 'text', text = 'Starfall', size = 40 }";
        Set::with_files(theme, |folder| fs::write(folder.join("own.otf"), bytes).unwrap())
            .picture(0.0)
    };
    assert!(
        with_font(include_bytes!("../../assets/Inter-SemiBold.otf"))
            == text("size = 40, bold = true", "Starfall")
    );
    assert!(with_font(b"no font") == text("size = 40", "Starfall"));
}

#[test]
fn tips_from_a_list_and_a_file_take_turns() {
    let theme = "components.it = { type = 'tips', tips = ['One'], file = 'tips.txt', interval = 2, size = 30 }";
    let mut set = Set::with_files(theme, |folder| {
        fs::write(folder.join("tips.txt"), "\u{feff}Two\r\n\r\n  Three \r\n").unwrap()
    });
    for (time, tip) in [(1.0, "One"), (3.0, "Two"), (5.0, "Three"), (7.0, "One")] {
        assert!(set.picture(time) == text("size = 30", tip), "{tip}");
    }
}

#[test]
fn text_stays_readable_over_the_brightest_part_of_the_tunnel() {
    let settings = "type = 'text', text = 'Loading', size = 18";
    let glyphs = Set::new(&format!("components.it = {{ {settings} }}")).picture(0.0);
    let over =
        Set::new(&format!("background = 'tunnel'\ncomponents.it = {{ {settings} }}")).picture(1.0);
    assert!(luminance(Set::new("background = 'tunnel'").picture(1.0).at(480, 270)) > 0.8);

    let [left, top, right, bottom] = glyphs.extent(is_lit);
    let touches = |x: u32, y: u32| {
        [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
            .iter()
            .any(|&(x, y)| is_lit(glyphs.at(x, y)))
    };
    let places = (top - 1..=bottom).flat_map(|y| (left - 1..=right).map(move |x| (x, y)));
    let border = places.filter(|&(x, y)| glyphs.at(x, y)[0] < 16 && touches(x, y));
    let mut contrasts: Vec<_> =
        border.map(|(x, y)| 1.05 / (luminance(over.at(x, y)) + 0.05)).collect();
    contrasts.sort_by(f32::total_cmp);
    assert!(contrasts[contrasts.len() / 20] > 4.5, "{contrasts:?}");
}

#[test]
fn text_stays_sharp_when_the_tunnel_gets_coarse() {
    let mut set = Set::new(
        "background = { type = 'tunnel', fog_density = 3 }\ncomponents.it = { type = 'text', text = 'Sharp', size = 40 }",
    );
    let white =
        [0, 2].map(|coarseness| coarsely(set.at(1.0), coarseness).count(|pixel| pixel == [255; 3]));
    assert!(white[0] > 300 && white[0].abs_diff(white[1]) < 10, "{white:?}");
}

#[test]
fn paragraph_separators_are_line_breaks_even_between_two_directions() {
    for separator in ['\u{2029}', '\u{2028}'] {
        for lines in ["lines = 1", "lines = 2"] {
            assert!(text(lines, &format!("אבג{separator}abc")) == text(lines, "אבג\nabc"));
        }
    }
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1), cases: 40, failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_status_costs_any_text(statuses in proptest::collection::vec(
        "[a-z א-תب-ي\u{0}-\u{1f}\u{85}\u{300}\u{200b}-\u{200f}\u{2028}-\u{202e}\u{2066}-\u{2069}]{0,12}", 10,
    )) {
        let mut set = Set::new("components.it = { type = 'text', text = '{status}', size = 90 }").size([320, 90]);
        for status in statuses {
            set.snapshot.view.status = format!("H{status}").into();
            proptest::prop_assert!(on_cpu(set.at(0.0)).count(is_lit) > 0, "{status:?}");
        }
    }
}
