use super::case::{CaseReader, decode};
use super::judge::Rejection;
use super::modular::{inverse, mul};
use super::rng::Rng;
use super::tokens::Tokens;
use super::verdict::Verdict;

#[test]
fn integers_are_read_as_testlib_reads_them() {
    let read = |token: &str| Tokens::new(format!("{token} ").as_bytes()).int("x");
    for (token, value) in [
        ("0", 0),
        ("-5", -5),
        ("9223372036854775807", i64::MAX),
        ("-9223372036854775808", i64::MIN),
    ] {
        assert_eq!(read(token), Ok(value));
    }
    for token in
        ["05", "+5", "-0", "-05", "-", "1.0", "1e3", "9223372036854775808", "\u{feff}1", "\u{661}"]
    {
        assert!(
            matches!(read(token), Err(Rejection(Some((Verdict::PresentationError, _))))),
            "{token}"
        );
    }
    assert_eq!(Tokens::new(b"12").int("x"), Err(Rejection::INCOMPLETE));
}

/// The values are those of the authors' reference code, seeded through SplitMix64.
#[test]
fn the_generator_is_xoshiro256_star_star() {
    let mut rng = Rng::new(0);
    assert_eq!(
        [rng.bits(), rng.bits(), rng.bits()],
        [0x99ec_5f36_cb75_f2b4, 0xbf6e_1f78_4956_452a, 0x1a5f_849d_4933_e6e0]
    );
}

#[test]
fn every_order_is_about_as_likely() {
    let (mut rng, mut counts) = (Rng::new(1), std::collections::BTreeMap::new());
    for _ in 0..6000 {
        let mut items = [1, 2, 3];
        rng.shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert!(
        counts.len() == 6 && counts.values().all(|count| (900..1100).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn inverses_multiply_to_one() {
    const M: u64 = 1_000_000_009;
    assert!([1, 2, 9973, M - 1].into_iter().all(|a| mul::<M>(a, inverse::<M>(a)) == 1));
}

#[test]
fn utf16_is_decoded_with_or_without_its_mark() {
    for bytes in [
        &b"\xff\xfe5\0\n\0"[..],
        b"\xfe\xff\x005\0\n",
        b"5\0\n\0",
        b"\x005\0\n",
        b"\xef\xbb\xbf5\n",
    ] {
        assert_eq!(&*decode(bytes), b"5\n");
    }
}

#[test]
fn a_case_error_counts_every_kind_of_line_break_once() {
    let mut reader = CaseReader::new("1\r\n\r2\n\nx");
    assert_eq!((reader.int("a", 0..=9), reader.int("b", 0..=9)), (Ok(1), Ok(2)));
    assert_eq!(
        reader.int("c", 0..=9).unwrap_err().to_string(),
        "line 5: c is `x`; expected an integer from 0 to 9"
    );
}
