//! The name of each input's output.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use focalis::io::InputFile;

use crate::{Failure, Result};

/// `a/b.xml.gz` gives `a/b.jsonl`. Inputs that differ only in their endings keep those.
pub fn of_outputs(files: &[InputFile], ending: &str) -> Result<Vec<PathBuf>> {
    let mut namesakes: HashMap<String, usize> = HashMap::new();
    for file in files {
        *namesakes.entry(folded(&without_endings(&file.name))).or_default() += 1;
    }
    let mut taken = HashMap::new();
    let name_of = |InputFile { name, path, .. }: &InputFile| {
        let short = without_endings(name);
        let base = if namesakes[&folded(&short)] == 1 { &short } else { name };
        let output = base.with_added_extension(ending);
        match taken.insert(folded(&output), path.clone()) {
            None => Ok(output),
            Some(other) => Err(Failure::WrongCall(format!(
                "{} and {} would both be written to {}; name the folder above them as the input",
                other.display(),
                path.display(),
                output.display()
            ))),
        }
    };
    files.iter().map(name_of).collect()
}

/// The name that an input's output has when `output` is not the one.
pub fn alternative(input: &Path, output: &Path, ending: &str) -> PathBuf {
    let short = without_endings(input).with_added_extension(ending);
    if short == output { input.with_added_extension(ending) } else { short }
}

/// Some file systems ignore case.
fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

fn without_endings(name: &Path) -> PathBuf {
    let strip = |name: PathBuf, is_ending: fn(&str) -> bool| {
        let ending = name.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        if ending.is_some_and(|ending| is_ending(&ending)) { name.with_extension("") } else { name }
    };
    let name = strip(name.to_owned(), |ending| ending == "gz");
    let name = strip(name, |ending| ending.starts_with(char::is_alphabetic));
    strip(name, |ending| ending == "bioc")
}
