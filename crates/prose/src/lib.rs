//! What a text itself says, without markup, links, quotes and boilerplate, and in which language.
//!
//! ```
//! use gasmap_prose::Cleaning;
//!
//! let texts = ["<p>My card is <b>lost</b>.</p> https://example.org/t/7", "asdf", "Where is it?"];
//! let cleaning = Cleaning::learn(&texts);
//! assert_eq!(cleaning.clean(texts[0]).text, "My card is lost.");
//! assert!(cleaning.clean(texts[1]).is_junk);
//! ```

mod boilerplate;
mod cleaning;
mod junk;
mod languages;
mod markup;
mod replies;
mod words;

pub use cleaning::{Cleaned, Cleaning};
pub use languages::Languages;
pub use words::count_words;

/// About `count` of the items, evenly spread. Its steps are uneven, so no period of the rows hides some.
fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = &T> {
    let (all, count) = (items.len(), count.min(items.len()));
    (0..count).map(move |place| {
        let (start, end) = (place * all / count, (place + 1) * all / count);
        &items[start + crc32fast::hash(&(place as u64).to_le_bytes()) as usize % (end - start)]
    })
}
