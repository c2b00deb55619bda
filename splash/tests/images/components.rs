//! What each component draws, and where.

use protocol::Phase;

use crate::{picture::*, set::*};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn one(component: &str) -> Set {
    Set::with_files(&format!("components.it = {{ {component} }}"), |folder| {
        save_halves(&folder.join("logo.png"), [400, 200], [RED, BLUE]);
    })
}

#[test]
fn anchors_offsets_and_sizes_place_a_component_at_any_scale() {
    let cases = [
        ("size = [100, 50]", [430, 245, 530, 295]),
        ("size = [100, 50], anchor = 'top-left', offset = [10, 20]", [10, 20, 110, 70]),
        (
            "size = ['50%', 50], anchor = 'Bottom Right', offset = [-10, '-10%']",
            [470, 436, 950, 486],
        ),
        ("size = ['100% - 60', 50], anchor = 'top'", [30, 0, 930, 50]),
    ];
    for (settings, extent) in cases {
        for scale in [1, 2] {
            let mut set = one(&format!("type = 'plate', colour = 'white', {settings}"))
                .size([960 * scale, 540 * scale]);
            assert_eq!(
                set.picture(0.0).extent(is_lit),
                extent.map(|edge| edge * scale),
                "{settings}"
            );
        }
    }
}

#[test]
fn components_are_drawn_in_order_each_with_its_opacity() {
    let mut set = Set::new(
        "[components.z]\ntype = 'plate'\ncolour = 'red'\n[components.a]\ntype = 'plate'\ncolour = 'blue'\nopacity = 0.25",
    );
    assert!(distance(set.picture(0.0).at(5, 5), [191, 0, 64]) <= 3);
}

#[test]
fn the_bar_sweeps_and_then_fills_either_way() {
    let bar = "type = 'bar', size = [400, 10], rounded = false, track = 'transparent'";
    let mut sweeping = one(bar);
    assert!(sweeping.picture(0.7).extent(is_lit)[2] < sweeping.picture(0.9).extent(is_lit)[2]);
    assert_eq!(one(bar).progress(0.25).picture(2.0).extent(is_lit), [280, 265, 380, 275]);
    assert_eq!(
        one(&format!("{bar}, direction = 'left'")).progress(0.25).picture(2.0).extent(is_lit),
        [580, 265, 680, 275]
    );
}

#[test]
fn the_ring_fills_clockwise_from_the_top() {
    let extent = |progress| {
        one("type = 'ring', size = 200, thickness = 10")
            .progress(progress)
            .picture(2.0)
            .extent(is_lit)
    };
    assert_eq!(extent(0.25), [475, 170, 580, 275]);
    assert_eq!(extent(0.5), [475, 170, 580, 370]);
    assert_eq!(extent(1.0), [380, 170, 580, 370]);
}

#[test]
fn the_spinner_turns_about_its_centre() {
    let mut set = one("type = 'spinner', size = 200, thickness = 10, speed = 1").progress(0.5);
    // Its bright end starts at the left.
    for (time, [x, y]) in
        [(0.0, [385, 274]), (0.25, [476, 175]), (0.5, [575, 266]), (0.625, [550, 334])]
    {
        assert!(set.picture(time).at(x, y)[0] > 240, "at {time}");
    }
}

#[test]
fn an_image_keeps_its_shape_or_covers_its_box() {
    let not_black = |pixel| pixel != [0; 3];
    let contained = one("type = 'image', file = 'logo.png', size = 100").picture(0.0);
    assert_eq!(contained.extent(not_black), [430, 245, 530, 295]);
    assert_eq!([contained.at(440, 270), contained.at(520, 270)], [RED, BLUE]);
    let covering = one("type = 'image', file = 'LOGO.PNG', size = 100, fit = 'cover'").picture(0.0);
    assert_eq!(covering.extent(not_black), [430, 220, 530, 320]);
}

#[test]
fn an_image_fills_with_progress_in_each_direction() {
    let cases = [
        ("right", [280, 170, 380, 370]),
        ("left", [580, 170, 680, 370]),
        ("up", [280, 320, 680, 370]),
        ("down", [280, 170, 680, 220]),
    ];
    for (direction, filled) in cases {
        let picture =
            one(&format!("type = 'image_fill', file = 'logo.png', direction = '{direction}'"))
                .progress(0.25)
                .picture(2.0);
        assert_eq!(picture.extent(|pixel| distance(pixel, [0; 3]) > 200), filled, "{direction}");
        assert_eq!(picture.count(|pixel| pixel != [0; 3]), 400 * 200, "the empty part shows dimly");
    }
}

#[test]
fn panels_meet_carry_what_follows_and_part() {
    let mut set = Set::new(
        "background.colour = 'blue'\n[components]\ndoors = { type = 'panels', colour = 'red', meet = 1, part = 1, curve = 'linear' }\n\
         sign = { type = 'plate', colour = 'white', size = 20 }",
    );
    let gap = |picture: Picture| {
        (picture.count(|pixel| pixel == BLUE) / 540, picture.count(|pixel| pixel == [255; 3]))
    };
    set.snapshot.view.phase = Phase::Appearing;
    assert!(matches!(gap(set.picture(0.48)), (460..=500, 0)));
    assert_eq!(gap(set.picture(1.1)), (0, 400));
    set.snapshot.view.phase = Phase::Leaving;
    assert!(matches!(gap(set.picture(1.83)), (700..=740, 0)));
}

#[test]
fn a_bad_asset_costs_only_its_own_part() {
    let mut set = Set::new(
        "[components]\na = { type = 'image', file = 'gone.png' }\nb = { type = 'plate', colour = 'white', size = 20 }",
    );
    assert_eq!(set.picture(0.1).count(is_lit), 400);
}
