//! What a file's offsets may count.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    CodePoint,
    /// Of UTF-8, as BioC's DTD has it.
    Byte,
    /// As Java and JavaScript count.
    Utf16,
    /// Code points of a text whose line feeds were CRLF when it was annotated.
    WindowsLine,
}

/// Turns offsets in some unit into code points.
pub(crate) struct Ruler {
    /// The offset of each code point and of the end; `None` where they coincide.
    offsets: Option<Vec<usize>>,
    length: usize,
}

impl Ruler {
    pub fn new(text: &str, unit: Unit) -> Self {
        let width = |character: char| match unit {
            Unit::CodePoint => 1,
            Unit::Byte => character.len_utf8(),
            Unit::Utf16 => character.len_utf16(),
            Unit::WindowsLine => 1 + usize::from(character == '\n'),
        };
        let length = text.chars().map(width).sum();
        let offsets = (length != text.chars().count()).then(|| {
            let ends = text.chars().scan(0, |end, character| {
                *end += width(character);
                Some(*end)
            });
            std::iter::once(0).chain(ends).collect()
        });
        Self { offsets, length }
    }

    /// The text's length in the unit.
    pub fn length(&self) -> usize {
        self.length
    }

    /// `None` past the end, and inside a character.
    pub fn position(&self, offset: usize) -> Option<usize> {
        match &self.offsets {
            Some(offsets) => offsets.binary_search(&offset).ok(),
            None => (offset <= self.length).then_some(offset),
        }
    }
}
