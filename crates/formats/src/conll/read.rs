use focalis_doc::{Document, Record};

use super::TEXT_COMMENT;
use super::line::{Token, is_comment, marker, token};
use crate::annotations::{Claim, anchor};
use crate::error::{Fault, excerpt};
use crate::input::{Lines, Parser};

/// The white space that offsets may ask for between two tokens.
const WIDEST_GAP: usize = 1000;

pub(crate) fn begins(head: &str) -> bool {
    let lines = head.lines().filter(|line| !line.trim().is_empty() && !is_comment(line));
    let lines: Vec<&str> = lines.take(200).collect();
    let tagged: Vec<Token> = lines.iter().copied().filter_map(token).collect();
    // A list of vitamins or blood groups ends its lines in such letters too.
    let is_telling = tagged.iter().any(|token| !token.kind.is_empty())
        || (tagged.len() >= 5
            && lines.iter().all(|line| line.contains('\t') || line.split(' ').count() == 2));
    head.lines().next().and_then(marker).is_some()
        || (is_telling && 10 * tagged.len() >= 8 * lines.len())
}

pub(crate) struct Documents(pub Lines);

impl Parser for Documents {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let first = loop {
            match self.0.next_filled(warnings)? {
                Some(line) if marker(&line).is_none() && is_comment(&line) => {}
                Some(line) => break line,
                None => return Ok(None),
            }
        };
        let mut draft = Draft::default();
        match marker(&first) {
            Some(id) => draft.document.id = id.to_owned(),
            None => self.0.put_back(first),
        }
        // A `-DOCSTART-` line and a comment with the id may both stand above one document.
        let (mut is_named, mut has_tokens) = (!draft.document.id.is_empty(), false);
        let lines = self.0.until(warnings, |line| match marker(line) {
            Some(id) => has_tokens || (!id.is_empty() && std::mem::replace(&mut is_named, true)),
            None => {
                has_tokens |= !line.trim().is_empty() && !is_comment(line);
                false
            }
        })?;
        let tokens = || {
            lines
                .iter()
                .filter(|(_, line)| !is_comment(line))
                .filter_map(|(number, line)| Some((*number, token(line)?)))
        };
        let is_numbered = tokens().all(|(_, token)| token.after_number.is_some());
        if let Some((number, _)) = tokens().find(|(_, token)| token.has_second_tag) {
            warnings.push(Fault::at(
                number,
                "there are two columns of tags, and only the last is read",
            ));
        }
        for (number, line) in &lines {
            match (marker(line), token(line)) {
                (Some(id), _) => draft.document.id.push_str(id),
                _ if line.trim().is_empty() => (draft.ends_sentence, draft.is_open) = (true, false),
                _ if is_comment(line) => {}
                (_, Some(token)) => {
                    let text = token.after_number.filter(|_| is_numbered).unwrap_or(token.text);
                    draft.add(*number, &Token { text, ..token });
                }
                (_, None) => {
                    let cause = format!(
                        "a line needs a token and a tag such as O or B-Disease, not {}",
                        excerpt(line)
                    );
                    return Err(Fault::in_record(*number, cause));
                }
            }
        }
        let stated = lines
            .iter()
            .find_map(|(_, line)| serde_json::from_str(line.strip_prefix(TEXT_COMMENT)?).ok());
        if let Some(text) =
            stated.filter(|text: &String| spaced(text) == spaced(&draft.document.text))
        {
            draft.document.text = text;
        }
        Ok(Some(Record::Document(anchor(draft.document, draft.claims, warnings)?)))
    }
}

fn spaced(text: &str) -> String {
    text.trim_end().replace(char::is_whitespace, " ")
}

#[derive(Default)]
struct Draft {
    document: Document,
    claims: Vec<Claim>,
    length: usize,
    /// Where the last token ended by the file's own offsets.
    stated_end: usize,
    ends_sentence: bool,
    /// Whether the last mention may go on.
    is_open: bool,
}

impl Draft {
    fn add(&mut self, line: usize, token: &Token) {
        if token.text.trim().is_empty() {
            return;
        }
        let stated = token.start.and_then(|start| start.checked_sub(self.stated_end));
        let gap = stated.filter(|&gap| gap <= WIDEST_GAP).unwrap_or(usize::from(self.length > 0));
        let is_new_line = std::mem::take(&mut self.ends_sentence) && self.length > 0;
        self.document
            .text
            .extend((0..gap).map(|at| if at == 0 && is_new_line { '\n' } else { ' ' }));
        self.document.text.push_str(token.text);
        let (start, width) = (self.length + gap, token.text.chars().count());
        self.length = start + width;
        self.stated_end = token.start.unwrap_or(start) + width;

        let goes_on = self.is_open && matches!(token.letter, 'I' | 'E' | 'L');
        match self.claims.last_mut() {
            _ if token.letter == 'O' => {}
            Some(last) if goes_on && last.kind == token.kind => last.fragments[0].1 = self.length,
            _ => {
                let (kind, fragments) = (token.kind.to_owned(), vec![(start, self.length)]);
                self.claims.push(Claim { line, kind, fragments, ..Claim::default() });
            }
        }
        self.is_open = matches!(token.letter, 'B' | 'I');
    }
}
