use std::path::Path;

use gasmap_data::{Companions, ReadOptions, Source};
use image::{ImageEncoder, Rgb, RgbImage, Rgba, RgbaImage};

use crate::{read, values};

/// Black on the left and white on the right.
fn halves(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, _| Rgb([if 2 * x < width { 0 } else { 255 }; 3]))
}

fn save(folder: &Path, name: &str, picture: impl Into<image::DynamicImage>) {
    std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    picture.into().save_with_format(folder.join(name), image::ImageFormat::Png).unwrap();
}

#[test]
fn a_folder_gives_upright_pictures_of_one_size_with_labels() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    save(root, "a/large [1].png", halves(96, 40));
    save(root, "a/misnamed.JPG", halves(2, 3));
    save(
        root,
        "b/clear.png",
        RgbaImage::from_fn(48, 48, |x, _| Rgba([0, 0, 0, if x < 24 { 255 } else { 0 }])),
    );
    std::fs::write(root.join("b/cut.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    // Orientation 6 tells a viewer to turn the stored picture clockwise.
    let (mut jpeg, turned) = (Vec::new(), image::imageops::rotate270(&halves(48, 96)));
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 100);
    encoder
        .set_exif_metadata(
            b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0".to_vec(),
        )
        .unwrap();
    encoder.encode_image(&turned).unwrap();
    std::fs::write(root.join("b/turned.jpeg"), jpeg).unwrap();
    std::fs::write(root.join("notes.txt"), "").unwrap();
    std::fs::write(root.join("b/._turned.jpeg"), "").unwrap();

    let source = Source::read(root, &ReadOptions::default()).unwrap();
    assert_eq!(
        (source.id(0).as_ref(), source.readable_rows()),
        ("a/large [1].png", vec![0, 1, 2, 4])
    );
    assert_eq!(source.label.as_ref().unwrap().cells, ["a", "a", "b", "b", "b"]);
    for (index, value) in
        values(&source).into_iter().enumerate().filter(|(index, _)| index / 1728 != 3)
    {
        assert!((value - f64::from(index / 3 % 24 >= 12)).abs() < 0.02, "value {index} is {value}");
    }
    let notes: Vec<&str> = source.notes.iter().map(|note| note.text.as_str()).collect();
    assert!(
        notes.len() == 2 && notes[0].contains("notes.txt") && notes[1].contains("b/cut.png"),
        "{notes:?}"
    );
}

#[test]
fn pictures_are_paired_with_rows_by_id() {
    let folder = tempfile::tempdir().unwrap();
    for (name, grey) in
        [("x/cafe\u{301}.png", 10), ("x/two.png", 20), ("y/two.png", 30), ("3.png", 40)]
    {
        save(folder.path(), name, RgbImage::from_pixel(5, 5, Rgb([grey; 3])));
    }
    let mut source = read("id,v\n3,1\ncaf\u{e9},2\nall/y/two.png,3\nx/two,4\nnone,5\n").unwrap();
    let files = Companions { images: Some(folder.path().to_owned()), ..Companions::default() };
    let join =
        |source: &mut Source| files.join(source, &ReadOptions::default(), &numeric::Unobserved);
    join(&mut source).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|row| source.pictures.as_ref().unwrap().get(row)[0]),
        [40, 10, 30, 20, 225]
    );
    assert_eq!(source.notes[0].text, "ids with no picture: \"none\"");
    let problem = |table: &str| join(&mut read(table).unwrap()).unwrap_err().problem;
    assert!(problem("id,v\ntwo,1\n").contains("fits both"));
    assert!(problem("id,v\nnone,1\n").contains("no picture has"));
}

#[test]
fn deep_pictures_keep_their_levels_and_are_stretched_to_be_seen() {
    let folder = tempfile::tempdir().unwrap();
    for (name, level) in [("a.png", 1030u16), ("b.tif", 1130), ("c.tiff", 1080)] {
        let picture = image::ImageBuffer::from_pixel(9, 9, image::Luma([level]));
        picture.save(folder.path().join(name)).unwrap();
    }
    let source = Source::read(folder.path(), &ReadOptions::default()).unwrap();
    assert_eq!(
        [0, 1, 2].map(|row| (source.values.get(row, 7) * 65535.0).round()),
        [1030.0, 1130.0, 1080.0]
    );
    let shown = [0, 1, 2].map(|row| source.pictures.as_ref().unwrap().get(row)[0]);
    assert!(matches!(shown, [0, 255, 127..=128]), "{shown:?}");
}

/// One picture in each format.
fn encoded() -> Vec<(&'static str, Vec<u8>)> {
    let noisy =
        RgbImage::from_fn(
            48,
            48,
            |x, y| Rgb([if x < 24 { 0 } else { 255 } ^ (x * y % 4) as u8; 3]),
        );
    let encode = |extension| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        noisy.write_to(&mut bytes, image::ImageFormat::from_extension(extension).unwrap()).unwrap();
        (extension, bytes.into_inner())
    };
    ["bmp", "gif", "jpg", "png", "tif", "webp"].map(encode).to_vec()
}

#[test]
fn every_format_is_read_whole_or_listed_as_unreadable() {
    let folder = tempfile::tempdir().unwrap();
    for (extension, bytes) in encoded() {
        std::fs::write(folder.path().join(format!("a.{extension}")), &bytes).unwrap();
        std::fs::write(folder.path().join(format!("b-{extension}")), &bytes).unwrap();
        std::fs::write(
            folder.path().join(format!("cut.{extension}")),
            &bytes[..bytes.len() * 9 / 10],
        )
        .unwrap();
    }
    let source = Source::read(folder.path(), &ReadOptions::default()).unwrap();
    assert_eq!((source.rows(), source.readable_rows()), (18, Vec::from_iter(0..12)));
    assert!(
        (0..12).all(|row| source.values.get(row, 0) < 0.05 && source.values.get(row, 71) > 0.95)
    );
    let mask = gasmap_data::read_mask(&folder.path().join("b-png")).unwrap();
    assert_eq!(mask.values().iter().filter(|&&inside| inside).count(), 24 * 48);
}

#[test]
fn damaged_pictures_never_panic() {
    let (folder, originals) =
        (tempfile::tempdir().unwrap(), Vec::from_iter(encoded().into_iter().map(|file| file.1)));
    for (number, bytes) in conformance::damaged_copies(&originals, 300).enumerate() {
        std::fs::write(folder.path().join(format!("{number}.png")), bytes).unwrap();
    }
    let source = Source::read(folder.path(), &ReadOptions::default()).unwrap();
    assert!((source.rows() / 10..source.rows() * 9 / 10).contains(&source.readable_rows().len()));
}
