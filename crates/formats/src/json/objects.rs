//! Streaming over the objects of a JSON file, holding one at a time.
//!
//! serde_json streams only values that follow each other, and not the items of an array.

use std::io::BufRead;
use std::marker::PhantomData;

use focalis_doc::Record;
use serde::de::DeserializeOwned;

use crate::error::Fault;
use crate::input::{Parser, Source};
use crate::text::decode;

const DEPTH_LIMIT: usize = 128;

/// Parses one value that begins on `line`.
pub(super) fn parse<T: DeserializeOwned>(json: &str, line: usize) -> Result<T, Fault> {
    serde_json::from_str(json).map_err(|error| {
        let (message, column) = (error.to_string(), error.column());
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let cause = match () {
            () if error.is_eof() => {
                "the JSON ends early: it is cut off, or runs over several lines".into()
            }
            () if error.is_data() => format!("not a record of this format: {message}"),
            () => format!("not JSON: {message} at column {column}"),
        };
        Fault::in_record(line + error.line().saturating_sub(1), cause)
    })
}

/// Follows strings and brackets, a byte at a time.
#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Nesting {
    /// Whether `byte` stands outside all strings.
    fn pass(&mut self, byte: u8) -> bool {
        match byte {
            _ if std::mem::take(&mut self.is_escaped) => {}
            b'\\' if self.in_string => self.is_escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        !self.in_string && byte != b'"'
    }
}

/// The key that `json` ends with, given that a colon comes next.
fn last_key(json: &[u8]) -> Option<&str> {
    let quoted = json.trim_ascii_end().strip_suffix(b"\"")?;
    str::from_utf8(&quoted[memchr::memrchr(b'"', quoted)? + 1..]).ok()
}

/// The keys of the object that `head` begins with, as far as it goes.
pub(super) fn keys_of(head: &str) -> Vec<&str> {
    let (mut nesting, mut keys) = (Nesting::default(), Vec::new());
    for (at, byte) in head.bytes().enumerate() {
        match (nesting.pass(byte), nesting.depth) {
            (_, 0) => break,
            (true, 1) if byte == b':' => keys.extend(last_key(&head.as_bytes()[..at])),
            _ => {}
        }
    }
    keys
}

/// The objects of a file, whether they follow each other, stand in arrays, or are wrapped.
pub(crate) struct Objects<T, F> {
    source: Source,
    /// An object with a list under one of these keys is only a wrapper of that list.
    wrappers: &'static [&'static str],
    /// For each open array, whether it is a wrapper's.
    open: Vec<bool>,
    convert: F,
    parsed: PhantomData<fn() -> T>,
}

impl<T, F: FnMut(T, usize, &mut Vec<Fault>) -> Result<Record, Fault>> Objects<T, F> {
    /// `convert` gets each object with the line on which it begins.
    pub fn new(source: Source, wrappers: &'static [&'static str], convert: F) -> Self {
        Self { source, wrappers, open: Vec::new(), convert, parsed: PhantomData }
    }

    fn fault(&self, cause: &str) -> Fault {
        Fault::at(self.source.line(), cause)
    }

    /// Consumes bytes up to and including the first that `stops`, and returns that one.
    fn scan(&mut self, mut stops: impl FnMut(u8) -> bool) -> Result<Option<u8>, Fault> {
        loop {
            let available = match self.source.fill_buf() {
                Ok([]) => return Ok(None),
                Ok(available) => available,
                Err(error) => return Err(self.source.fault(&error)),
            };
            let stop = available.iter().position(|&byte| stops(byte));
            let (count, byte) =
                (stop.map_or(available.len(), |at| at + 1), stop.map(|at| available[at]));
            self.source.consume(count);
            if byte.is_some() {
                return Ok(byte);
            }
        }
    }

    /// Reads on in an open object: to its end, or to the start of a wrapped list (`None`).
    fn rest_of_object(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        let (mut nesting, mut bytes) = (Nesting { depth: 1, ..Nesting::default() }, vec![b'{']);
        let wrappers = self.wrappers;
        let stop = self.scan(|byte| {
            let opens_list = nesting.pass(byte) && byte == b'[' && nesting.depth == 2;
            let key =
                opens_list.then(|| last_key(bytes.trim_ascii_end().strip_suffix(b":")?)).flatten();
            let is_wrapped = key.is_some_and(|key| wrappers.contains(&key));
            bytes.push(byte);
            is_wrapped || nesting.depth == 0
        })?;
        match stop {
            Some(b'[') => self.open.push(true),
            Some(_) => return Ok(Some(bytes)),
            None => return Err(self.fault("the file is cut off: it ends inside an object")),
        }
        Ok(None)
    }

    fn next_object(&mut self) -> Result<Option<(usize, Vec<u8>)>, Fault> {
        while self.open.len() <= DEPTH_LIMIT {
            self.source.begin_record();
            match self.scan(|byte| !byte.is_ascii_whitespace() && byte != b',')? {
                Some(b'{') => {
                    let line = self.source.line();
                    if let Some(bytes) = self.rest_of_object()? {
                        return Ok(Some((line, bytes)));
                    }
                }
                Some(b'[') => self.open.push(false),
                Some(b']') if !self.open.is_empty() => {
                    if self.open.pop() == Some(true) {
                        self.rest_of_object()?;
                    }
                }
                Some(_) => return Err(self.fault("not JSON, or a value that is no object")),
                None if self.open.is_empty() => return Ok(None),
                None => return Err(self.fault("the file is cut off: it ends inside an array")),
            }
        }
        Err(self.fault(&format!("arrays nest deeper than the limit of {DEPTH_LIMIT}")))
    }
}

impl<T: DeserializeOwned, F> Parser for Objects<T, F>
where
    F: FnMut(T, usize, &mut Vec<Fault>) -> Result<Record, Fault> + Send,
{
    fn next_record(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<Record>, Fault> {
        let Some((line, bytes)) = self.next_object()? else { return Ok(None) };
        (self.convert)(parse(&decode(bytes, line, warnings)?, line)?, line, warnings).map(Some)
    }
}
