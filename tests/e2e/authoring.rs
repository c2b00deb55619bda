//! `splash preview` and `splash render`.

use std::fs;

use image::AnimationDecoder;

use crate::{harness::*, themes::expect_background};

#[test]
fn a_preview_reloads_on_save_and_keeps_the_last_good_theme_under_an_error() {
    let (sandbox, observer) = Sandbox::with_display();
    let has_notice = |picture: &bench::Picture| channels(picture.at(2, 2))[0] > 100;
    sandbox.write("a.toml", "background.colour = 'blue'");
    let mut preview = sandbox.splash(&["preview", "--theme=a.toml", "--size=640x360"]);
    assert!(!has_notice(&expect_background(&observer, 0x0000FF)));

    sandbox.write("a.toml", "background = { type = 'image', file = 'art.png' }");
    expect_picture(&observer, "the error over the old theme", |picture| {
        has_notice(picture) && picture.at(5, 180) == 0x0000FF
    });
    preview.expect_stderr("a.toml:1: art.png: No such file");

    // As editors save: under another name first.
    image::RgbImage::from_pixel(4, 4, image::Rgb([0, 255, 0]))
        .save(sandbox.path("new.png"))
        .unwrap();
    fs::rename(sandbox.path("new.png"), sandbox.path("art.png")).unwrap();
    assert!(!has_notice(&expect_background(&observer, 0x00FF00)));
    close_window(&observer);
    assert_eq!(preview.code(), 0);
}

#[test]
fn a_preview_makes_up_progress() {
    let (sandbox, observer) = Sandbox::with_display();
    sandbox.write(
        "a.toml",
        "components.bar = { type = 'bar', size = '100%', rounded = false, track = 'black' }",
    );
    let _preview = sandbox.splash(&["preview", "--theme=a.toml", "--size=640x360"]);
    let white = |picture: &bench::Picture, x| picture.at(x, 180) == 0xFFFFFF;
    expect_picture(&observer, "a bar that has started", |picture| {
        white(picture, 20) && !white(picture, 600)
    });
    expect_picture(&observer, "a bar that has gone on", |picture| {
        white(picture, 20) && white(picture, 500)
    });
}

fn render(sandbox: &Sandbox, output: &str, args: &[&str]) -> Vec<u8> {
    let mut render =
        sandbox.splash(&[&["render", "--size=320x180", "--output", output], args].concat());
    assert_eq!(render.code(), 0, "{}", render.stderr());
    fs::read(sandbox.path(output)).unwrap()
}

#[test]
fn render_gives_the_same_for_the_same_arguments_and_each_of_them_counts() {
    let sandbox = Sandbox::headless();
    let plain = render(&sandbox, "a.png", &[]);
    assert_eq!(image::load_from_memory(&plain).unwrap().into_rgb8().dimensions(), (320, 180));
    assert!(render(&sandbox, "B.PNG", &[]) == plain);
    for option in [
        "--time=3",
        "--progress=10%",
        "--status=Maps",
        "--title=Other",
        "--theme=classic",
        "--renderer=gpu",
    ] {
        assert!(render(&sandbox, "a.png", &[option]) != plain, "{option}");
    }
}

#[test]
fn render_animates_a_gif() {
    let sandbox = Sandbox::headless();
    let gif = render(&sandbox, "a.gif", &["--duration=0.4"]);
    assert!(render(&sandbox, "b.gif", &["--duration=0.4"]) == gif);
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
    let frames = decoder.into_frames().collect_frames().unwrap();
    assert!(
        frames.len() == 10 && frames.windows(2).all(|pair| pair[0].buffer() != pair[1].buffer())
    );
}

#[test]
fn render_names_what_it_cannot_write() {
    let sandbox = Sandbox::headless();
    for (output, code, cause) in
        [("a.bmp", 2, "has to end in .png or .gif"), ("gone/a.png", 3, "cannot write gone/a.png")]
    {
        let mut render = sandbox.splash(&["render", "--output", output]);
        assert!(render.code() == code && render.stderr().contains(cause), "{}", render.stderr());
    }
}

#[test]
fn images_that_another_program_has_converted_to_a_profile_keep_their_colour() {
    const PROFILES: &str = "/usr/share/color/icc/ghostscript";
    let sandbox = Sandbox::headless();
    for (profile, file) in [("a98", "a.bmp"), ("a98", "a.jpg"), ("default_cmyk", "b.jpg")] {
        sandbox.write("a.toml", format!("background = {{ type = 'image', file = '{file}' }}"));
        let convert = format!(
            "convert -size 32x32 'xc:rgb(90,150,100)' -profile {PROFILES}/srgb.icc -profile {PROFILES}/{profile}.icc {file}"
        );
        sandbox.succeed(sandbox.command("sh").args([
            "-c",
            &format!("{convert} && splash render --theme a.toml --size 32x32 -o out.png"),
        ]));
        let drawn = image::open(sandbox.path("out.png")).unwrap().into_rgb8()[(16, 16)].0;
        assert!(
            drawn.iter().zip([90, 150, 100]).all(|(a, b)| a.abs_diff(b) <= 8),
            "{file}: {drawn:?}"
        );
    }
}
