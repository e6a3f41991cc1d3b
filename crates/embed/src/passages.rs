//! A text of any length as the mean of passages that are spread over it.

use std::borrow::Cow;

use numeric::{Matrix, Observer};
use rayon::prelude::*;

use crate::{Embedded, Embedder, Result, Store};

/// Models of sentences are trained on texts of up to so many tokens, and make less of longer ones.
const PASSAGE_TOKENS: usize = 128;
/// A passage starts this share of its length earlier at most, to start with a sentence or a word.
const LEEWAY: usize = 8;
/// So much of a text tells how many bytes its tokens have.
const SAMPLE_BYTES: usize = 4096;

/// So many pieces that start evenly spread, and go on until the next one or for about `bytes`.
fn pieces(text: &str, count: usize, bytes: usize) -> Vec<&str> {
    let break_before = |end: usize| {
        let end = text.floor_char_boundary(end);
        let from =
            text.floor_char_boundary(end.saturating_sub(bytes.min(text.len() / count) / LEEWAY));
        let after = |mark: &str| text[from..end].rfind(mark).map(|at| from + at + mark.len());
        ["\n", ". ", "。", " "].into_iter().find_map(after).unwrap_or(end)
    };
    let starts = (0..count).map(|piece| break_before((piece * text.len()).div_ceil(count)));
    let starts = Vec::from_iter(starts.chain([text.len()]));
    let is_whole = text.len() <= count.saturating_mul(bytes);
    let piece = |pair: &[usize]| {
        let end =
            if is_whole { pair[1] } else { break_before(pair[0] + bytes).clamp(pair[0], pair[1]) };
        text[pair[0]..end].trim()
    };
    starts.windows(2).map(piece).filter(|own| !own.is_empty()).collect()
}

fn length(vector: &[f32]) -> f32 {
    vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE)
}

/// The mean direction, at the mean length.
fn mean(vectors: &[&[f32]]) -> Vec<f32> {
    let mut sum = vec![0.0; vectors[0].len()];
    for (vector, own) in vectors.iter().map(|vector| (vector, length(vector))) {
        sum.iter_mut().zip(*vector).for_each(|(sum, value)| *sum += value / own);
    }
    let scale =
        vectors.iter().map(|own| length(own)).sum::<f32>() / vectors.len() as f32 / length(&sum);
    sum.into_iter().map(|value| value * scale).collect()
}

impl Embedder {
    /// With whether they leave parts of the text out.
    fn passages<'a>(
        &self,
        text: &'a str,
        prefix: &str,
        most: usize,
    ) -> Result<(Vec<Cow<'a, str>>, bool)> {
        let (tokenizer, text) = (&self.text_model()?.tokenizer, text.trim());
        let text = text.strip_prefix(prefix).unwrap_or(text);
        let (room, mut bytes) = (tokenizer.most_tokens.min(PASSAGE_TOKENS), usize::MAX);
        // Hardly any token has less than one byte.
        if most > 1 && prefix.len() + text.len() + 2 > room {
            let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
            let tokens = tokenizer.count(sample)?.saturating_sub(tokenizer.count("")?).max(1);
            bytes = (sample.len() * room.saturating_sub(tokenizer.count(prefix)?) / tokens).max(4);
        }
        let needed = text.len().div_ceil(bytes);
        let marked = |own: &'a str| {
            if prefix.is_empty() { own.into() } else { format!("{prefix}{own}").into() }
        };
        Ok((
            pieces(text, needed.clamp(1, most.max(1)), bytes).into_iter().map(marked).collect(),
            needed > most,
        ))
    }

    /// Like [`embed_texts`](Self::embed_texts), but a text of over 128 tokens gets the mean of at `most` so many
    /// passages of that length, spread over all of it. If that is 1, the model reads as far as it can.
    /// Each passage starts with `prefix`.
    pub fn embed_passages(
        &self,
        texts: &[&str],
        (prefix, most): (&str, usize),
        store: &mut Store,
        observer: &dyn Observer,
    ) -> Result<Embedded> {
        let split = |text| {
            observer.check().map_err(Into::into).and_then(|()| self.passages(text, prefix, most))
        };
        let split: Vec<_> = texts.par_iter().copied().map(split).collect::<Result<_>>()?;
        let all = Vec::from_iter(split.iter().flat_map(|own| own.0.iter().map(AsRef::as_ref)));
        let found = self.embed_texts(&all, store, observer)?;
        let width = self.width();
        data::memory::require(4 * width * texts.len(), "the vectors".as_ref())?;
        let mut vectors = Matrix::from_fn(texts.len(), width, |_, _| f32::NAN);
        let (mut empty, mut cut, mut foreign, mut known, mut first) =
            (vec![], vec![], vec![], vec![], 0);
        for (row, (own, has_gaps)) in split.iter().enumerate() {
            let span = first..first + own.len();
            let among =
                |rows: &[usize]| span.clone().filter(|own| rows.binary_search(own).is_ok()).count();
            let parts = span.clone().map(|passage| found.vectors.row(passage));
            match &Vec::from_iter(parts.filter(|vector| !vector[0].is_nan()))[..] {
                [] => empty.push(row),
                [only] => vectors.row_mut(row).copy_from_slice(only),
                parts => vectors.row_mut(row).copy_from_slice(&mean(parts)),
            }
            // Within the budget, a passage that runs over loses only a few words.
            cut.extend((*has_gaps || most == 1 && among(&found.cut) > 0).then_some(row));
            foreign.extend((2 * among(&found.foreign) > own.len()).then_some(row));
            known.extend((!own.is_empty() && among(&found.known) == own.len()).then_some(row));
            first = span.end;
        }
        Ok(Embedded {
            vectors,
            empty,
            cut,
            foreign,
            unreadable: Vec::new(),
            reused: known.len(),
            known,
        })
    }
}
