//! Easing curves.

use super::Value;

/// Maps a position from 0 to 1 to an amount from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    /// Gentle at both ends.
    Smoothstep,
    /// The two inner control points of a cubic Bézier, as in CSS: x1, y1, x2, y2.
    Bezier([f32; 4]),
}

const NAMED: [(&str, Curve); 6] = [
    ("smoothstep", Curve::Smoothstep),
    ("linear", Curve::Bezier([0.0, 0.0, 1.0, 1.0])),
    ("ease", Curve::Bezier([0.25, 0.1, 0.25, 1.0])),
    ("ease_in", Curve::Bezier([0.42, 0.0, 1.0, 1.0])),
    ("ease_out", Curve::Bezier([0.0, 0.0, 0.58, 1.0])),
    ("ease_in_out", Curve::Bezier([0.42, 0.0, 0.58, 1.0])),
];

impl Curve {
    pub(crate) fn parse(value: &Value) -> Result<Self, String> {
        match value {
            Value::Text(_) => value.choice(&NAMED),
            Value::List(items) if items.len() == 4 => {
                let [x, y] = [0.0..=1.0, -2.0..=3.0];
                let points = [
                    items[0].number(&x)?,
                    items[1].number(&y)?,
                    items[2].number(&x)?,
                    items[3].number(&y)?,
                ];
                Ok(Self::Bezier(points))
            }
            _ => Err(value.expected("a curve's name, or a cubic Bézier as [x1, y1, x2, y2]")),
        }
    }

    /// The amount at `position`. Both are kept within 0 to 1.
    pub fn at(self, position: f32) -> f32 {
        let position = position.clamp(0.0, 1.0);
        let Self::Bezier([x1, y1, x2, y2]) = self else {
            return position * position * (3.0 - 2.0 * position);
        };
        if position == 0.0 || position == 1.0 {
            return position;
        }
        let cubic =
            |a: f32, b: f32, t: f32| 3.0 * (1.0 - t) * t * ((1.0 - t) * a + t * b) + t * t * t;
        // x only ever rises, so halving the interval finds its parameter.
        let found = (1..=20).fold(0.0, |low: f32, bit| {
            let next = low + 0.5f32.powi(bit);
            if cubic(x1, x2, next) <= position { next } else { low }
        });
        cubic(y1, y2, found).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn curves_have_their_known_values() {
        assert_eq!([0.25, 0.5, 0.75].map(|at| Curve::Smoothstep.at(at)), [0.15625, 0.5, 0.84375]);
        let expected = [0.5, 0.5, 0.8024, 0.3154, 0.6846, 0.5];
        for ((name, curve), middle) in NAMED.into_iter().zip(expected) {
            assert!((curve.at(0.5) - middle).abs() < 1e-3, "{name}");
            assert_eq!([curve.at(0.0), curve.at(1.0)], [0.0, 1.0], "{name}");
        }
    }
}
