//! The embedded digits, IDX folders and the generators.

use gasmap_data::{Generator, Labels, Samples, mnist};
use numeric::Matrix;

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
    assert!(mnist::full_set(&folder).unwrap_err().remedy.contains("cargo xtask fetch mnist"));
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
            .contains("more than 50000000 rows")
    );
}

#[test]
fn class_marks_are_upright_bars_above_the_image() {
    let mut images = Samples::new(Matrix::from_fn(2, 2, |_, _| 0.5));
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
