//! Words as the shape of a map.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use numeric::Matrix;

/// In pixels, which is finer than the cells of a large map.
const HEIGHT: f32 = 300.0;

/// The pixels that a text covers in bold letters, line by line from the top. Each of its lines is
/// centred. The error is a letter that the font lacks.
pub fn letters(text: &str) -> Result<Matrix<bool>, char> {
    let font = FontRef::try_from_slice(dejavu::sans::bold()).expect("the font is built in");
    let (font, mut covered) = (font.as_scaled(HEIGHT), Vec::new());
    for (line, letters) in text.lines().map(str::trim).enumerate() {
        let width: f32 = letters.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum();
        let mut pen = point(-width / 2.0, line as f32 * 0.8 * HEIGHT);
        for letter in letters.chars() {
            let mut glyph = font.scaled_glyph(letter);
            if glyph.id.0 == 0 || !can_write(letter) {
                return Err(letter);
            }
            glyph.position = pen;
            pen.x += font.h_advance(glyph.id);
            let Some(outline) = font.outline_glyph(glyph) else { continue };
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                covered.extend(
                    (cover > 0.5)
                        .then_some([corner.x as i32 + x as i32, corner.y as i32 + y as i32]),
                );
            });
        }
    }
    let along = |axis: usize| covered.iter().map(move |pixel| pixel[axis]);
    let [left, top] = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let [width, height] = [(0, left), (1, top)]
        .map(|(axis, low)| along(axis).max().map_or(0, |high| (high - low + 1) as usize));
    let mut inside = Matrix::zeros(height, width);
    covered
        .iter()
        .for_each(|[x, y]| inside.row_mut((y - top) as usize)[(x - left) as usize] = true);
    Ok(inside)
}

/// Whether the built-in font has a letter's script, and can set it without joining or turning letters.
pub fn can_write(letter: char) -> bool {
    matches!(letter, ..'\u{590}' | '\u{10a0}'..'\u{1100}' | '\u{1d00}'..'\u{2e80}')
}
