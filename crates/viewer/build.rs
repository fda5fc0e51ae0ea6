//! Joins each page's modules into one script, so that building needs no bundler.
//!
//! The modules come to share one scope, so their top-level names must differ.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=web");
    let output = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for page in fs::read_dir("web/pages")? {
        let (page, mut script) = (page?, String::new());
        append_module(&page.path(), &mut Vec::new(), &mut script)?;
        fs::write(output.join(page.file_name()), script)?;
    }
    Ok(())
}

/// Appends a module after those that it imports, without its comments on types.
fn append_module(path: &Path, seen: &mut Vec<PathBuf>, script: &mut String) -> io::Result<()> {
    let path = path.canonicalize()?;
    if seen.contains(&path) {
        return Ok(());
    }
    seen.push(path.clone());
    let source = fs::read_to_string(&path)?;
    let mut is_in_comment = false;
    for line in source.lines() {
        let code = line.trim();
        is_in_comment |= code == "/**" || (code.starts_with("/** ") && code.ends_with("*/"));
        if is_in_comment {
            is_in_comment = !code.ends_with("*/");
        } else if line.starts_with("import ") {
            let unread =
                || io::Error::other(format!("{}: an import takes one line", path.display()));
            let name = line.split('"').nth(1).ok_or_else(unread)?;
            append_module(&path.with_file_name(name), seen, script)?;
        } else if !code.is_empty() {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    Ok(())
}
