//! Which inputs a corpus run has yet to work on.

use std::path::{Path, PathBuf};

use focalis::io::{InputFile, list_files};
use serde_json::{Value, json};

use super::digest;
use super::folder::Folder;
use crate::intake::Intake;
use crate::output::refuse_replacing;
use crate::{Failure, Result, latest, messages};

pub struct Task {
    pub file: InputFile,
    /// Its output's path within the folder.
    pub output: PathBuf,
    /// For each of its records, whether it is the latest; if that was asked for.
    pub kept: Option<Vec<bool>>,
    pub bytes: u64,
}

/// The files of the inputs, less those in the folder of the outputs.
pub fn input_files(records: &mut Intake, folder: &Path) -> Result<Vec<InputFile>> {
    if records.paths.is_empty() || records.paths.iter().any(|path| path == Path::new("-")) {
        let cause = "a folder gets one output for each input file, so it needs files to read";
        return Err(Failure::WrongCall(format!("{}: {cause}", folder.display())));
    }
    refuse_replacing(folder, &records.paths)?;
    let (own, mut warnings) = (folder.canonicalize().ok(), Vec::new());
    let is_own = |path: &Path| own.is_some() && path.canonicalize().ok() == own;
    let files = list_files(&records.paths, &records.options, is_own, |doubt| warnings.push(doubt));
    records.warn(warnings);
    files.map_err(Failure::library)
}

/// A task for each file.
pub fn tasks(files: Vec<InputFile>, outputs: &[PathBuf], records: &Intake) -> Result<Vec<Task>> {
    let readers = files.iter().map(|file| records.reader_of(file));
    let kept = records.keeps_latest.then(|| latest::choose(readers, records.skips_bad));
    let mut kept = kept.transpose()?.into_iter().flatten();
    let task = |(file, output): (InputFile, &PathBuf)| {
        let bytes = file.path.metadata().map_or(0, |file| file.len());
        Task { file, output: output.clone(), kept: kept.next(), bytes }
    };
    Ok(files.into_iter().zip(outputs).map(task).collect())
}

/// Drops the tasks whose receipts match their input and `run`.
pub fn drop_finished(tasks: &mut Vec<Task>, folder: &Folder, run: &Value) {
    let bar = messages::progress_bar("{wide_bar} checking file {pos} of {len}");
    let (all, mut stale, mut skipped) = (tasks.len(), 0, 0);
    bar.set_length(all as u64);
    tasks.retain(|task| {
        bar.inc(1);
        let Some(receipt) = folder.receipt(&task.output) else { return true };
        let is_stale = receipt.run != *run || receipt.input != task.describe_input();
        stale += usize::from(is_stale);
        skipped += if is_stale { 0 } else { receipt.records.skipped };
        is_stale
    });
    let (done, new) = (all - tasks.len(), tasks.len() - stale);
    messages::say(format_args!("files: {all}, up to date {done}, stale {stale}, new {new}"));
    if skipped > 0 {
        messages::warn(format_args!("skipped in the files that are up to date: {skipped}"));
    }
}

impl Task {
    /// A file that cannot be read has no digest, and reading it will tell why.
    pub fn describe_input(&self) -> Value {
        let of = |path: &PathBuf| digest::of_file(path).ok();
        let InputFile { name, path, texts, .. } = &self.file;
        let mut input = json!({"name": name.to_string_lossy(), "sha256": of(path)});
        if !texts.is_empty() {
            input["texts"] = texts.iter().map(of).collect();
        }
        if let Some(kept) = &self.kept {
            let kept: Vec<u8> = kept.iter().map(|&is_kept| is_kept.into()).collect();
            input["kept"] = digest::of_all(&[kept]).into();
        }
        input
    }
}
