//! Chinese and Japanese names, in a font of the system's.

use gasmap_plots::{Figure, Map, Marks, Panel, can_draw};

#[test]
#[ignore = "needs a font for Chinese and Japanese"]
fn wide_letters_are_drawn_as_themselves() {
    let png = |name: &str| {
        assert!(can_draw(name));
        let mut map = Map::new(vec![[0.0, 0.0], [1.0, 1.0]], Marks::Colors(vec![[0, 0, 255]; 2]));
        map.names.push((name.to_owned(), [0.5, 0.5]));
        Figure::new("Map".to_owned(), vec![("Names".to_owned(), Panel::Map(map))]).png().unwrap()
    };
    // Missing letters would be the same boxes.
    assert!(png("信用卡") != png("请求书") && png("パスワード") != png("ありがとう"));
    assert!(!can_draw("بطاقة"));
}
