//! Names in the words of a language model, or of any other namer.

use numeric::{Message, Observer, Severity};

use crate::clusters::share_names;
use crate::wording::counted;
use crate::{Analysis, Result};

/// Anything longer is a sentence, and most often one of the examples.
const MAX_CHARACTERS: usize = 60;
const MAX_WORDS: usize = 6;

/// All that a namer learns of a cluster.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Brief {
    /// The parts of its found name, and then its other keywords.
    pub keywords: Vec<String>,
    /// The starts of typical texts; none if the rows have no texts.
    pub examples: Vec<String>,
}

fn stem(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// A reply's first line without quotes and marks, if that can be a name.
fn name_in(reply: &str) -> Option<String> {
    let answer = reply.rsplit("</think>").next().filter(|own| !own.contains("<think>"))?;
    let line =
        answer.lines().map(str::trim).find(|line| !line.is_empty() && !line.ends_with(':'))?;
    let is_mark = |own: char| own.is_whitespace() || "\"“”«»`*#.".contains(own);
    let line = line.trim_matches(is_mark);
    let line =
        ["Name:", "Topic:", "Label:"].iter().find_map(|own| line.strip_prefix(own)).unwrap_or(line);
    let words =
        line.trim_matches(is_mark).split(|own: char| own.is_whitespace() || own.is_control());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let is_short = name.chars().count() <= MAX_CHARACTERS && name.split(' ').count() <= MAX_WORDS;
    (name.contains(char::is_alphanumeric) && is_short).then_some(name)
}

impl Analysis<'_> {
    /// The levels, from 0, and the numbers of the clusters that [`reword`](Self::reword) asks about.
    fn to_reword(&self) -> Vec<(usize, usize)> {
        let (shown, levels, mut all) = (self.described.shown, self.levels(), Vec::new());
        for level in (0..levels.len().min(shown + 1)).rev().filter(|&own| levels[own].len() > 1) {
            let is_new = |&own: &usize| {
                let (cluster, kept) = (&levels[level][own], self.model().names.get(level + 1, own));
                let is_whole =
                    level < shown && levels[level + 1].iter().any(|own| own.name == cluster.name);
                !cluster.keywords.is_empty() && !is_whole && kept.is_none_or(|own| !own.is_own)
            };
            all.extend((0..levels[level].len()).filter(is_new).map(|own| (level, own)));
        }
        all
    }

    /// Whether the rows have texts, of which a namer gets examples.
    pub fn has_texts(&self) -> bool {
        self.described.has_texts
    }

    /// How many clusters [`reword`](Self::reword) asks about.
    pub fn count_to_reword(&self) -> usize {
        self.to_reword().len()
    }

    /// Has `namer` name the clusters and the broader levels, but for those with names of your own. A reply that is
    /// no short name, repeats another or has a stop word is passed over. An error ends the asking, with a warning.
    pub fn reword(
        &mut self,
        namer: &mut dyn FnMut(&Brief) -> Result<String, String>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (asked, model, mut count) = (self.to_reword(), self.model(), 0);
        let mut cause =
            "its replies were too long, repeated a name or an example, or had a stop word"
                .to_owned();
        for &(level, number) in &asked {
            observer.check()?;
            let clusters = &mut self.described.levels[level];
            let own = &clusters[number];
            let found =
                own.name.trim_end_matches('…').split(", ").filter(|_| own.coverage.is_some());
            let mut keywords = Vec::from_iter(found.map(String::from));
            keywords.extend(Vec::from_iter(
                own.keywords.iter().filter(|own| !keywords.contains(own)).cloned(),
            ));
            let examples = if self.described.has_texts { own.examples.clone() } else { Vec::new() };
            let name = match namer(&Brief { keywords, examples }) {
                Ok(reply) => name_in(&reply),
                Err(error) => {
                    cause = error;
                    break;
                }
            };
            let is_free = |name: &String| {
                let name = name.to_lowercase();
                let mut others = clusters.iter().enumerate().filter(|own| own.0 != number);
                let mut words = name.split(|own: char| !own.is_alphanumeric());
                clusters[number].examples.iter().all(|own| own.to_lowercase() != name)
                    && others.all(|own| own.1.name.to_lowercase() != name)
                    && !words.any(|word| model.stop_words.iter().any(|own| stem(own) == stem(word)))
            };
            if let Some(name) = name.filter(is_free) {
                (clusters[number].name, clusters[number].coverage) = (name, None);
                self.worded.insert((level + 1, number));
                count += 1;
            }
        }
        share_names(&mut self.described.levels, model, self.described.shown);
        if count < asked.len() {
            let all = counted(asked.len(), "name");
            let text =
                format!("the namer worded {count} of {all}, and the others stay as found: {cause}");
            observer.note(Severity::Warning, &Message::plain(text));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_reply_gives_its_name_or_none() {
        for reply in [
            "Lost cards",
            "<think>Hm\n</think>\n\n\"Lost cards\".",
            "Sure:\n**Name: Lost\u{1b}cards**\nWhy?",
        ] {
            assert_eq!(super::name_in(reply).as_deref(), Some("Lost cards"));
        }
        assert_eq!([super::name_in(" \n..."), super::name_in(&"long ".repeat(20))], [None, None]);
    }
}
