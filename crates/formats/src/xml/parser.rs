//! From XML events to one tree a record.
//!
//! End tags are matched here and not by quick-xml, so that reading can go on after a broken record.

use std::collections::VecDeque;

use focalis_doc::Record;
use quick_xml::XmlVersion;
use quick_xml::errors::Error;
use quick_xml::events::{BytesStart, Event};

use super::entities::Entities;
use super::{Element, Layout, Node};
use crate::error::{Fault, Reach, excerpt};
use crate::input::{Parser, Source};

/// Real articles stay under 50, and the walks over a tree recurse.
const DEPTH_LIMIT: usize = 256;

pub(crate) struct XmlParser {
    reader: quick_xml::Reader<Source>,
    layout: &'static Layout,
    entities: Entities,
    /// The names of the sets that are open.
    sets: Vec<String>,
    pending: VecDeque<Record>,
    has_root: bool,
    /// The name of a record that had a fault, while its remains are still to be passed over.
    broken: Option<String>,
    /// A record that began before the one above it had ended.
    begun: Option<Element>,
}

impl Parser for XmlParser {
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        while self.pending.is_empty() {
            let Some(element) = self.next_element(warnings)? else { return Ok(None) };
            let name = element.name.as_str();
            if self.layout.records.contains(&name) {
                self.pending.extend((self.layout.convert)(&element, warnings)?);
            } else if !self.layout.asides.contains(&name) && !self.layout.unread.contains(&name) {
                let cause = format!(
                    "<{name}> is no record and was passed over: {}",
                    excerpt(&element.text())
                );
                warnings.push(Fault::at(element.line, cause));
            }
        }
        Ok(self.pending.pop_front())
    }
}

