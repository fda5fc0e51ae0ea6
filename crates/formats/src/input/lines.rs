//! Decoded, numbered lines.

use std::io::BufRead;

use super::Source;
use crate::error::{Fault, Reach, describe};
use crate::text::decode;

pub(crate) struct Lines {
    source: Source,
    terminator: u8,
    number: usize,
    is_whole: bool,
    has_crlf: bool,
    held: Option<String>,
    has_warned: bool,
    /// What a line that cannot be decoded spoils.
    reach: Reach,
}

impl Lines {
    /// `head` tells whether lines end in a bare carriage return, as Excel on a Mac may write them.
    pub fn new(source: Source, head: &str) -> Self {
        let terminator = if head.matches('\r').count()
            > head.matches('\n').count()
                + head.matches("\r\r\n").count()
                + head.matches("\r\n").count()
        {
            b'\r'
        } else {
            b'\n'
        };
        Self {
            source,
            terminator,
            number: 0,
            is_whole: true,
            has_crlf: head.contains("\r\n"),
            held: None,
            has_warned: false,
            reach: Reach::Input,
        }
    }

    /// Says that each line is a whole record, so that reading can go on after any.
    pub fn one_record_each(self) -> Self {
        Self { reach: Reach::Record, ..self }
    }

    /// The number of the line that was read last.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether that line had its line end.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    pub fn has_crlf(&self) -> bool {
        self.has_crlf
    }

    pub fn begin_record(&mut self) {
        self.source.begin_record();
    }

    /// Makes the line just read the next one again.
    pub fn put_back(&mut self, line: String) {
        self.held = Some(line);
    }

    /// The next line, without its line end.
    pub fn next(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<String>, Fault> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let mut bytes = Vec::new();
        let read = self.source.read_until(self.terminator, &mut bytes);
        if read.map_err(|error| Fault::at(self.number + 1, describe(&error)))? == 0 {
            return Ok(None);
        }
        self.number += 1;
        self.is_whole = bytes.pop_if(|last| *last == self.terminator).is_some();
        while bytes.pop_if(|last| *last == b'\r').is_some() {}
        // Files that were joined with `cat` keep their byte-order marks.
        if bytes.starts_with("\u{feff}".as_bytes()) {
            bytes.drain(..3);
        }
        let mut doubts = Vec::new();
        let line = decode(bytes, self.number, &mut doubts)
            .map_err(|fault| Fault { reach: self.reach, ..fault })?;
        if !self.has_warned && !doubts.is_empty() {
            self.has_warned = true;
            warnings.append(&mut doubts);
        }
        Ok(Some(line))
    }

    pub fn is_at_end(&mut self, warnings: &mut Vec<Fault>) -> Result<bool, Fault> {
        self.held = self.next(warnings)?;
        Ok(self.held.is_none())
    }

    /// The next line that is not blank, which begins a record.
    pub fn next_filled(&mut self, warnings: &mut Vec<Fault>) -> Result<Option<String>, Fault> {
        loop {
            self.begin_record();
            match self.next(warnings)? {
                Some(line) if line.trim().is_empty() => {}
                line => return Ok(line),
            }
        }
    }

    /// The numbered lines from here up to the first that `begins_next` says is another record's.
    pub fn until(
        &mut self,
        warnings: &mut Vec<Fault>,
        mut begins_next: impl FnMut(&str) -> bool,
    ) -> Result<Vec<(usize, String)>, Fault> {
        let mut lines = Vec::new();
        while let Some(line) = self.next(warnings)? {
            if begins_next(&line) {
                self.put_back(line);
                break;
            }
            // Short lines cost far more memory than their bytes.
            self.source.charge(size_of::<(usize, String)>());
            lines.push((self.number, line));
        }
        Ok(lines)
    }
}
