//! The lines that `zenity --progress` reads, as scripts and people really write them.

use std::io::{self, BufRead};

use protocol::limits;

#[derive(Debug, PartialEq)]
pub enum Line {
    Percent(f64),
    /// With its markup and escapes.
    Text(String),
    Pulsate(bool),
}

/// The lines that mean something.
pub fn read(mut input: impl BufRead) -> impl Iterator<Item = Line> {
    std::iter::from_fn(move || next_line(&mut input))
        .filter_map(|line| parse(&encoding_rs::UTF_8.decode_with_bom_removal(&line).0))
}

/// Of a long line only the start is kept.
fn next_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    loop {
        let bytes = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok([]) | Err(_) => return (!line.is_empty()).then_some(line),
            Ok(bytes) => bytes,
        };
        // Tools that draw a bar of their own end each update with a bare return.
        let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
        let taken = end.unwrap_or(bytes.len());
        line.extend(&bytes[..taken.min(limits::TEXT - line.len())]);
        input.consume(taken + usize::from(end.is_some()));
        if end.is_some() {
            return Some(line);
        }
    }
}

/// As in zenity, only a line's first character says what it is: wget indents its `100K`.
fn parse(line: &str) -> Option<Line> {
    if let Some(text) = line.strip_prefix('#') {
        return Some(Line::Text(text.trim().into()));
    }
    if let Some((key, value)) = line.split_once(':')
        && key.trim_end().eq_ignore_ascii_case("pulsate")
    {
        return Some(Line::Pulsate(!value.trim().eq_ignore_ascii_case("false")));
    }
    let digits = line.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',').next()?;
    let number = digits.replace(',', ".").split('.').take(2).collect::<Vec<_>>().join(".");
    let percent: f64 = number.parse().ok().filter(|_| !number.starts_with('.'))?;
    Some(Line::Percent(percent.min(100.0)))
}

/// `text` without the escapes and, if it `has_markup`, the markup that zenity would act on.
pub fn plain(text: &str, has_markup: bool) -> String {
    let unescape = |piece: &str| piece.replace("\\n", "\n").replace("\\t", " ");
    let text = text.split("\\\\").map(unescape).collect::<Vec<_>>().join("\\");
    if has_markup { without_markup(&text).unwrap_or(text) } else { text }
}

/// `None` if it is not well-formed, as `Copying <unknown>` is not.
fn without_markup(text: &str) -> Option<String> {
    let xml = format!("<markup>{}</markup>", text.replace("& ", "&amp; ").replace("< ", "&lt; "));
    let document = roxmltree::Document::parse(&xml).ok()?;
    let texts = document.descendants().filter(|node| node.is_text());
    Some(texts.filter_map(|node| node.text()).collect())
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::{Line::*, *};

    #[test]
    fn lines_mean_what_a_person_would_expect() {
        let input = b"\xef\xbb\xbf42\r\n42%\n\n42.5 \n42,5 %\r7 files\n250\n  100K\nnothing\n-3\n.5\n#  Caf\xe9 \r\n\
                      Pulsate: TRUE\npulsate:false\n99";
        let numbers = [42.0, 42.0, 42.5, 42.5, 7.0, 100.0].map(Percent);
        let rest = [Text("Caf\u{fffd}".into()), Pulsate(true), Pulsate(false), Percent(99.0)];
        assert_eq!(
            Vec::from_iter(read(&input[..])),
            Vec::from_iter(numbers.into_iter().chain(rest))
        );
    }

    #[test]
    fn markup_and_escapes_become_plain_text() {
        let cases = [
            (r"<b>a</b> < b &amp; c & d\ne", "a < b & c & d\ne"),
            ("<a href='https://example.org'>It&apos;s</a> &#169; &#x41;&quot;", "It's © A\""),
            ("Copying <unknown>", "Copying <unknown>"),
            (r"C:\\new\\temp", r"C:\new\temp"),
        ];
        for (text, shown) in cases {
            assert_eq!(plain(text, true), shown);
        }
        assert_eq!(plain("<b>&amp;</b>", false), "<b>&amp;</b>");
    }

    #[test]
    fn of_a_line_without_end_only_the_start_is_kept() {
        let endless = b"#".chain(io::repeat(b'x').take(50_000_000)).chain(&b"\n5"[..]);
        assert_eq!(
            Vec::from_iter(read(io::BufReader::new(endless))),
            [Text("x".repeat(limits::TEXT - 1)), Percent(5.0)]
        );
    }
}
