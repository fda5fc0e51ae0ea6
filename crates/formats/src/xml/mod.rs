//! Streaming over the records of an XML file, holding one record's tree at a time.

mod element;
mod entities;
mod inline;

use std::collections::VecDeque;

use focalis_doc::Record;
use quick_xml::XmlVersion;
use quick_xml::errors::Error;
use quick_xml::events::{BytesStart, Event};

use crate::error::Fault;
use crate::reader::Parser;
use crate::source::Source;
pub(crate) use element::{Element, Node};
use entities::Entities;
pub(crate) use inline::Line;

/// Real articles stay under 50, and the walks over a tree recurse.
const DEPTH_LIMIT: usize = 256;

/// How a format lays out its records.
pub(crate) struct Layout {
    pub name: &'static str,
    /// The elements that hold records.
    pub sets: &'static [&'static str],
    pub records: &'static [&'static str],
    pub convert: fn(&Element) -> Vec<Record>,
}

impl Layout {
    pub fn knows(&self, element: &str) -> bool {
        self.sets.contains(&element) || self.records.contains(&element)
    }
}

pub(crate) struct XmlParser {
    reader: quick_xml::Reader<Source>,
    layout: &'static Layout,
    entities: Entities,
    /// The names of the sets that are open.
    sets: Vec<String>,
    pending: VecDeque<Record>,
    has_root: bool,
}

impl Parser for XmlParser {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        while self.pending.is_empty() {
            let Some((line, element)) = self.next_element(warnings)? else {
                return Ok(None);
            };
            if self.layout.records.contains(&element.name.as_str()) {
                self.pending.extend((self.layout.convert)(&element));
            } else {
                let start: String = element.text().chars().take(120).collect();
                warnings.push(Fault::at(
                    line,
                    format!("<{}> is no record and was passed over: {start:?}", element.name),
                ));
            }
        }
        Ok(self.pending.pop_front())
    }
}

impl XmlParser {
    pub fn new(source: Source, layout: &'static Layout) -> Self {
        let mut reader = quick_xml::Reader::from_reader(source);
        reader.config_mut().expand_empty_elements = true;
        Self {
            reader,
            layout,
            entities: Entities::default(),
            sets: Vec::new(),
            pending: VecDeque::new(),
            has_root: false,
        }
    }

    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.reader.get_ref().line(), cause)
    }

    fn cut_off(&self, inside: &str) -> Fault {
        self.fault(format!("the file is cut off: it ends inside <{inside}>"))
    }

    fn event<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>, Fault> {
        buffer.clear();
        self.reader.read_event_into(buffer).map_err(|error| match error {
            Error::Io(error) => self.reader.get_ref().fault(&error),
            Error::Syntax(error) => self.fault(format!("the XML is cut off or malformed: {error}")),
            Error::Encoding(_) => {
                self.fault("not UTF-8, and the XML declaration names no other encoding")
            }
            error => self.fault(format!("malformed XML: {error}")),
        })
    }

    /// The next element that is not a set, with its first line. Several roots may follow each other.
    fn next_element(
        &mut self,
        warnings: &mut Vec<Fault>,
    ) -> Result<Option<(usize, Element)>, Fault> {
        let mut buffer = Vec::new();
        loop {
            self.reader.get_mut().begin_record();
            self.entities.begin_record();
            match self.event(&mut buffer)? {
                Event::Start(tag) => {
                    let element = self.element(&tag)?;
                    if self.sets.is_empty() && !self.layout.knows(&element.name) {
                        return Err(self.fault(format!(
                            "not {}: its root is <{}>",
                            self.layout.name, element.name
                        )));
                    }
                    self.has_root = true;
                    if !self.layout.sets.contains(&element.name.as_str()) {
                        return Ok(Some((
                            self.reader.get_ref().line(),
                            self.fill(element, warnings)?,
                        )));
                    }
                    self.sets.push(element.name);
                }
                Event::End(_) => drop(self.sets.pop()),
                Event::DocType(doctype) => self.entities.declare(&doctype),
                Event::Text(text) if !text.trim_start_matches('\u{feff}').trim().is_empty() => {
                    return Err(self.fault(format!(
                        "not {}: text stands outside any record",
                        self.layout.name
                    )));
                }
                Event::Eof => {
                    return match self.sets.last() {
                        Some(set) => Err(self.cut_off(set)),
                        None if !self.has_root => {
                            Err(self.fault("the file is cut off: it has no element"))
                        }
                        None => Ok(None),
                    };
                }
                _ => {}
            }
        }
    }

    fn element(&self, tag: &BytesStart) -> Result<Element, Fault> {
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            let resolve = quick_xml::escape::resolve_html5_entity;
            // An unknown entity in an attribute is no reason to lose the record.
            let value = attribute
                .normalized_value_with(XmlVersion::Implicit1_0, 1, resolve)
                .unwrap_or(attribute.value.clone());
            Ok((attribute.key.local_name().into_inner().to_owned(), value.into_owned()))
        });
        let attributes = attributes
            .collect::<Result<_, Error>>()
            .map_err(|e| self.fault(format!("malformed XML: {e}")))?;
        Ok(Element {
            name: tag.local_name().into_inner().to_owned(),
            attributes,
            children: Vec::new(),
        })
    }

    /// Reads the content of `current`, whose start tag was the last event.
    fn fill(&mut self, mut current: Element, warnings: &mut Vec<Fault>) -> Result<Element, Fault> {
        let (mut ancestors, mut buffer) = (Vec::new(), Vec::new());
        loop {
            match self.event(&mut buffer)? {
                Event::Start(_) if ancestors.len() >= DEPTH_LIMIT => {
                    return Err(
                        self.fault(format!("elements nest deeper than the limit of {DEPTH_LIMIT}"))
                    );
                }
                Event::Start(tag) => {
                    ancestors.push(std::mem::replace(&mut current, self.element(&tag)?))
                }
                Event::End(_) => match ancestors.pop() {
                    Some(parent) => {
                        let child = std::mem::replace(&mut current, parent);
                        current.children.push(Node::Element(child));
                    }
                    None => return Ok(current),
                },
                Event::Text(text) => current.push_text(&text),
                Event::CData(text) => current.push_text(&text),
                Event::GeneralRef(name) => {
                    let text = self.entities.resolve(&name).map_err(|cause| self.fault(cause))?;
                    current.push_text(&text.unwrap_or_else(|| {
                        warnings.push(self.fault(format!(
                            "the entity &{}; is unknown or external, and stays as written",
                            &*name
                        )));
                        format!("&{};", &*name)
                    }));
                }
                Event::Eof => return Err(self.cut_off(&current.name)),
                _ => {}
            }
        }
    }
}
