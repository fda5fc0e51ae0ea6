//! Finding "long form (LF)" and "LF (long form)", by the method of Schwartz and Hearst (2003).

use focalis_doc::{Span, Word, split_words};

const LONGEST_SHORT_FORM: usize = 10;
/// How far a bracket's content is read.
const MOST_WORDS: usize = 40;

pub struct Definition {
    pub short: Span,
    pub long: Span,
}

pub fn span_of(words: &[Word]) -> Option<Span> {
    Some(Span::new(words.first()?.span.start, words.last()?.span.end))
}

/// The runs of words that white space separates.
fn chunks(words: &[Word]) -> usize {
    1 + words.iter().skip(1).filter(|word| !word.is_attached()).count()
}

fn is_short_form(words: &[Word]) -> bool {
    let length = span_of(words).map_or(0, |span| span.end - span.start);
    (2..=LONGEST_SHORT_FORM).contains(&length)
        && chunks(words) <= 2
        && words[0].is_alphanumeric()
        && words.iter().any(|word| word.text.contains(char::is_uppercase))
        && !words.iter().any(|word| matches!(word.text, "=" | "<" | ">" | "%"))
}

/// What the bracket at `open` holds, up to a comma or semicolon that begins a remark.
pub fn bracketed<'a, 'b>(sentence: &'a [Word<'b>], open: usize) -> Option<&'a [Word<'b>]> {
    let (bracket, rest) = sentence.get(open..)?.split_first()?;
    if !matches!(bracket.text, "(" | "[") {
        return None;
    }
    let mut depth = 0;
    let is_end = |&at: &usize| match rest[at].text {
        "(" | "[" => {
            depth += 1;
            false
        }
        ")" | "]" => {
            depth -= 1;
            depth < 0
        }
        "," | ";" | ":" => rest.get(at + 1).is_none_or(|next| !next.is_attached()),
        _ => false,
    };
    Some(&rest[..(0..rest.len().min(MOST_WORDS)).find(is_end)?])
}

pub fn definitions<'a>(sentence: &'a [Word]) -> impl Iterator<Item = Definition> + 'a {
    (1..sentence.len()).filter_map(|open| {
        let (before, inside) = (&sentence[..open], bracketed(sentence, open)?);
        let forward = || Some((inside, long_form(inside, before)?));
        let backward = || {
            let start =
                (0..open).rev().take(LONGEST_SHORT_FORM).find(|&at| !before[at].is_attached())?;
            let short = &before[start..];
            let capitals = short.iter().flat_map(|word| word.text.matches(char::is_uppercase));
            let long = long_form(short, inside).filter(|long| long.len() == inside.len())?;
            (capitals.count() > 1).then_some((short, long))
        };
        let (short, long) = forward().or_else(backward)?;
        Some(Definition { short: span_of(short)?, long: span_of(long)? })
    })
}

/// Whether the letters of `short` fit all of `long`.
pub fn could_shorten(short: &str, long: &str) -> bool {
    let long = split_words(long);
    long_form(&split_words(short), &long).is_some_and(|found| found.len() == long.len())
}

/// The shortest end of `words` that has the short form's letters and digits in order, with the
/// first of them at the start of a word.
fn long_form<'a, 'b>(short: &[Word], words: &'a [Word<'b>]) -> Option<&'a [Word<'b>]> {
    if !is_short_form(short) {
        return None;
    }
    let lower = |c: char| c.to_lowercase().next().unwrap_or(c);
    let marks = short.iter().flat_map(|word| word.text.chars()).filter(|c| c.is_alphanumeric());
    let mut marks: Vec<char> = marks.map(lower).collect();
    let count = marks.len();
    let start = (0..words.len()).rev().take(MOST_WORDS).find(|&at| {
        for (place, letter) in words[at].text.char_indices().rev() {
            if marks.last() == Some(&lower(letter)) && (marks.len() > 1 || place == 0) {
                marks.pop();
            }
        }
        marks.is_empty()
    })?;
    // The locants of "22-oxacalcitriol (OCT)" belong to it.
    let is_locant = |word: &Word| !word.text.starts_with(char::is_alphabetic) && word.text != "(";
    let joined =
        (0..start).rev().take_while(|&at| words[at + 1].is_attached() && is_locant(&words[at]));
    let start = joined
        .last()
        .filter(|&at| !words[at].is_attached() && words[at].is_alphanumeric())
        .unwrap_or(start);
    let long = &words[start..];
    let length: usize = long.iter().map(|word| word.text.len()).sum();
    let count_of = |marks: [&str; 2]| long.iter().filter(|word| marks.contains(&word.text)).count();
    let repeats_short = long.iter().any(|word| short.len() == 1 && word.text == short[0].text);
    let is_plausible = length > count + 1 && chunks(long) <= (count + 5).min(2 * count);
    (is_plausible && !repeats_short && count_of(["(", "["]) == count_of([")", "]"])).then_some(long)
}
