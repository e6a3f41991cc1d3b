//! Large pictures from the rows' own files.

use image::{Rgb, RgbImage};

use crate::{Desk, numbers};

const SIDE: u32 = 150;

/// Its checks are too fine for a thumbnail to hold.
fn photo(number: u32) -> RgbImage {
    let pixel =
        |x: u32, y: u32| Rgb([(10 * number) as u8, (x + y) as u8 / 2, ((x + y) % 2 * 40) as u8]);
    RgbImage::from_fn(SIDE, SIDE, pixel)
}

fn with_photos() -> Desk {
    let desk = Desk::new();
    desk.write("photos/99.png", "no picture");
    (0..23).for_each(|number| {
        photo(number).save(desk.path(&format!("photos/{number:02}.png"))).unwrap()
    });
    desk
}

fn poster(desk: &Desk, name: &str) -> RgbImage {
    image::load_from_memory(&desk.read(name)).unwrap().into_rgb8()
}

#[test]
fn a_poster_is_the_originals_pasted_at_their_cells() {
    let desk = with_photos();
    let line = "map photos --kind plain -o out --missing drop --aspect 3:2 --tile 150 --margin 7 --background #102030 --poster";
    desk.ok(&format!("{line} png"));
    let mut rows = desk.table("out/rows.csv");
    rows.retain(|row| !row["x"].is_empty());
    let (pitch, mut plain) =
        (SIDE + 7, RgbImage::from_pixel(6 * 157 + 7, 4 * 157 + 7, Rgb([16, 32, 48])));
    for (number, (x, y)) in numbers(&rows, "x").into_iter().zip(numbers(&rows, "y")).enumerate() {
        let [left, top] = [x as u32, 3 - y as u32].map(|cell| i64::from(7 + cell * pitch));
        image::imageops::replace(&mut plain, &photo(number as u32), left, top);
    }
    assert!(poster(&desk, "out/poster.png") == plain);

    desk.ok(&format!("{line} jpeg"));
    let lossy = poster(&desk, "out/poster.jpg");
    let gaps = lossy.iter().zip(plain.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b)));
    assert!(
        lossy.dimensions() == plain.dimensions() && gaps.sum::<f64>() / (plain.len() as f64) < 8.0
    );
    assert!(!desk.names("out").contains("poster.png"));
}

#[test]
fn a_poster_stays_within_its_limit_on_any_layout() {
    let desk = with_photos();
    let printed = desk
        .ok("map photos --kind plain -o out --missing drop --grid 100x1 --poster png --tile 500");
    let (width, height) = poster(&desk, "out/poster.png").dimensions();
    assert!((19_800..=20_000).contains(&width) && (200..500).contains(&height), "{width} {height}");
    assert!(printed.contains(&format!("the poster's tiles are {height} pixels")), "{printed}");
    for layout in ["free", "hex", "line", "gaussian"] {
        desk.ok(&format!(
            "map photos --kind plain -o out --missing drop --layout {layout} --poster png --tile 9 --margin 2"
        ));
        assert!(poster(&desk, "out/poster.png").pixels().any(|pixel| pixel.0 != [255; 3]));
    }
}

#[test]
fn a_word_gives_the_map_its_shape() {
    let desk = Desk::new();
    desk.ok("map t.csv -o out --word L --tables-only");
    let rows = desk.table("out/rows.csv");
    let cells = Vec::from_iter(
        rows.iter().map(|row| ["x", "y"].map(|axis| row[axis].parse::<i32>().unwrap())),
    );
    let [right, bottom] =
        [0, 1].map(|axis| cells.iter().map(|cell| cell[axis].abs()).max().unwrap());
    let has = |is_right: bool, is_low: bool| {
        cells.iter().any(|&[x, y]| (2 * x > right) == is_right && (-2 * y > bottom) == is_low)
    };
    assert_eq!(
        [has(false, false), has(false, true), has(true, true), has(true, false)],
        [true, true, true, false]
    );
}

#[test]
fn what_cannot_be_drawn_is_refused_before_the_fit() {
    let desk = with_photos();
    let lines = [
        "t.csv --poster png",
        "photos --poster png --tile 0",
        "t.csv --word 地图",
        "t.csv --word=",
    ];
    insta::assert_snapshot!(lines.map(|line| desk.error(&format!("map {line} -o out"))).concat());
    assert!(!desk.path("out").exists());
}
