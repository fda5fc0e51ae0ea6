//! Standard output when it is a terminal, which must not obey what a document says.

use std::io::{self, Write};

use focalis::io::printable;

/// Escapes control characters, a line at a time so that no character is cut in two.
#[derive(Default)]
pub struct Terminal {
    unwritten: Vec<u8>,
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unwritten.extend(bytes);
        if let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') {
            let rest = self.unwritten.split_off(self.unwritten.len() - bytes.len() + last + 1);
            let lines = std::mem::replace(&mut self.unwritten, rest);
            io::stdout().write_all(printable(&String::from_utf8_lossy(&lines)).as_bytes())?;
        }
        Ok(bytes.len())
    }

    /// Every format ends its last line, so nothing is held back in the end.
    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
