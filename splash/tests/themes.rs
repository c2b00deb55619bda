//! Reading themes: as people save them, with mistakes, and at their limits.

use std::{fs, path::Path, time::Duration};

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use splash_screen::{
    Library,
    screen::{FrameInput, Screen, Snapshot},
    theme::Theme,
    transition::Transitions,
};
use tempfile::TempDir;

/// Reads and checks the first of `files`. A problem's paths are given from their folder.
fn load(files: &[(&str, &[u8])]) -> Result<Theme, String> {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let theme = Theme::load(&folder.path().join(files[0].0), &Library::default());
    let checked = theme.and_then(|theme| theme.check().map(|()| theme));
    checked.map_err(|problem| {
        problem.to_string().replace(&format!("{}/", folder.path().display()), "")
    })
}

#[track_caller]
fn refused(files: &[(&str, &[u8])], start: &str) {
    let problem = load(files).err().expect("it was accepted");
    assert!(problem.starts_with(start), "{problem}");
}

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(width, height).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn a_mistake_is_named_with_its_file_line_and_cause() {
    let cases = [
        ("title = 'a'\ntitle 'b'", "2: key with no value"),
        ("\n\ntitel = 'a'", "3: unknown key `titel` in `theme`; did you mean `title`?"),
        (
            "extends = 'tunnel'\n[background]\nsprial = 2",
            "3: unknown key `sprial` in `background`; did you mean `spiral`?",
        ),
        (
            "extends = 'tunnel'\n[background]\ntaper = 1.5",
            "3: `taper`: expected a number from 0 to 1, not 1.5",
        ),
        (
            "extends = 'tunnel'\nbackground.speed = nan",
            "2: `speed`: expected a number from 0 to 20, not NaN",
        ),
        (
            "extends = 'tunnel'\nbackground.main_tiling = [1.5, 1]",
            "2: `main_tiling`: the first is a whole number",
        ),
        ("extends = 'tunnel'\nbackground.tint = 'blurple'", "2: `tint`: expected a colour"),
        ("extends = 'tunel'", "1: tunel: no such theme or file; did you mean `tunnel`?"),
        ("extends = 'starfall'", "1: starfall: no such theme or file; there are: tunnel, classic"),
        ("extends = 'a.toml'", "1: themes extend each other in a circle"),
        (
            "[components.x]\ntype = 'spiner'",
            "2: `type`: there is no `spiner`; did you mean `spinner`?",
        ),
        ("[components.x]\ntyep = 'bar'", "2: unknown key `tyep`; did you mean `type`?"),
        ("extends = 'tunnel'\n[components.titel]\nsize = 3", "2: `titel` needs a `type`"),
        (
            "[components.x]\ntype = 'image'\nflie = 'a.png'",
            "3: unknown key `flie` in `x`; did you mean `file`?",
        ),
        ("[components.x]\ntype = 'image'", "1: `x` needs a `file`"),
        (
            "[components.x]\ntype = 'text'\ntext = '{precent}'",
            "3: `text`: there is no `{precent}`; did you mean `percent`?",
        ),
        (
            "[components.x]\ntype = 'bar'\nanchor = 'botom'",
            "3: `anchor`: there is no `botom`; did you mean `bottom`?",
        ),
        (
            "[components.x]\ntype = 'bar'\nsize = [-5, 2]",
            "3: `size`: expected a length from more than 0",
        ),
        (
            "[components.x]\ntype = 'fader'\ncurve = [2, 0, 1, 1]",
            "3: `curve`: expected a number from 0 to 1, not 2",
        ),
        (
            "[[components]]\ntype = 'bar'",
            "1: `components`: expected a table for each, as in [components.NAME]",
        ),
        (
            "extends = 'tunnel'\ncomponents.titel = false",
            "2: there is no `titel` to remove; did you mean `title`?",
        ),
        ("title = 'a'\nTitle = 'b'", "2: `title` is on line 1 already"),
        ("[background]\ntype = 'shader'\nfile = 'a.wgsl'", "1: `background` needs a `fallback`"),
        ("\nfont = 'gone.ttf'", "2: gone.ttf: No such file"),
        ("font = 'a.toml'", "1: a.toml: it is not a TrueType or OpenType font"),
        (
            "[background]\ntype = 'image'\nfile = 'a.toml'",
            "3: a.toml: it is not a PNG, JPEG, WebP, GIF, BMP, TGA or ICO image",
        ),
        ("[background]\ntype = 'image'\nfile = '/dev/zero'", "3: /dev/zero: it is not a file"),
    ];
    for (theme, problem) in cases {
        refused(&[("a.toml", theme.as_bytes())], &format!("a.toml:{problem}"));
    }
    refused(&[("a.toml", b"extends = 'b'"), ("b/c", b"")], "a.toml:1: b/theme.toml: No such file");
    refused(&[("a.toml", b"\ntitle = 'Caf\xe9'")], "a.toml: line 2 is not UTF-8");
}

