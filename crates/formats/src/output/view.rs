//! The terminal view: the text with its mentions coloured, then the entities by focus.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use focalis_doc::{
    Document, Entity, IndexedText, Mention, Reason, Record, SectionKind, Span, Target, TargetKind,
};

const BOLD: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
/// A longer name pushes its own row out of line, and not the whole table.
const WIDEST_NAME: usize = 40;

/// Replaces the characters that a terminal would obey with visible escapes. Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_command) {
        return Cow::Borrowed(text);
    }
    let escape =
        |c: char| if is_command(c) { c.escape_default().to_string() } else { c.to_string() };
    Cow::Owned(text.chars().map(escape).collect())
}

fn is_command(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control() && !matches!(character, '\n' | '\t')
}

fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

fn style_of(kind: &str) -> Style {
    use AnsiColor::{Blue, Cyan, Green, Magenta, Red, Yellow};
    let colour = match kind {
        "Disease" => Red,
        "Chemical" => Cyan,
        "Organism" => Green,
        _ => [Yellow, Magenta, Blue][kind.bytes().map(usize::from).sum::<usize>() % 3],
    };
    colour.on_default()
}

pub(crate) fn write(output: &mut impl Write, record: &Record) -> io::Result<()> {
    let document = match record {
        Record::Deletion(id) => {
            return writeln!(output, "{BOLD}── {}{BOLD:#} deleted\n", one_line(id));
        }
        Record::Document(document) => document,
    };
    writeln!(output, "{BOLD}── {}{BOLD:#}", one_line(&document.id))?;
    write_text(output, document)?;
    write_discontinuous(output, document)?;
    write_frames(output, document)?;
    write_discourse(output, document)?;
    for (title, focus) in [("Focus", Some(true)), ("Background", Some(false)), ("Entities", None)] {
        write_entities(output, title, document, focus)?;
    }
    writeln!(output)
}

fn write_text(output: &mut impl Write, document: &Document) -> io::Result<()> {
    let characters: Vec<char> = document.text.chars().collect();
    let mut styles = vec![Style::new(); characters.len()];
    let within = |start: usize, end: usize| {
        start.min(characters.len())..end.clamp(start, usize::MAX).min(characters.len())
    };
    for title in document.sections.iter().filter(|section| section.kind == SectionKind::Title) {
        styles[within(title.start, title.end)].fill(BOLD);
    }
    for mention in &document.mentions {
        for span in &mention.spans {
            for style in &mut styles[within(span.start, span.end)] {
                *style = style_of(&mention.kind).effects(style.get_effects());
                *style = if mention.is_discontinuous() { style.underline() } else { *style };
            }
        }
    }
    let mut start = 0;
    for run in styles.chunk_by(PartialEq::eq) {
        let text: String = characters[start..start + run.len()].iter().collect();
        write!(output, "{}{}{:#}", run[0], printable(&text.replace("\r\n", "\n")), run[0])?;
        start += run.len();
    }
    if !document.text.ends_with('\n') {
        writeln!(output)?;
    }
    Ok(())
}

fn write_discontinuous(output: &mut impl Write, document: &Document) -> io::Result<()> {
    let text = IndexedText::new(&document.text);
    let mentions: Vec<&Mention> =
        document.mentions.iter().filter(|mention| mention.is_discontinuous()).collect();
    if !mentions.is_empty() {
        writeln!(output, "\n{BOLD}Discontinuous mentions{BOLD:#}")?;
    }
    for mention in mentions {
        let style = style_of(&mention.kind).underline();
        let fragments: Vec<_> = mention
            .spans
            .iter()
            .map(|&span| format!("{style}{}{style:#}", one_line(text.slice(span))))
            .collect();
        writeln!(
            output,
            "  {}  {FAINT}{}{FAINT:#}",
            fragments.join(" … "),
            one_line(&mention.kind)
        )?;
    }
    Ok(())
}

/// The frames in which the pointer did more than pass by with near certainty.
fn write_frames(output: &mut impl Write, document: &Document) -> io::Result<()> {
    if !document.frames.is_empty() {
        writeln!(output, "\n{BOLD}Frames{BOLD:#}")?;
    }
    for frame in &document.frames {
        let targets: Vec<_> = frame.targets.iter().filter(|t| t.probability >= 0.01).collect();
        if matches!(targets[..], [Target { to: TargetKind::Next, .. }]) {
            continue;
        }
        write!(output, "  {} →", one_line(&frame.text))?;
        for (rank, Target { to, probability }) in targets.into_iter().enumerate() {
            let name = match to {
                TargetKind::Next => "<next>".into(),
                TargetKind::End { kind } => format!("<end {}>", one_line(kind)),
                TargetKind::Word { text, .. } => one_line(text),
            };
            let style = if rank == 0 { BOLD } else { FAINT };
            write!(output, "  {style}{name} {probability:.2}{style:#}")?;
        }
        writeln!(output)?;
    }
    Ok(())
}

fn write_discourse(output: &mut impl Write, document: &Document) -> io::Result<()> {
    if !document.discourse.is_empty() {
        writeln!(output, "\n{BOLD}Discourse{BOLD:#}")?;
    }
    let text = IndexedText::new(&document.text);
    document.discourse.iter().try_for_each(|statement| {
        let sentence = one_line(text.slice(Span::new(statement.start, statement.end)));
        writeln!(output, "  {FAINT}{:11}{FAINT:#}  {sentence}", statement.label.name())
    })
}

fn write_reason(output: &mut impl Write, reason: &Reason) -> io::Result<()> {
    let counts = reason.sections.iter().map(|(kind, count)| format!("{} {count}", kind.name()));
    let (counts, sentence) = (counts.collect::<Vec<_>>().join(", "), one_line(&reason.sentence));
    writeln!(output, "        {FAINT}{counts}: “{sentence}”{FAINT:#}")
}

fn write_entities(
    output: &mut impl Write,
    title: &str,
    document: &Document,
    focus: Option<bool>,
) -> io::Result<()> {
    let width = |column: fn(&Entity) -> &str| {
        let widths =
            document.entities.iter().map(|entity| one_line(column(entity)).chars().count());
        widths.filter(|&width| width <= WIDEST_NAME).max().unwrap_or(0)
    };
    let (name_width, kind_width) = (width(|entity| &entity.name), width(|entity| &entity.kind));
    for (number, entity) in
        document.entities.iter().filter(|entity| entity.focus == focus).enumerate()
    {
        if number == 0 {
            writeln!(output, "\n{BOLD}{title}{BOLD:#}")?;
        }
        let style = if focus == Some(true) {
            style_of(&entity.kind).bold()
        } else {
            style_of(&entity.kind)
        };
        let score = entity.score.map(|score| format!("{score:.2}  ")).unwrap_or_default();
        let (name, kind, count) =
            (one_line(&entity.name), one_line(&entity.kind), entity.mentions.len());
        let concept =
            entity.concept.as_deref().map(|id| format!("  {}", one_line(id))).unwrap_or_default();
        writeln!(
            output,
            "  {score}{style}{name:name_width$}{style:#}  {FAINT}{kind:kind_width$} {count:>3}×{concept}{FAINT:#}"
        )?;
        entity.focus_reason.iter().try_for_each(|reason| write_reason(output, reason))?;
    }
    Ok(())
}
