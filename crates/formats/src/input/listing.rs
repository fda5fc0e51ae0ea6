//! The files of some inputs one by one, for work that keeps them apart.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::archive::Kind;
use super::collection::{Collection, files_under};
use super::file::choose_format;
use super::source::peek;
use super::{ReadOptions, Source};
use crate::error::{Fault, Reach};
use crate::{Format, ReadError};

/// A file or archive that holds records.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// Where it is.
    pub path: PathBuf,
    /// Its path within the folder that was named, or else its name.
    pub name: PathBuf,
    /// The text files that its annotations refer to.
    pub texts: Vec<PathBuf>,
    /// Absent for an archive, and for a file whose fault reading will report.
    pub format: Option<Format>,
}

/// Lists the files that reading `inputs` would read, in that order, leaving out those in folders
/// that `is_excluded`. `passed_over` hears of those that are no documents.
pub fn list_files(
    inputs: &[PathBuf],
    options: &ReadOptions,
    is_excluded: impl Fn(&Path) -> bool,
    mut passed_over: impl FnMut(ReadError),
) -> Result<Vec<InputFile>, ReadError> {
    let (named, mut files) = (Collection::of_paths(None, inputs.into()), Vec::new());
    for input in inputs {
        let fail = |fault: Fault| fault.in_input(input.display());
        let kind = input.metadata().map_err(|error| fail(error.into()))?;
        if kind.is_file() {
            let name = Path::new(input.file_name().unwrap_or_default());
            files.extend(describe(input, name, &named, options).map_err(fail)?);
            continue;
        }
        if !kind.is_dir() {
            return Err(fail(Fault::new("it is a pipe or a device, which can be read only once")));
        }
        let paths = files_under(input, &is_excluded).map_err(fail)?;
        let folder = Collection::of_paths(Some(input.display().to_string()), paths[..].into());
        let before = files.len();
        for path in &paths {
            match describe(path, path.strip_prefix(input).unwrap_or(path), &folder, options) {
                Ok(file) => files.extend(file),
                Err(fault) => passed_over(fault.passed_over().in_input(path.display())),
            }
        }
        if files.len() == before {
            return Err(fail(Fault::new("it holds no documents")));
        }
    }
    Ok(files)
}

/// Nothing for the text of another file's annotations. It fails only for what a folder may hold
/// besides documents.
fn describe(
    path: &Path,
    name: &Path,
    collection: &Collection,
    options: &ReadOptions,
) -> Result<Option<InputFile>, Fault> {
    let mut file =
        InputFile { path: path.into(), name: name.into(), texts: Vec::new(), format: None };
    let Ok((head, stream)) = File::open(path).and_then(|opened| peek(Box::new(opened))) else {
        return Ok(Some(file));
    };
    if Kind::of(&head).is_some() {
        return Ok(Some(file));
    }
    let chosen = Source::open(stream).and_then(|(_, head)| {
        choose_format(&String::from_utf8_lossy(&head), path, collection, options)
    });
    match chosen {
        Ok(None) => return Ok(None),
        Ok(format) => file.format = format,
        Err(fault) if fault.reach == Reach::Foreign && collection.name.is_some() => {
            return Err(fault);
        }
        Err(_) => {}
    }
    if file.format.is_some_and(Format::is_stand_off) {
        file.texts = collection.companions().texts_of(path);
    }
    Ok(Some(file))
}
