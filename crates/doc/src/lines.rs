//! Telling the line breaks of lists, tables and headings from those of hard-wrapped prose.

use std::ops::Range;

use crate::Word;

/// The widths at which editors and mail programs wrap prose.
const WRAP_WIDTHS: Range<usize> = 40..133;
/// A shorter line is a list item or a heading, even if the next begins in lower case.
const SHORTEST_WRAPPED_LINE: usize = 30;
/// A line that ends in one of these is unfinished.
const CONNECTIVES: &[&str] = &[
    "a", "an", "and", "as", "at", "between", "by", "for", "from", "in", "of", "on", "or", "than",
    "that", "the", "to", "was", "were", "with", ",", "(",
];

#[inline]
fn line_breaks_before(word: &Word) -> usize {
    if matches!(word.space_before, "" | " ") { 0 } else { line_breaks(word.space_before) }
}

fn line_breaks(space: &str) -> usize {
    let weight = |character| match character {
        '\n' | '\r' | '\u{85}' | '\u{2028}' => 1,
        '\u{c}' | '\u{2029}' => 2,
        _ => 0,
    };
    space.chars().map(weight).sum::<usize>() - space.matches("\r\n").count()
}

fn width(line: &[Word]) -> usize {
    line[line.len() - 1].span.end - line[0].span.start
}

fn is_table_row(line: &[Word]) -> bool {
    let is_column_gap =
        |space: &str| space != " " && (space.contains('\t') || space.chars().count() >= 3);
    line[0].text == "|" || line[1..].iter().any(|word| is_column_gap(word.space_before))
}

/// Whether the line opens with a bullet, or with a counter such as `2.`, `b)` or `(iv)`.
fn is_list_item(line: &[Word]) -> bool {
    let length = 1 + line[1..].iter().take_while(|word| word.is_attached()).count();
    let marker: Vec<&str> = line[..length].iter().map(|word| word.text).collect();
    let is_counter = |text: &str| {
        text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_digit())
            || text.len() == 1 && text.bytes().all(|byte| byte.is_ascii_lowercase())
            || text.len() <= 4 && text.bytes().all(|byte| b"ivx".contains(&byte))
    };
    match marker[..] {
        [bullet] => matches!(bullet, "-" | "*" | "•" | "·" | "–" | "▪" | "◦" | "#" | "##" | "###"),
        [counter, "." | ")"] | ["(", counter, ")"] => is_counter(counter),
        _ => false,
    }
}

/// For each line but the last, whether the next one carries on its sentence.
fn wraps(paragraph: &[&[Word]]) -> Vec<bool> {
    let widest = paragraph.iter().map(|line| width(line)).max().unwrap_or(0);
    let is_full = |pair: &[&[Word]]| {
        let next_token = 1 + pair[1][1..].iter().take_while(|word| word.is_attached()).count();
        width(pair[0]) + 1 + width(&pair[1][..next_token]) > widest
    };
    let full_lines = paragraph.windows(2).filter(|pair| is_full(pair)).count();
    let is_hard_wrapped =
        WRAP_WIDTHS.contains(&widest) && full_lines >= 2 && 2 * full_lines >= paragraph.len();
    let carries_on = |pair: &[&[Word]]| {
        let (line, next) = (pair[0], pair[1]);
        if is_table_row(line) || is_table_row(next) || is_list_item(next) {
            return false;
        }
        CONNECTIVES.contains(&line[line.len() - 1].text)
            || is_hard_wrapped && is_full(pair)
            || width(line) >= SHORTEST_WRAPPED_LINE && next[0].text.starts_with(char::is_lowercase)
    };
    paragraph.windows(2).map(carries_on).collect()
}

pub(crate) fn split_lines<'a, 'w>(words: &'a [Word<'w>]) -> Vec<&'a [Word<'w>]> {
    words.chunk_by(|_, next| line_breaks_before(next) == 0).collect()
}

/// Cuts `words` at every line break that no sentence runs across.
pub(crate) fn split_blocks<'a, 'w>(words: &'a [Word<'w>]) -> Vec<&'a [Word<'w>]> {
    let mut blocks = Vec::new();
    for paragraph in words.chunk_by(|_, next| line_breaks_before(next) < 2) {
        let lines = split_lines(paragraph);
        let (mut start, mut end) = (0, 0);
        for (line, wrapped) in lines.iter().zip(wraps(&lines).into_iter().chain([false])) {
            end += line.len();
            if !wrapped {
                blocks.push(&paragraph[start..end]);
                start = end;
            }
        }
    }
    blocks
}
