//! Trains and scores the discourse tagger; `models/discourse/README.md` has the commands.
//!
//! A file has a clause, a tab and its roles (joined by `|`) on each line, and a blank line between
//! paragraphs.

use std::error::Error;
use std::path::Path;

use focalis_doc::Discourse;
use focalis_focus::{Clause, DiscourseTagger};
use focalis_nn::ModelFiles;
use focalis_nn::training::Run;

fn read(paths: &[String]) -> Result<Vec<Vec<Clause>>, Box<dyn Error>> {
    let mut paragraphs = Vec::new();
    for path in paths {
        let content = std::fs::read_to_string(path).map_err(|cause| format!("{path}: {cause}"))?;
        let lines: Vec<_> = content.lines().zip(1..).collect();
        for lines in
            lines.split(|(line, _)| line.trim().is_empty()).filter(|lines| !lines.is_empty())
        {
            let clauses = lines.iter().map(|(line, number)| {
                clause(line)
                    .ok_or_else(|| format!("{path}, line {number}: no clause, tab and role"))
            });
            paragraphs.push(clauses.collect::<Result<_, _>>()?);
        }
    }
    Ok(paragraphs)
}

fn clause(line: &str) -> Option<Clause> {
    let (text, names) = line.rsplit_once('\t')?;
    let role = |name: &str| Discourse::ALL.into_iter().find(|role| role.name() == name.trim());
    Some(Clause { text: text.into(), roles: names.split('|').map(role).collect::<Option<_>>()? })
}

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [verb, folder, files @ ..] if verb == "train" && !files.is_empty() => {
            let names =
                files.iter().filter_map(|file| Some(Path::new(file).file_name()?.to_str()?.into()));
            let run = Run { folder: folder.into(), train_files: names.collect(), ..Run::default() };
            Ok(DiscourseTagger::train(&read(files)?, &run)?)
        }
        [verb, folder, files @ ..] if verb == "score" && !files.is_empty() => {
            let (tagger, paragraphs) =
                (DiscourseTagger::load(&ModelFiles::read(Path::new(folder))?)?, read(files)?);
            let right: usize =
                paragraphs.iter().map(|paragraph| tagger.count_right(paragraph)).sum();
            let all: usize = paragraphs.iter().map(Vec::len).sum();
            println!("{right} of {all} clauses right: {:.1}%", 100.0 * right as f64 / all as f64);
            Ok(())
        }
        _ => Err("usage: discourse train|score MODEL_FOLDER FILE...".into()),
    }
}
