//! BioC's model as XML.

use std::io::{self, Write};

use focalis_doc::Record;

use super::model::{Annotation, Document, Infons, Location, Node, Passage, Relation};
use super::read::to_record;
use crate::annotations::plain;
use crate::error::Fault;
use crate::output::{Loss, Losses};
use crate::xml::{Element, Layout};

pub(crate) const LAYOUT: Layout = Layout {
    name: "BioC XML",
    sets: &["collection"],
    records: &["document"],
    unread: &["source", "date", "key"],
    asides: &["infon"],
    convert,
    ..Layout::NONE
};

pub(crate) const XML_START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
    <!DOCTYPE collection SYSTEM \"BioC.dtd\">\n\
    <collection>\n<source>Focalis</source>\n<date></date>\n<key></key>\n";
pub(crate) const XML_END: &str = "</collection>\n";

fn convert(element: &Element, warnings: &mut Vec<Fault>) -> Result<Vec<Record>, Fault> {
    let document = Document {
        id: element.text_at(&["id"]).unwrap_or_default(),
        infons: infons(element),
        passages: each(element, "passage", passage)?,
        annotations: each(element, "annotation", annotation)?,
        relations: each(element, "relation", relation)?,
        other: Infons::new(),
    };
    Ok(vec![to_record(document, element.line, warnings)?])
}

fn each<T>(
    parent: &Element,
    name: &str,
    read: fn(&Element) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    parent.all(name).into_iter().map(read).collect()
}

fn attribute(element: &Element, name: &str) -> String {
    element.attribute(name).unwrap_or_default().to_owned()
}

fn infons(parent: &Element) -> Infons {
    parent
        .all("infon")
        .into_iter()
        .map(|infon| (attribute(infon, "key"), infon.raw_text().into()))
        .collect()
}

fn number(element: &Element, name: &str, text: &str) -> Result<usize, Fault> {
    let fault = |_| {
        Fault::in_record(
            element.line,
            format!("the {name} of <{}> is {text:?}, and no whole number", element.name),
        )
    };
    text.trim().parse().map_err(fault)
}

fn passage(element: &Element) -> Result<Passage, Fault> {
    Ok(Passage {
        offset: number(
            element,
            "offset",
            &element.text_at(&["offset"]).unwrap_or_else(|| "0".into()),
        )?,
        infons: infons(element),
        text: element.first("text").map(Element::raw_text).unwrap_or_default(),
        sentences: each(element, "sentence", passage)?,
        annotations: each(element, "annotation", annotation)?,
        relations: each(element, "relation", relation)?,
    })
}

fn annotation(element: &Element) -> Result<Annotation, Fault> {
    let location = |at: &Element| {
        let part = |name| number(at, name, &attribute(at, name));
        Ok(Location { offset: part("offset")?, length: part("length")? })
    };
    Ok(Annotation {
        id: attribute(element, "id"),
        infons: infons(element),
        text: element.first("text").map(Element::raw_text),
        locations: each(element, "location", location)?,
        line: Some(element.line),
    })
}

fn relation(element: &Element) -> Result<Relation, Fault> {
    let node = |node: &Element| {
        Ok(Node { refid: attribute(node, "refid"), role: attribute(node, "role") })
    };
    Ok(Relation {
        id: attribute(element, "id"),
        infons: infons(element),
        nodes: each(element, "node", node)?,
    })
}

pub(crate) fn write_xml(
    output: &mut dyn Write,
    document: &Document,
    losses: &mut Losses,
) -> io::Result<()> {
    writeln!(output, "<document>\n<id>{}</id>", escape(&document.id, losses))?;
    write_infons(output, &document.infons, losses)?;
    for passage in &document.passages {
        write!(output, "<passage>")?;
        write_infons(output, &passage.infons, losses)?;
        writeln!(
            output,
            "<offset>{}</offset>\n<text>{}</text>",
            passage.offset,
            escape(&passage.text, losses)
        )?;
        for annotation in &passage.annotations {
            write!(output, "<annotation id=\"{}\">", annotation.id)?;
            write_infons(output, &annotation.infons, losses)?;
            for Location { offset, length } in &annotation.locations {
                write!(output, "<location offset=\"{offset}\" length=\"{length}\"/>")?;
            }
            // Its characters were counted with the passage.
            let quote =
                escape(annotation.text.as_deref().unwrap_or_default(), &mut Losses::default());
            writeln!(output, "<text>{quote}</text></annotation>")?;
        }
        writeln!(output, "</passage>")?;
    }
    for relation in &document.relations {
        write!(output, "<relation id=\"{}\">", relation.id)?;
        write_infons(output, &relation.infons, losses)?;
        for node in &relation.nodes {
            write!(
                output,
                "<node refid=\"{}\" role=\"{}\"/>",
                node.refid,
                escape(&node.role, losses)
            )?;
        }
        writeln!(output, "</relation>")?;
    }
    writeln!(output, "</document>")
}

fn write_infons(output: &mut dyn Write, infons: &Infons, losses: &mut Losses) -> io::Result<()> {
    infons.iter().try_for_each(|(key, value)| {
        write!(
            output,
            "<infon key=\"{}\">{}</infon>",
            escape(key, losses),
            escape(&plain(value), losses)
        )
    })
}

/// A character that XML forbids becomes a space, which keeps the offsets.
fn escape(text: &str, losses: &mut Losses) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\u{8}' | '\u{b}' | '\u{c}' | '\u{e}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    losses.add(Loss::ControlCharacters, text.matches(is_forbidden).count());
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).replace('\r', "&#13;")
}
