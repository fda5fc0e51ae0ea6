//! Citations as tagged lines, which may be wrapped: MEDLINE and RIS.

mod medline;
mod ris;

use focalis_doc::SectionKind;

use crate::compose::Composer;
pub(crate) use medline::{Medline, begins_medline};
pub(crate) use ris::{Ris, begins_ris};

/// A shorter word in capitals before a colon is more often an abbreviation than a label.
const SHORTEST_LABEL: usize = 3;
const LONGEST_LABEL: usize = 60;

/// The tag and value of a line such as `TI  - A title`, where the tag is padded to `width`.
///
/// Word processors and web pages put their own dashes and spaces there.
fn field(line: &str, width: usize) -> Option<(&str, &str)> {
    let (padded, value) = line.split_once(['-', '–', '—'])?;
    let tag = padded.trim_end();
    let is_tag = matches!(tag.len(), 2..=4)
        && tag.starts_with(|c: char| c.is_ascii_uppercase())
        && tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_spaced = value.chars().next().is_none_or(char::is_whitespace);
    (is_tag && is_spaced && padded.chars().count() == width).then(|| (tag, value.trim()))
}

/// The fields of one record, in order.
struct Fields(Vec<(String, String)>);

impl Fields {
    /// A line without a tag continues the field above it.
    fn new<'a>(
        lines: impl IntoIterator<Item = &'a str>,
        field: impl Fn(&str) -> Option<(&str, &str)>,
    ) -> Self {
        let mut fields: Vec<(String, String)> = Vec::new();
        for line in lines.into_iter().filter(|line| !line.trim().is_empty()) {
            match (field(line), fields.last_mut()) {
                (Some((tag, value)), _) => fields.push((tag.to_owned(), value.to_owned())),
                (None, Some((_, value))) => {
                    value.extend([if value.is_empty() { "" } else { " " }, line.trim()])
                }
                (None, None) => {}
            }
        }
        fields.retain(|(_, value)| !value.is_empty());
        Self(fields)
    }

    /// Removes and returns the values of `tag`.
    fn take(&mut self, tag: &str) -> Vec<String> {
        self.0.extract_if(.., |(own, _)| own == tag).map(|(_, value)| value).collect()
    }

    /// Removes the first of `tags` that there is, and returns its values as one.
    fn take_any(&mut self, tags: &[&str]) -> Option<String> {
        tags.iter()
            .map(|tag| self.take(tag))
            .find(|values| !values.is_empty())
            .map(|values| values.join(" "))
    }
}

/// The label in `METHODS: We …`.
fn label(text: &str) -> Option<&str> {
    let is_in_label = |c: char| c.is_ascii_uppercase() || " ,&/-()".contains(c);
    let length = text.chars().take(LONGEST_LABEL).take_while(|&c| is_in_label(c)).count();
    let is_label = length >= SHORTEST_LABEL && text.starts_with(|c: char| c.is_ascii_uppercase());
    (is_label && text[length..].starts_with(": ")).then(|| &text[..length])
}

/// Adds an abstract. One that begins with a label gets a section for each; its text is unchanged.
fn push_abstract(composer: &mut Composer, text: &str) {
    let is_structured = label(text).is_some();
    let gaps = text.match_indices(". ").map(|(at, _)| at + 1);
    let ends =
        gaps.filter(|&gap| is_structured && label(&text[gap + 1..]).is_some()).chain([text.len()]);
    let mut start = 0;
    for end in ends {
        let (gap, part) = (if start == 0 { "\n" } else { " " }, &text[start..end]);
        composer.push_after(gap, SectionKind::Abstract, label(part).map(str::to_owned), part);
        start = end + 1;
    }
}
