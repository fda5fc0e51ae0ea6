//! The kinds of line: tokens, comments, and the markers that begin a document.

/// The types in CoNLL-2003's column of chunks, which stands before that of the mentions.
const CHUNKS: [&str; 11] =
    ["NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"];

/// The letter and type of a tag in IOB1, IOB2, IOBES or BILOU.
fn tag(column: &str) -> Option<(char, &str)> {
    let mut characters = column.trim().chars();
    let letter = characters.next().filter(|letter| "BIOESLU".contains(*letter))?;
    match characters.next() {
        None => Some((letter, "")),
        Some('-' | '_') => Some((letter, characters.as_str())),
        Some(_) => None,
    }
}

pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: Option<usize>,
    pub letter: char,
    pub kind: &'a str,
    /// The second column, if the first may be only the token's number.
    pub after_number: Option<&'a str>,
    /// Whether the column before the last begins a mention too.
    pub has_second_tag: bool,
}

pub(super) fn token(line: &str) -> Option<Token<'_>> {
    let columns: Vec<&str> = match line.trim_end() {
        line if line.contains('\t') => line.split('\t').collect(),
        line => line.split(' ').filter(|column| !column.is_empty()).collect(),
    };
    let [text, middle @ .., last] = &columns[..] else { return None };
    let (letter, kind) = tag(last)?;
    let start = middle.windows(2).find_map(|pair| {
        let (start, end): (usize, usize) = pair[0].parse().ok().zip(pair[1].parse().ok())?;
        (end.checked_sub(start) == Some(text.chars().count())).then_some(start)
    });
    let after_number =
        middle.first().copied().filter(|_| start.is_none() && text.parse::<u32>().is_ok());
    let second = middle.last().and_then(|column| tag(column));
    let has_second_tag = second.is_some_and(|(letter, kind)| {
        "BSU".contains(letter) && !kind.is_empty() && !CHUNKS.contains(&kind)
    });
    Some(Token { text, start, letter, kind, after_number, has_second_tag })
}

/// The id on a line that begins a document; empty if it gives none.
pub(super) fn marker(line: &str) -> Option<&str> {
    if line.starts_with("-DOCSTART-") {
        return Some("");
    }
    if let Some(pmid) = line.strip_prefix("###MEDLINE:") {
        return Some(pmid.trim());
    }
    let comment = line.strip_prefix("# ")?;
    let (key, id) = comment.split_once('=').unwrap_or((comment, ""));
    matches!(key.trim(), "doc_id" | "newdoc id" | "newdoc").then_some(id.trim())
}

pub(super) fn is_comment(line: &str) -> bool {
    line.starts_with('#') && (line.contains(" = ") || token(line).is_none())
}
