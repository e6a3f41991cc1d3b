//! A text without its tags, entities and links.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use linkify::LinkFinder;

/// What stands in these elements is not the writer's text.
const ASIDES: [&str; 10] = [
    "aside",
    "blockquote",
    "button",
    "footer",
    "nav",
    "noscript",
    "quote",
    "script",
    "style",
    "svg",
];
/// These may stand within a sentence. Any other tag ends a line.
const INLINE: [&str; 16] = [
    "a", "b", "code", "color", "em", "font", "i", "mark", "s", "size", "small", "span", "strong",
    "sub", "sup", "u",
];
const UNCLOSED: [&str; 7] = ["<br", "<BR", "<hr", "<img ", "<p>", "<P>", "<!--"];

/// Whether it closes an element, as neither `a < b` nor `List<int>` does.
fn closes(text: &str, [opening, end]: [&str; 2]) -> bool {
    text.split(opening).skip(1).any(|rest| {
        let name = rest.trim_start_matches(|own: char| own.is_ascii_alphanumeric() || own == ':');
        name.len() < rest.len() && name.starts_with(end)
    })
}

fn has_tags(text: &str) -> bool {
    text.contains('<')
        && (closes(text, ["</", ">"]) || UNCLOSED.iter().any(|tag| text.contains(tag)))
}

fn has_entities(text: &str) -> bool {
    closes(text, ["&", ";"]) || closes(text, ["&#", ";"])
}

fn of_html(html: &str, keeps_asides: bool) -> String {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let (mut text, mut asides) = (String::new(), 0usize);
    let is_in = |names: &[&str], name: &[u8]| names.iter().any(|own| own.as_bytes() == name);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, step) = match token {
            Token::StartTag(tag) => (tag.name, isize::from(!tag.self_closing)),
            Token::EndTag(tag) => (tag.name, -1),
            Token::String(part) if asides == 0 => {
                text += &String::from_utf8_lossy(&part);
                continue;
            }
            _ => continue,
        };
        // In BBCode a name may have a value.
        let name = name.split(|&byte| byte == b'=').next().unwrap_or_default();
        if !keeps_asides && is_in(&ASIDES, name) {
            asides = asides.saturating_add_signed(step);
        }
        if !is_in(&INLINE, name) {
            text.push('\n');
        }
    }
    text
}

/// The text of HTML, XML or BBCode, also where that was escaped once more.
pub(crate) fn without_tags(text: &str) -> Cow<'_, str> {
    let mut text = Cow::from(text);
    if closes(&text, ["[/", "]"]) {
        text = text.replace('[', "<").replace(']', ">").into();
    }
    if !has_tags(&text) && has_entities(&text) {
        text = of_html(&text.replace('<', "&lt;"), true).into();
    }
    if has_tags(&text) {
        let own = Some(of_html(&text, false)).filter(|own| own.contains(char::is_alphabetic));
        text = own.unwrap_or_else(|| of_html(&text, true)).into();
    }
    text
}

/// Without the handles that a post starts with, which say whom it answers or repeats.
fn without_handles(mut text: &str) -> &str {
    let is_of_handle = |own: char| own.is_ascii_alphanumeric() || own == '_';
    while let Some(rest) = text.strip_prefix("RT ").unwrap_or(text).strip_prefix('@')
        && let Some(rest) =
            rest.trim_start_matches(is_of_handle).trim_start_matches(':').strip_prefix(' ')
    {
        text = rest.trim_start();
    }
    text
}

/// Without addresses of the web and of mail. The words of a link in Markdown stay.
pub(crate) fn without_links(text: &str) -> Cow<'_, str> {
    let text = without_handles(text);
    if !["://", "@", "www."].iter().any(|sign| text.contains(sign)) {
        return text.into();
    }
    let (mut kept, mut done, mut finder) = (String::new(), 0, LinkFinder::new());
    // A bare name such as "booking.com" or "notes.txt" is a word.
    let is_address = |link: &str| link.starts_with("www.") || link.contains(['/', '@']);
    for link in finder.url_must_have_scheme(false).links(text) {
        if is_address(link.as_str()) {
            kept += &text[done..link.start()];
            done = link.end();
        }
    }
    (kept + &text[done..]).replace("]()", "]").replace("<>", "").into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn own(text: &str) -> String {
        Vec::from_iter(without_links(&without_tags(text)).split_whitespace()).join(" ")
    }

    #[test]
    fn markup_and_links_go_and_their_words_stay() {
        for text in [
            "<div class=\"a>b\"><p>R&amp;D is <b>la</b>te</p><script>if (a<b) go()</script></div>",
            "&lt;p&gt;R&amp;amp;D is late&lt;/p&gt;",
            "R&#38;D is&nbsp;late https://example.org/a?b=1",
            "R&D is<br>late www.example.org ann@example.org",
            "[quote=Ann]No.[/quote][b]R&D[/b] is [url=http://example.org]late[/url]",
            "<nav>Home</nav><!-- x -->R&D is late<blockquote>Is it?</blockquote>",
            "<blockquote>R&D is late</blockquote>",
            "RT @ann_1: @bob R&D is late",
        ] {
            assert_eq!(own(text), "R&D is late", "{text}");
        }
        assert_eq!(own("see [the guide](https://example.org/guide)"), "see [the guide]");
    }

    #[test]
    fn what_only_looks_like_markup_stays() {
        for text in
            ["a<b and List<int> is slow", "AT&T; I <3 booking.com", "x[/2 @ann a[i]", "@ann"]
        {
            assert_eq!(own(text), text);
        }
    }
}
