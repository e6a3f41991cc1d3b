//! A seeded fuzzer's inputs, for the parsers.

use numeric::Rng;

/// What parsers treat specially.
const TOKENS: [&[u8]; 28] = [
    b"\0",
    b"\n",
    b"\r",
    b"\"",
    b"'",
    b",",
    b";",
    b"\t",
    b" ",
    b"#",
    b"-",
    b".",
    b"0",
    b"1",
    b"2",
    b"9",
    b"[",
    b"]",
    b"{",
    b"=",
    b"nan",
    b"inf",
    b"1e308",
    b"1e-320",
    b"18446744073709551615",
    "é".as_bytes(),
    b"\xff\xff\xff\x7f",
    b"\x00\x00\xf8\x7f",
];

/// So many copies of the `originals`, each with up to four changes. The environment variable
/// `GASMAP_FUZZ` multiplies the count, for a longer run.
pub fn damaged_copies(originals: &[Vec<u8>], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let factor = std::env::var("GASMAP_FUZZ")
        .map_or(1, |text| text.parse().expect("GASMAP_FUZZ is a count"));
    (0..count * factor).map(|case| {
        let (mut bytes, mut rng) =
            (originals[case % originals.len()].clone(), Rng::new(case as u64));
        for _ in 0..=rng.below(2) * rng.below(4) {
            let start = rng.below(bytes.len() + 1);
            let (token, end) =
                (TOKENS[rng.below(TOKENS.len())], bytes.len().min(start + rng.below(12)));
            let (replaced, new) = match rng.below(8) {
                0 => (start..bytes.len(), Vec::new()),
                1 => (start..end, Vec::new()),
                2 => (start..start, bytes[start..end].to_vec()),
                3 => (start..start, token.to_vec()),
                4 => (start..bytes.len().min(start + 1), vec![rng.bits() as u8]),
                _ => (start..bytes.len().min(start + token.len()), token.to_vec()),
            };
            bytes.splice(replaced, new);
        }
        bytes
    })
}
