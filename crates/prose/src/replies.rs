//! A message without its header, its signature and the messages that it quotes.

use std::borrow::Cow;

/// The names of a mail's fields, in the languages of the common programs.
const FIELDS: &str = "from to cc bcc sent date reply-to message-id mime-version content-type \
    content-transfer-encoding return-path received organization lines newsgroups von an gesendet datum \
    de à envoyé para enviado fecha da a inviato data van aan verzonden";
const SUBJECTS: &str = "subject betreff objet asunto oggetto onderwerp assunto";
/// What ends the line above a quoted message.
const WROTE: &str = "wrote writes schrieb écrit escribió scritto schreef escreveu skrev 写道";

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own == word)
}

/// For a field of a header: its text if it is the subject, and else an empty one.
fn field(line: &str) -> Option<&str> {
    let (name, text) = line.split_once(':').filter(|own| own.0.len() < 30)?;
    let name = name.trim_matches([' ', '*']).to_lowercase();
    match has(SUBJECTS, &name) {
        true => Some(text),
        false => (has(FIELDS, &name) || name.starts_with("x-")).then_some(""),
    }
}

/// Whether a header starts here: three fields of which one says when, who or what, unlike "A:" in a dialogue.
fn is_header(lines: &[&str]) -> bool {
    let name = |line: &str| line.split(':').next().map(str::to_owned);
    matches!(lines, [a, b, c, ..] if [a, b, c].iter().all(|line| field(line).is_some())
        && name(a) != name(b) && name(a) != name(c))
}

/// Whether it reads as "On 3 May, Ann wrote:".
fn introduces_a_quote(line: &str) -> bool {
    line.ends_with([':', '：'])
        && line.contains(|own: char| own.is_ascii_digit() || own == '@')
        && WROTE.split(' ').any(|word| line.contains(word))
}

fn is_rule(line: &str) -> bool {
    line == "--" || line.starts_with("-----") && line.ends_with("-----") && line.contains(' ')
}

/// The title and the rest of a document that starts with front matter, as in Markdown.
fn below_front_matter(text: &str) -> Option<String> {
    let (matter, rest) = text.strip_prefix("---")?.split_once("\n---")?;
    let is_field =
        |line: &str| line.trim().is_empty() || line.contains(':') || line.starts_with([' ', '-']);
    let title = matter.lines().find_map(|line| line.strip_prefix("title:")).unwrap_or_default();
    (matter.starts_with(['\r', '\n']) && matter.lines().all(is_field) && !rest.trim().is_empty())
        .then(|| format!("{}{rest}", title.trim_matches([' ', '"', '\''])))
}

/// A message that says nothing of its own, as a forwarded one, keeps what it quotes.
pub(crate) fn without_replies(text: &str) -> Cow<'_, str> {
    if let Some(document) = below_front_matter(text) {
        return document.into();
    }
    if !text.contains('\n') {
        // Some exports turn every line break into a space.
        let own = text.find(" wrote: >").and_then(|at| text[..at].rfind(" On "));
        return own
            .or_else(|| text.find(" -----Original Message-----"))
            .map_or(text, |end| &text[..end])
            .into();
    }
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let (mut kept, mut has_own, mut at) = (Vec::new(), false, 0);
    while let rest @ [line, below @ ..] = &lines[at..] {
        let is_marked =
            below.iter().find(|line| !line.is_empty()).is_some_and(|line| line.starts_with('>'));
        let is_lead = introduces_a_quote(line) || is_marked && line.ends_with(':');
        if has_own && (is_rule(line) || is_header(rest) || is_lead && !is_marked) {
            break;
        } else if is_header(rest) {
            let header = Vec::from_iter(rest.iter().map_while(|line| field(line)));
            at += header.len();
            kept.extend(header);
            continue;
        } else if !line.starts_with('>') && !is_lead && !is_rule(line) {
            has_own |= line.contains(char::is_alphabetic);
            kept.push(line);
        }
        at += 1;
    }
    if !has_own || kept == lines { text.into() } else { kept.join("\n").into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_writers_own_lines_stay() {
        for text in [
            "It is lost.\n\nOn 3 May, Ann <a@b.org> wrote:\n> Where is it?\n> Ann",
            "Ann says:\n> Where is it?\n\nIt is lost.\n-- \nBob, Sales",
            "It is lost.\nAm 03.05. schrieb Ann:\nWo ist sie?",
            "It is lost.\n-----Original Message-----\nWhere is it?",
            "It is lost.\n\nVon: Ann\nGesendet: Montag\nAn: Bob\nBetreff: Karte\n\nWo ist sie?",
            "From: Bob\nTo: Ann\nDate: Monday\n\nIt is lost.",
            "It is lost. On 3 May, Ann wrote: > Where is it?",
        ] {
            assert_eq!(without_replies(text).trim(), "It is lost.", "{text}");
        }
        let mail = "From: Bob\nTo: Ann\nSubject: Card\n\nIt is lost.";
        assert_eq!(without_replies(mail).trim(), "Card\n\nIt is lost.");
        let page = "---\nauthor: Ann\ntitle: \"Card\"\ntags:\n  - help\n---\n\nIt is lost.";
        assert_eq!(without_replies(page), "Card\n\nIt is lost.");
    }

    #[test]
    fn a_dialogue_and_a_mere_quote_stay_whole() {
        for text in
            ["A: Hello\nA: Are you there?\nA: Hm", "Ann: Hi\nBob: Hi\nAnn: Bye", "> It is\n> lost"]
        {
            assert_eq!(without_replies(text), text);
        }
    }
}
