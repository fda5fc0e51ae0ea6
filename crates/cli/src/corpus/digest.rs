//! SHA-256 of files, by which a change is noticed. Times do not survive copying, so they are not used.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use ring::digest::{Context, SHA256};
use walkdir::WalkDir;

use crate::{Failure, Result};

fn hexadecimal(context: Context) -> String {
    context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn of_all(parts: &[impl AsRef<[u8]>]) -> String {
    let mut context = Context::new(&SHA256);
    parts.iter().for_each(|part| context.update(part.as_ref()));
    hexadecimal(context)
}

pub fn of_file(path: &Path) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut context = Context::new(&SHA256);
    while let bytes @ [_, ..] = file.fill_buf()? {
        context.update(bytes);
        let count = bytes.len();
        file.consume(count);
    }
    Ok(hexadecimal(context))
}

/// That of a file, or of the digests of a folder's files in the order of their names.
pub fn of_path(path: &Path) -> Result<String> {
    let fail = |cause| Failure::Read { path: path.to_owned(), cause };
    if path.is_file() {
        return of_file(path).map_err(fail);
    }
    if !path.is_dir() {
        return Err(fail(io::Error::other("a run into a folder needs a file here, not a pipe")));
    }
    let mut digests = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|cause| fail(cause.into()))?;
        if entry.file_type().is_file() {
            digests.push(of_path(entry.path())?);
        }
    }
    Ok(of_all(&digests))
}
