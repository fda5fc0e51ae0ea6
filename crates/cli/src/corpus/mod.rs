//! Corpus runs: one output for each input, and none made twice.

pub mod digest;
mod folder;
mod names;
mod pace;
mod plan;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use focalis::io::{InputFile, OutputFormat};
use serde_json::Value;

use crate::intake::Intake;
use crate::output::{Losses, warn_of};
use crate::stream::{Batch, Work};
use crate::totals::Totals;
use crate::{Failure, Result, messages};
use folder::{Folder, Receipt};
use pace::Pace;
use plan::Task;

/// Where in the run a batch lies.
struct Place {
    task: usize,
    /// The bytes of input up to its end.
    bytes: u64,
    /// What the receipt says of the input, if the batch is its last.
    finished_input: Option<Value>,
}

/// `run` describes all that the outputs depend on besides their inputs.
pub fn run(
    records: &mut Intake,
    (path, format): (&Path, OutputFormat),
    run: &Value,
    work: &Work,
) -> Result<Totals> {
    let no_ending =
        || Failure::WrongCall("the view goes to standard output only; leave out -o".into());
    let files = plan::input_files(records, path)?;
    let ending = format.ending().ok_or_else(no_ending)?;
    let outputs = names::of_outputs(&files, ending)?;
    refuse_replacing_any(&files, path, &outputs)?;
    let folder = Folder::claim(path, &outputs)?;
    remove_renamed(&folder, &files, &outputs, ending)?;
    let mut tasks = plan::tasks(files, &outputs, records)?;
    plan::drop_finished(&mut tasks, &folder, run);

    let mut pace = Pace::new(tasks.len(), tasks.iter().map(|task| task.bytes).sum());
    let (mut totals, mut losses, mut open) = (Totals::default(), Losses::new(), None);
    work.run(batches(records, &tasks), |Batch { records, totals: counted, mark }| {
        let name = &tasks[mark.task].output;
        let (mut output, mut own) = match open.take() {
            Some(open) => open,
            None => (folder.begin(name, format)?, Totals::default()),
        };
        output.write(&records)?;
        own += counted;
        totals += counted;
        pace.advance(counted.read(), mark.task, mark.bytes);
        match mark.finished_input {
            None => open = Some((output, own)),
            Some(input) => {
                for (loss, count) in folder.finish(name, output, [input, run.clone()], own)? {
                    *losses.entry(loss).or_default() += count;
                }
            }
        }
        Ok(())
    })?;
    warn_of(&losses);
    if let others @ [first, ..] = &folder.others(&outputs)[..] {
        let (count, first) = (others.len(), path.join(first));
        messages::warn(format_args!(
            "outputs of other inputs or formats are left as they are: {count}, such as {}",
            first.display()
        ));
    }
    Ok(totals)
}

/// An output is renamed when its input's namesake comes or goes, and the old one would repeat it.
fn remove_renamed(
    folder: &Folder,
    files: &[InputFile],
    outputs: &[PathBuf],
    ending: &str,
) -> Result<()> {
    for (InputFile { name, .. }, output) in files.iter().zip(outputs) {
        let other = names::alternative(name, output, ending);
        let is_own = |receipt: Receipt| receipt.input["name"] == *name.to_string_lossy();
        if other != *output && folder.receipt(&other).is_some_and(is_own) {
            folder.remove(&other)?;
        }
    }
    Ok(())
}

fn refuse_replacing_any(files: &[InputFile], folder: &Path, outputs: &[PathBuf]) -> Result<()> {
    let inputs: HashSet<_> = files.iter().flat_map(|file| file.path.canonicalize()).collect();
    let mut outputs = outputs.iter().map(|name| folder.join(name));
    match outputs.find(|output| output.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
        Some(output) => crate::output::refuse_replacing(&output, std::slice::from_ref(&output)),
        None => Ok(()),
    }
}

/// One stream over all files, so that small ones keep every thread busy too.
fn batches(records: &mut Intake, tasks: &[Task]) -> impl Iterator<Item = Result<Batch<Place>>> {
    let (mut number, mut bytes_before, mut input) = (0, 0, None);
    std::iter::from_fn(move || {
        let task = tasks.get(number)?;
        if input.is_none() {
            // Before the reading: if the file changes meanwhile, the next run finds it stale.
            input = Some(task.describe_input());
            records.turn_to(&task.file, task.kept.clone());
        }
        let (batch, end) = Batch::read(records);
        let bytes = if end.is_some() { task.bytes } else { records.bytes_read().min(task.bytes) };
        let finished_input = input.take_if(|_| end.is_some());
        let place = Place { task: number, bytes: bytes_before + bytes, finished_input };
        match end {
            None => {}
            Some(Ok(())) => (number, bytes_before) = (number + 1, place.bytes),
            Some(Err(failure)) => {
                number = tasks.len();
                return Some(Err(failure));
            }
        }
        Some(Ok(batch.marked(place)))
    })
}
