//! The frame decoder against good, newer and broken peers.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use protocol::{
    Begin, Event, Gate, Hold, Message, Reply, Request, TransitionId, limits,
    wire::{self, Error},
};

fn frame(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32).to_le_bytes(), body].concat()
}

fn encoded(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    wire::encode(value, &mut bytes);
    bytes
}

fn status(length: usize) -> Request {
    Request::Message { transition: None, message: Message::Status("x".repeat(length)) }
}

#[test]
fn unknown_variants_are_skipped_at_any_depth() {
    let bytes = [frame(b"\x63new"), frame(b"\x01\x00\x63new"), encoded(&Request::Join)].concat();
    assert_eq!(wire::read::<Request>(&mut &bytes[..]).unwrap(), Request::Join);
}

#[test]
fn a_frame_at_the_limit_is_read_and_one_byte_more_is_refused_from_its_length_alone() {
    let largest = status(limits::FRAME - 6);
    assert_eq!(encoded(&largest).len(), 4 + limits::FRAME);
    assert_eq!(wire::read::<Request>(&mut &encoded(&largest)[..]).unwrap(), largest);

    let over = encoded(&status(limits::FRAME - 5));
    assert!(matches!(wire::read::<Request>(&mut &over[..4]), Err(Error::TooLarge(65_537))));
}

#[test]
fn the_longest_list_of_owners_fits_a_frame() {
    let owners = vec!["x".repeat(limits::NAME); limits::OWNERS];
    let reply = Reply::Event(TransitionId(u64::MAX), Event::Stuck { gate: Gate::Hide, owners });
    assert_eq!(wire::read::<Reply>(&mut &encoded(&reply)[..]).unwrap(), reply);
}

#[test]
fn empty_overlong_and_lying_bodies_are_malformed() {
    let huge_string = b"\x01\x00\x02\xfd\xff\xff\xff\xff\xff\xff\xff\x7f";
    for body in [&b""[..], b"\x02\x00", huge_string, b"\x01\x00\x02\x01\xff"] {
        let read = wire::read::<Request>(&mut &frame(body)[..]);
        assert!(matches!(read, Err(Error::Malformed(_))), "{body:?} gave {read:?}");
    }
}

#[test]
fn a_greeting_tells_junk_from_another_version() {
    assert!(wire::read_greeting(&mut &wire::greeting()[..]).is_ok());
    assert!(matches!(wire::read_greeting(&mut &b"G"[..]), Err(Error::NotSplash)));
    assert!(matches!(wire::read_greeting(&mut &b"SPLASH\x02\x00"[..]), Err(Error::Version(2))));
}

fn request() -> impl Strategy<Value = Request> {
    let hold =
        || (0..3usize, ".{0,20}").prop_map(|(gate, owner)| Hold::new(Gate::ALL[gate], &owner));
    let message = prop_oneof![
        (vec(hold(), 0..4), any::<bool>(), any::<Option<String>>()).prop_map(
            |(holds, launcher, name)| Message::Begin(Begin {
                holds,
                launcher,
                name,
                ..Begin::default()
            })
        ),
        (-2.0..2.0f32).prop_map(Message::Progress),
        any::<String>().prop_map(Message::Status),
        hold().prop_map(Message::Hold),
        hold().prop_map(Message::Release),
        Just(Message::Complete),
    ];
    (any::<Option<u64>>(), message)
        .prop_map(|(id, message)| Request::Message { transition: id.map(TransitionId), message })
}

/// Every request up to the first error, and that error.
fn read_all(mut bytes: &[u8]) -> (Vec<Request>, Error) {
    let mut requests = Vec::new();
    loop {
        match wire::read(&mut bytes) {
            Ok(request) => requests.push(request),
            Err(error) => return (requests, error),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_stream_cut_anywhere_gives_its_whole_frames(sent in vec(request(), 0..6), cut in 0.0..1.2) {
        let bytes: Vec<u8> = sent.iter().flat_map(encoded).collect();
        let kept = ((bytes.len() as f64 * cut) as usize).min(bytes.len());
        let ends = sent.iter().scan(0, |end, request| {
            *end += encoded(request).len();
            Some(*end)
        });
        let whole = ends.filter(|end| *end <= kept).count();
        let (read, error) = read_all(&bytes[..kept]);
        prop_assert_eq!(read, &sent[..whole]);
        prop_assert!(matches!(error, Error::Closed));
    }

    #[test]
    fn a_damaged_body_is_refused_or_leaves_the_next_frame_intact(
        request in request(),
        damage in vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = encoded(&request);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes[4..]) = byte;
        }
        bytes.extend(encoded(&Request::Ping(9)));
        match read_all(&bytes) {
            (read, Error::Malformed(_)) => prop_assert!(read.is_empty()),
            (read, _) => prop_assert_eq!(read.last(), Some(&Request::Ping(9))),
        }
    }

    #[test]
    fn cutting_text_keeps_the_most_whole_characters(text in any::<String>(), limit in 0..40usize) {
        let kept = limits::cut(&text, limit);
        prop_assert!(text.starts_with(kept) && kept.len() <= limit);
        let next = text[kept.len()..].chars().next();
        prop_assert!(next.is_none_or(|next| kept.len() + next.len_utf8() > limit));
    }
}

#[test]
fn an_unknown_abort_refusal_or_phase_still_ends_the_wait_for_it() {
    use protocol::{Abort, Event, Phase, Rejection, Reply, TransitionId};

    let id = TransitionId(7);
    let cases: [(&[u8], _); 4] = [
        (b"\x03\x07\x03\x63", Reply::Event(id, Event::Aborted(Abort::Cancelled))),
        (b"\x00\x07\x04\x63", Reply::Welcome(id, Phase::Aborted(Abort::Cancelled))),
        (b"\x01\x07\x63", Reply::Attached(id, Phase::Appearing)),
        (b"\x02\x63", Reply::Refused(Rejection::Busy)),
    ];
    for (body, reply) in cases {
        assert_eq!(wire::read::<Reply>(&mut &frame(body)[..]).unwrap(), reply);
    }
}