#[test]
fn a_shaders_mistake_has_the_users_own_line_number() {
    let theme = b"background = { type = 'shader', file = 's', fallback = 'tunnel' }";
    let cases = [
        (
            "\nfn background(p: vec2f) -> vec4f {\n  return vec4f(tim);\n}",
            "s:3: no definition in scope for identifier: `tim`",
        ),
        ("fn background(p: vec2f) -> vec4f {\n\n  return p.z;\n}", "s:3: "),
        (
            "\r\n\r\nvoid mainImage(out vec4 c, in vec2 p) {\r\n  c = vec4(iTim);\r\n}",
            "s:4: Unknown variable: iTim",
        ),
        ("void mainImage(out vec4 c, in vec2 p) {\n  c = vec4(1)\n}", "s:3: "),
        (
            "\n@group(0) @binding(1) var own: sampler;\nfn background(p: vec2f) -> vec4f { return vec4f(); }",
            "s:2: a shader cannot have textures",
        ),
        ("void main() {}", "s: a shader defines"),
    ];
    for (code, problem) in cases {
        refused(&[("a.toml", theme), ("s", code.as_bytes())], problem);
    }
}

#[test]
fn a_theme_extends_another_whose_assets_stay_beside_it() {
    let base = b"extends = 'classic'\ntitle = 'Base'\ncomponents.logo = { type = 'image', file = 'art\\logo.png' }";
    let own = b"extends = 'base'\n[components]\nminimum = false\nfader.fade_in = 3";
    let theme =
        load(&[("a.toml", own), ("base/theme.toml", base), ("base/Art/Logo.png", &png(2, 2))])
            .unwrap();
    let timing = [theme.timing.fade_in, theme.timing.fade_out, theme.timing.min_display];
    assert_eq!((&*theme.title, timing), ("Base", [3, 1, 0].map(Duration::from_secs)));
    refused(
        &[("a.toml", own), ("base/theme.toml", base)],
        "base/theme.toml:3: base/art/logo.png: No such file",
    );
}

#[test]
fn a_file_as_people_save_it_reads_like_the_clean_one() {
    let clean = "extends = \"classic\"\ntitle = \"Café\"\n\n[components.minimum]\ntype = \"minimum_display\"\ntime = 5\n";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = clean.to_uppercase().replace("CAFÉ", "Café").replace('_', "-");
    for bytes in [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', " \r\n\r\n").into(),
        shouted.into(),
        utf16,
    ] as [Vec<u8>; 4]
    {
        let theme = load(&[("a.toml", &bytes)]).unwrap();
        assert_eq!(
            (&*theme.title, theme.timing.min_display.as_secs(), theme.timing.fade_in.as_secs()),
            ("Café", 5, 1)
        );
    }
}

#[test]
fn files_are_read_up_to_their_limits_and_refused_past_them() {
    let padded = |text: &str, length: usize| {
        (text.to_owned() + &" ".repeat(length - text.len())).into_bytes()
    };
    assert!(load(&[("a.toml", &padded("", 1 << 20))]).is_ok());
    refused(
        &[("a.toml", &padded("", (1 << 20) + 1))],
        "a.toml: it has 1048577 bytes, over the limit of 1 MiB",
    );

    let (theme, code) = (
        b"background = { type = 'shader', file = 's', fallback = 'tunnel' }",
        "fn background(p: vec2f) -> vec4f { return vec4f(); }",
    );
    assert!(load(&[("a.toml", theme), ("s", &padded(code, 1 << 20))]).is_ok());
    refused(
        &[("a.toml", theme), ("s", &padded(code, (1 << 20) + 1))],
        "a.toml:1: s: it has 1048577 bytes",
    );

    let theme = b"background = { type = 'image', file = 'i.png' }";
    assert!(load(&[("a.toml", theme), ("i.png", &png(8000, 8000))]).is_ok());
    refused(
        &[("a.toml", theme), ("i.png", &png(8001, 8000))],
        "a.toml:1: i.png: it is 8001×8000, over the limit of 64 megapixels",
    );
}

#[test]
fn every_theme_in_the_manual_reads() {
    let manual =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/themes.md"))
            .unwrap();
    let blocks: Vec<_> =
        manual.split("```toml\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(blocks.len() >= 3);
    for block in blocks {
        let library = Library::default().file("it.toml", block.to_owned().leak().as_bytes());
        Theme::load("it".as_ref(), &library)
            .unwrap_or_else(|problem| panic!("{problem} in\n{block}"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 300, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_theme_with_any_values_is_refused_at_a_line_or_can_be_drawn(
        text in prop::sample::select(vec![include_str!("../themes/tunnel.toml"), include_str!("../themes/panels.toml")]),
        place in any::<Index>(),
        value in r#"-?[0-9]{1,4}|0\.0[0-9]|\[[0-9]{1,4}, [0-9]{1,2}\]|"-?[0-9]{1,3}%( - [0-9]{1,4})?"|""|\[\]|true"#,
    ) {
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let settings: Vec<_> = (0..lines.len()).filter(|line| lines[*line].contains(" = ")).collect();
        let line = *place.get(&settings);
        lines[line] = format!("{} = {value}", lines[line].split(' ').next().unwrap());
        match load(&[("a.toml", lines.join("\n").as_bytes())]) {
            Err(problem) => prop_assert!(problem.starts_with(&format!("a.toml:{}: ", line + 1)), "{problem}"),
            Ok(theme) => {
                let mut snapshot = Snapshot::new(Transitions::new(theme.timing).view(), theme.into());
                snapshot.view.progress = Some(0.5);
                let (mut screen, second) = (Screen::new(None, false), Duration::from_secs(1));
                screen.advance(&snapshot, FrameInput::offscreen(second, second, [64, 36]));
                let mut pixels = [0x0BAD_0BAD; 64 * 36];
                splash_screen::render::Cpu::default().draw(screen.scene(), 0, &mut pixels);
                prop_assert!(!pixels.contains(&0x0BAD_0BAD));
            }
        }
    }
}
