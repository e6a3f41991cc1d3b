use crate::{gzipped, npy, read, values};

#[test]
fn every_type_and_byte_order_gives_the_same_numbers() {
    macro_rules! check {
        ($($code:literal: $type:ty = $numbers:expr),*) => {$(
            let numbers: [f64; 2] = $numbers;
            for (order, bytes) in [('<', <$type>::to_le_bytes as fn(_) -> _), ('>', <$type>::to_be_bytes)] {
                let data = numbers.map(|number| bytes(number as $type)).concat();
                let file = npy(&format!("'{order}{}'", $code), "False", "(2,)", &data);
                assert_eq!(values(&read(gzipped(&file)).unwrap()), numbers, "{order}{}", $code);
            }
        )*};
    }
    check!(
        "b1": u8 = [1.0, 0.0], "u1": u8 = [255.0, 1.0], "i1": i8 = [-128.0, 1.0], "u2": u16 = [65535.0, 1.0],
        "i2": i16 = [-300.0, 1.0], "u4": u32 = [4e9 + 1.0, 1.0], "i4": i32 = [-1e9 - 1.0, 1.0],
        "u8": u64 = [1e19, 1.0], "i8": i64 = [-1e15 - 1.0, 1.0], "f4": f32 = [-0.375, 1.0], "f8": f64 = [0.1, 1e100]
    );
    assert_eq!(
        values(&read(npy("'<f2'", "False", "(2,)", &[0x00, 0xbe, 0x00, 0x64])).unwrap()),
        [-1.5, 1024.0]
    );
    assert_eq!(
        values(&read([0, 0, 0x0b, 2, 0, 0, 0, 1, 0, 0, 0, 2, 0xff, 0xfe, 1, 0]).unwrap()),
        [-2.0, 256.0]
    );
}

#[test]
fn further_axes_are_flattened_alike_in_both_orders() {
    let by_column: Vec<u8> =
        (0..24).map(|index| index % 2 * 12 + index / 2 % 3 * 4 + index / 6).collect();
    let source = read(npy("'|u1'", "True", "(2, 3, 4)", &by_column)).unwrap();
    assert_eq!((source.columns.len(), values(&source)), (12, (0..24).map(f64::from).collect()));
    assert!(source.pictures.is_none());
}

#[test]
fn planes_of_colour_become_pixels() {
    let planes = [[255; 72], [0; 72], [51; 72]].concat();
    let pictures = read(npy("'|u1'", "False", "(1, 3, 8, 9)", &planes)).unwrap().pictures.unwrap();
    assert_eq!((pictures.size(), &pictures.get(0)[..6]), ([9, 8], &[255, 0, 51, 255, 0, 51][..]));
}

#[test]
fn unusable_arrays_are_refused_with_a_remedy() {
    let files = [
        npy("'<f8'", "False", "(40000000, 900000)", &[0; 16]),
        npy("'<f8'", "False", "(2, 99999999999, 99999999999)", &[]),
        npy("'|u1'", "False", "(2,)", &[0; 3]),
        npy("'<f8'", "False", "(0, 3)", &[]),
        npy("'<f8'", "False", "()", &[0; 8]),
        npy("'<c16'", "False", "(1,)", &[0; 16]),
        npy("'|O'", "False", "(1,)", &[0; 8]),
        npy("[('a', '<f8')]", "False", "(1,)", &[0; 8]),
        npy("'<f8'", "Maybe", "(1,)", &[0; 8]),
        npy("'<f8'", "False", "(1, 2)", &[1.0, f64::NEG_INFINITY].map(f64::to_le_bytes).concat()),
        vec![0, 0, 8, 2, 0, 0],
        vec![0, 0, 10, 1, 0, 0, 0, 0],
    ];
    insta::assert_snapshot!(files.map(|file| read(file).unwrap_err()).join("\n"));
}
