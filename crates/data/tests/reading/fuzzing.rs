//! Damaged files give an error or usable rows, and never a panic.

use pipeline::Scale;

use crate::{dataset, gzipped, npy, prepare};

#[test]
fn damaged_files_never_panic() {
    let seeds = [
        b"Title\n\nid,x,y,label\na,1.5,\"2,000.5\",\"u\nv\"\nb,-3e2,NA,w\nTotal,-298.5,,\n"
            .to_vec(),
        b"sep=;\n;0;1\r\n0;1,5;2\r\n1;3;4,25\r\n".to_vec(),
        b"# x y\n1 2\n3 4\n".to_vec(),
        "\u{feff}x\ty\n1\t2\n".encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzipped(b"x,y\n1,2\n3,4\n"),
        npy("'<U1'", "False", "(2,)", &[65, 0, 0, 0, 66, 0, 0, 0]),
        npy("'>f4'", "True", "(2, 1, 2)", &[63; 16]),
        npy("'|u1'", "False", "(1, 3, 8, 8)", &[9; 192]),
        [&[0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 8, 0, 0, 0, 8][..], &[7; 128]].concat(),
        [&[0, 0, 14, 1, 0, 0, 0, 2][..], &[64; 16]].concat(),
    ];
    let mut outcomes = [0; 2];
    for bytes in conformance::damaged_copies(&seeds, 6000) {
        let outcome = std::panic::catch_unwind(|| {
            let data = dataset(&bytes, Default::default());
            data.and_then(|data| prepare(&data, Scale::Standard, bytes.len() % 2 == 0))
                .map_err(|error| error.to_string())
        });
        let outcome = outcome.unwrap_or_else(|_| panic!("{}", bytes.escape_ascii()));
        outcomes[usize::from(outcome.is_ok())] += 1;
        match outcome {
            Ok(rows) => {
                assert!(numeric::check_rows(rows.data(), 1).is_ok(), "{}", bytes.escape_ascii())
            }
            Err(message) => {
                assert!(message.starts_with('t') && message.contains("; "), "{message}")
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 500), "{outcomes:?}");
}
