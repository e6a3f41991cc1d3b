//! Tables, IDX folders and the embedded digits.

use gasmap_data::{Dataset, Generator, Labels, Scale, TableOptions, mnist, read_table};
use numeric::Matrix;

fn read(bytes: &[u8], change: impl FnOnce(&mut TableOptions)) -> Result<Dataset, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    std::fs::write(&path, bytes).unwrap();
    let mut options = TableOptions::default();
    change(&mut options);
    read_table(&path, &options)
        .map_err(|error| error.to_string().replace(path.to_str().unwrap(), "t.csv"))
}

#[test]
fn saved_forms_of_one_table_read_alike() {
    let clean = read(b"x,y,label\n1,-2.5,b\n3,4e1,a\n", |_| ()).unwrap();
    assert_eq!(clean.values.values(), [1.0, -2.5, 3.0, 40.0]);
    assert_eq!(clean.labels.as_ref().unwrap().classes, [1, 0]);
    let utf16: Vec<u8> =
        "\u{feff}x,y,label\n1,-2.5,b\n3,40,a".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; 5] = [
        b"x,y,label,\n1,-2.5,b,\n3,40,a,\n",
        b"\xef\xbb\xbfx, y ,Label\r\n\r\n1,\"-2.5\",b\r\n,,\r\n3,40,a\r\n",
        b",x,y,class\n0,1,-2.5,b\n1,3,40,a\n",
        b"ID,0,1,target\n7,1,-2.5,b\n9,3,40,a\n",
        &utf16,
    ];
    for form in forms {
        assert_eq!(read(form, |_| ()).unwrap(), clean);
    }
    let bare = read(b"b;1;-2.5\na;3;40\n", |o| {
        (o.delimiter, o.header, o.label_column) = (b';', false, Some("1".into()))
    });
    assert_eq!(bare.unwrap(), clean);
}

#[test]
fn doubtful_tables_are_refused_with_a_remedy() {
    let tables: [&[u8]; 14] = [
        b"x,label\n1,\n",
        b"x,\n1,2\n",
        b"",
        b"x,y\n",
        b"x;y\n1;2\n",
        b"1.5,2\n3,4\n",
        b"My title\nx,y\n1,2\n",
        b"x,y\r\n1,2\r\n\r\n3,oops\r\n",
        b"x,y\n1,\n",
        b"x,y\n1,NaN\n",
        b"id,label\n1,a\n",
        b"x\n1000000001\n1000000002\n",
        b"x\n1e30\n2e30\n",
        b"x,label\n1,caf\xe9\n",
    ];
    let mut messages = tables.map(|table| read(table, |_| ()).unwrap_err()).to_vec();
    messages.push(read(b"x,y\n1,2\n", |o| o.label_column = Some("kind".into())).unwrap_err());
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn scaling_comes_before_narrowing() {
    let table = b"x,c\n1000000001,0.1\n1000000005,0.1\n";
    assert_eq!(
        read(table, |o| o.scale = Scale::Center).unwrap().values.values(),
        [-2.0, 0.0, 2.0, 0.0]
    );
    assert_eq!(
        read(table, |o| o.scale = Scale::Standard).unwrap().values.values(),
        [-1.0, 0.0, 1.0, 0.0]
    );
}

#[test]
fn the_embedded_digits_are_mnists_own() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("mnist");
    for (name, sha256) in &mnist::FILES[2..] {
        let path = mnist::find(&folder, name).unwrap();
        mnist::verify(&path, &std::fs::read(&path).unwrap(), sha256).unwrap();
    }
    let digits = mnist::test_set();
    assert!(digits == mnist::read_folder(&folder).unwrap());
    assert_eq!(digits.labels.unwrap().classes[..5], [7, 2, 1, 0, 4]);
    assert!(mnist::full_set(&folder).unwrap_err().problem.contains("cargo xtask fetch mnist"));
}

#[test]
fn idx_files_must_hold_what_they_promise() {
    let folder = tempfile::tempdir().unwrap();
    let read = |images: &[u8]| {
        std::fs::write(folder.path().join("train-images-idx3-ubyte"), images).unwrap();
        std::fs::write(folder.path().join("train-labels-idx1-ubyte"), [0, 0, 8, 1, 0, 0, 0, 1, 4])
            .unwrap();
        mnist::read_folder(folder.path()).map_err(|error| error.problem)
    };
    let whole = [0, 0, 8, 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 255, 51];
    let images = read(&whole).unwrap();
    assert_eq!((images.values.values(), images.image_size), (&[1.0, 0.2][..], Some([2, 1])));
    assert!((0..whole.len()).all(|length| read(&whole[..length]).is_err()));
    assert!(
        read(&[[0, 0, 8, 3], [255; 4], [255; 4], [255; 4]].concat())
            .unwrap_err()
            .contains("0 values follow")
    );
}

#[test]
fn class_marks_are_upright_bars_above_the_image() {
    let mut images = Dataset::new(Matrix::from_fn(2, 2, |_, _| 0.5));
    assert_eq!(images.with_class_marks(2), None);
    (images.labels, images.image_size) = (Some(Labels::from_texts([10, 9])), Some([2, 1]));
    let marked = images.with_class_marks(2).unwrap();
    assert_eq!(marked.image_size, Some([2, 3]));
    assert_eq!(marked.values.values(), [0., 1., 0., 1., 0.5, 0.5, 1., 0., 1., 0., 0.5, 0.5]);
}

#[test]
fn generators_are_pinned() {
    let describe = |&(name, generator): &(&str, Generator)| {
        let data = generator.generate(100, 1);
        format!("{name}: {:?} {}", data.values.row(0), &data.checksum()[..12])
    };
    insta::assert_snapshot!(Generator::ALL.iter().map(describe).collect::<Vec<_>>().join("\n"));
}
