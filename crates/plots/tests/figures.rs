//! What a figure's files must hold.

use gasmap_plots::{Bitmap, Figure, Link, Network, Panel};

fn crowded_figure(title: &str) -> Figure {
    let mut network = Network::default();
    network.positions =
        (0..40).map(|unit| [f64::from(unit / 39), f64::from(unit % 3) / 100.0]).collect();
    network.links = vec![Link::new(0, 39)];
    network.tiles = vec![Bitmap::grey(&[0.0, 1.0, 0.5, 0.2], 2, [0.0, 1.0]); 40];
    Figure::new(title, vec![(title.to_owned(), Panel::Network(network))])
}

#[test]
fn bitmaps_do_not_cover_one_another() {
    let svg = crowded_figure("crowd").svg().unwrap();
    let boxes: Vec<Vec<i32>> = svg
        .lines()
        .filter(|line| line.starts_with("<image") && line.contains("data:image/png;base64,"))
        .map(|line| {
            line.split('"').skip(1).step_by(2).take(4).map(|value| value.parse().unwrap()).collect()
        })
        .collect();
    assert_eq!(boxes.len(), 40);
    for (index, a) in boxes.iter().enumerate() {
        assert!(a[2] > 56, "the bitmap is legible");
        assert!(
            boxes[..index]
                .iter()
                .all(|b| (a[0] - b[0]).abs() >= a[2] || (a[1] - b[1]).abs() >= a[3])
        );
    }
}

#[test]
fn text_stays_text() {
    let svg = crowded_figure("</text><script>\"a\" & b\u{1}").svg().unwrap();
    assert!(svg.contains("&lt;/text&gt;&lt;script&gt;&quot;a&quot; &amp; b"));
    assert!(!svg.contains("<script") && !svg.contains('\u{1}'));
}

#[test]
fn both_formats_have_the_same_size() {
    let mut figure = crowded_figure("size");
    let png = figure.png().unwrap();
    let info = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    assert_eq!(info.info().size(), (700, 784));
    assert!(
        figure
            .svg()
            .unwrap()
            .starts_with(r#"<svg width="700" height="784" viewBox="0 0 1400 1568""#)
    );
    figure.panel_size = [100_000, 300];
    assert!(figure.png().unwrap_err().to_string().contains("under 6000"));
}