impl XmlParser {
    pub fn new(source: Source, layout: &'static Layout) -> Self {
        let mut reader = quick_xml::Reader::from_reader(source);
        let config = reader.config_mut();
        (config.expand_empty_elements, config.check_end_names, config.allow_unmatched_ends) =
            (true, false, true);
        let (entities, sets, pending) = Default::default();
        Self { reader, layout, entities, sets, pending, has_root: false, broken: None, begun: None }
    }

    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at(self.reader.get_ref().line(), cause)
    }

    fn malformed(&self, cause: impl std::fmt::Display) -> Fault {
        Fault { reach: Reach::Record, ..self.fault(format!("malformed XML: {cause}")) }
    }

    fn cut_off(&self, inside: &str) -> Fault {
        self.fault(format!("the file is cut off: it ends inside <{inside}>"))
    }

    fn event<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>, Fault> {
        buffer.clear();
        self.reader.read_event_into(buffer).map_err(|error| match error {
            Error::Io(error) => self.reader.get_ref().fault(&error),
            Error::IllFormed(error) => self.malformed(error),
            Error::Encoding(_) => {
                self.fault("not UTF-8, and the XML declaration names no other encoding")
            }
            error => self.fault(format!("the XML is cut off or malformed: {error}")),
        })
    }

    /// The next element that is not a set. Several roots may follow each other.
    pub fn next_element(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Element>, Fault> {
        self.pass_broken()?;
        let Some(element) =
            self.begun.take().map_or_else(|| self.next_start(), |begun| Ok(Some(begun)))?
        else {
            return Ok(None);
        };
        self.broken = Some(element.name.clone());
        let filled = self.fill(element, warnings)?;
        self.broken = None;
        Ok(Some(filled))
    }

    fn pass_broken(&mut self) -> Result<(), Fault> {
        let mut buffer = Vec::new();
        while let Some(name) = self.broken.take().filter(|_| self.begun.is_none()) {
            match self.event(&mut buffer) {
                Ok(Event::End(tag)) if tag.local_name().into_inner() == name => {}
                Ok(Event::Start(tag)) if tag.local_name().into_inner() == name => {
                    self.begun = Some(self.element(&tag)?)
                }
                Ok(Event::Eof) => return Err(self.cut_off(&name)),
                Err(fault) if fault.reach != Reach::Record => return Err(fault),
                _ => self.broken = Some(name),
            }
        }
        Ok(())
    }

    fn next_start(&mut self) -> Result<Option<Element>, Fault> {
        let (mut buffer, layout) = (Vec::new(), self.layout);
        loop {
            self.reader.get_mut().begin_record();
            self.entities.begin_record();
            match self.event(&mut buffer)? {
                Event::Start(tag) => {
                    let element = self.element(&tag)?;
                    let name = element.name.as_str();
                    if self.sets.is_empty() && !layout.knows(name) {
                        return Err(
                            self.fault(format!("not {}: its root is <{name}>", layout.name))
                        );
                    }
                    self.has_root = true;
                    if !layout.sets.contains(&name) && !layout.inner_sets.contains(&name) {
                        return Ok(Some(element));
                    }
                    self.check_depth(self.sets.len())?;
                    self.sets.push(element.name);
                }
                Event::End(tag) => {
                    let name = tag.local_name().into_inner();
                    if self.sets.pop_if(|set| set == name).is_none() {
                        return Err(self.fault(format!("malformed XML: </{name}> closes nothing")));
                    }
                }
                Event::DocType(doctype) => self.entities.declare(&doctype),
                Event::Text(text)
                    if !text
                        .trim_matches(|c: char| c == '\u{feff}' || c.is_whitespace())
                        .is_empty() =>
                {
                    return Err(
                        self.fault(format!("not {}: text stands outside any record", layout.name))
                    );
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

    fn check_depth(&self, depth: usize) -> Result<(), Fault> {
        match depth < DEPTH_LIMIT {
            true => Ok(()),
            false => {
                Err(self.fault(format!("elements nest deeper than the limit of {DEPTH_LIMIT}")))
            }
        }
    }

    fn element(&mut self, tag: &BytesStart) -> Result<Element, Fault> {
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            let resolve = quick_xml::escape::resolve_html5_entity;
            // An unknown entity in an attribute is no reason to lose the record.
            let value = attribute
                .normalized_value_with(XmlVersion::Implicit1_0, 1, resolve)
                .unwrap_or(attribute.value.clone());
            Ok((attribute.key.local_name().into_inner().to_owned(), value.into_owned()))
        });
        let attributes =
            attributes.collect::<Result<_, Error>>().map_err(|error| self.malformed(error))?;
        // A short tag costs far more memory than its bytes.
        self.reader.get_mut().charge(size_of::<Node>());
        let (name, line) = (tag.local_name().into_inner().to_owned(), self.reader.get_ref().line());
        Ok(Element { name, line, attributes, children: Vec::new() })
    }

    /// A record cannot hold another of its name, so the open one has lost its end.
    fn refuse_if_next_record(&mut self, tag: &BytesStart) -> Result<(), Fault> {
        let name = tag.local_name().into_inner();
        if self.broken.as_deref() != Some(name) || !self.layout.records.contains(&name) {
            return Ok(());
        }
        self.begun = Some(self.element(tag)?);
        Err(self.malformed(format!("<{name}> begins before the one above it has ended")))
    }

    /// Reads the content of `current`, whose start tag was the last event.
    fn fill(&mut self, mut current: Element, warnings: &mut Vec<Fault>) -> Result<Element, Fault> {
        let (mut ancestors, mut buffer) = (Vec::new(), Vec::new());
        loop {
            match self.event(&mut buffer)? {
                Event::Start(tag)
                    if self.layout.unread.contains(&tag.local_name().into_inner()) =>
                {
                    self.skip(tag.local_name().into_inner())?;
                }
                Event::Start(tag) => {
                    self.check_depth(ancestors.len())?;
                    self.refuse_if_next_record(&tag)?;
                    ancestors.push(std::mem::replace(&mut current, self.element(&tag)?));
                }
                Event::End(tag) if tag.local_name().into_inner() != current.name => {
                    let found = tag.local_name().into_inner();
                    self.broken.take_if(|record| record == found);
                    return Err(self
                        .malformed(format!("</{found}> stands where </{}> is due", current.name)));
                }
                Event::End(_) => match ancestors.pop() {
                    Some(parent) => {
                        let child = std::mem::replace(&mut current, parent);
                        current.children.push(Node::Element(child));
                    }
                    None => return Ok(current),
                },
                Event::Text(text) => current.push_text(&text.xml10_content()),
                Event::CData(text) => current.push_text(&text.xml10_content()),
                Event::GeneralRef(name) => current.push_text(&self.resolve(&name, warnings)?),
                Event::Eof => return Err(self.cut_off(&current.name)),
                _ => {}
            }
        }
    }

    /// Passes over the content of an element whose start tag was the last event.
    fn skip(&mut self, name: &str) -> Result<(), Fault> {
        let (mut depth, mut buffer) = (1, Vec::new());
        while depth > 0 {
            match self.event(&mut buffer)? {
                Event::Start(tag) if tag.local_name().into_inner() == name => depth += 1,
                Event::Start(tag) => self.refuse_if_next_record(&tag)?,
                Event::End(tag) => match tag.local_name().into_inner() {
                    found if found == name => depth -= 1,
                    found if self.broken.take_if(|record| record == found).is_some() => {
                        return Err(
                            self.malformed(format!("</{found}> stands where </{name}> is due"))
                        );
                    }
                    _ => {}
                },
                Event::Eof => return Err(self.cut_off(name)),
                _ => {}
            }
        }
        Ok(())
    }

    fn resolve(&mut self, name: &str, warnings: &mut Vec<Fault>) -> Result<String, Fault> {
        let text = self.entities.resolve(name).map_err(|cause| self.malformed(cause))?;
        Ok(text.unwrap_or_else(|| {
            warnings.push(self.fault(format!(
                "the entity &{name}; is unknown or external, and stays as written"
            )));
            format!("&{name};")
        }))
    }
}
