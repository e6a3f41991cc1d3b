//! The built-in font, and one of the system's for Chinese, Japanese and Korean.

use std::sync::{Mutex, OnceLock, PoisonError};

use ab_glyph::{Font, FontRef};
use fontdb::{Database, FaceInfo, Style};
use plotters::style::{FontStyle, register_font};

use crate::can_write;

/// Those that have been needed, each with the name that plotters knows it by.
static FOUND: Mutex<Vec<(&str, FontRef<'static>)>> = Mutex::new(Vec::new());

/// Whether a letter is of a script whose letters are squares that never join.
pub(crate) fn is_wide(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}')
}

/// The family of a system's font that has all letters of a text with wide ones.
pub(crate) fn of_system(text: &str) -> Option<&'static str> {
    static ALL: OnceLock<Database> = OnceLock::new();
    if !text.contains(is_wide) || !text.chars().all(|own| is_wide(own) || can_write(own)) {
        return None;
    }
    let has_all = |font: &FontRef<'_>| text.chars().all(|own| font.glyph_id(own).0 != 0);
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(own) = found.iter().find(|own| has_all(&own.1)) {
        return Some(own.0);
    }
    let all = ALL.get_or_init(|| {
        let mut all = Database::new();
        all.load_system_fonts();
        all
    });
    // plotters reads only the first face of a file.
    let mut faces =
        Vec::from_iter(all.faces().filter(|own| own.index == 0 && own.style == Style::Normal));
    faces.sort_by_key(|own| {
        (own.weight.0.abs_diff(400), own.post_script_name.contains("Serif"), &own.post_script_name)
    });
    let bytes = |face: &FaceInfo| {
        let fits = |bytes: &[u8]| FontRef::try_from_slice(bytes).is_ok_and(|own| has_all(&own));
        all.with_face_data(face.id, |bytes, _| fits(bytes).then(|| bytes.to_vec()))?
    };
    let (bytes, family) =
        (&*faces.into_iter().find_map(bytes)?.leak(), &*format!("system {}", found.len()).leak());
    register_font(family, FontStyle::Normal, bytes).ok()?;
    found.push((family, FontRef::try_from_slice(bytes).ok()?));
    Some(family)
}

/// Whether a PNG can show a text, in the built-in font or in one of the system's.
pub fn can_draw(text: &str) -> bool {
    text.chars().all(can_write) || of_system(text).is_some()
}
