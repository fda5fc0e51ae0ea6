//! The folder of a corpus run: its outputs, and a receipt for each that is whole.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use focalis::io::{AtomicFile, OutputFormat};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use walkdir::WalkDir;

use crate::output::{Losses, Output};
use crate::totals::Totals;
use crate::{Failure, Result};

/// Hidden, so that Focalis, Spark and pandas read the folder as its outputs alone.
const RECEIPTS: &str = ".focalis";
const RECEIPT_ENDING: &str = "json";

/// It has no time and no path, so that the same run gives the same bytes anywhere.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub input: Value,
    pub run: Value,
    pub records: Totals,
    bytes: u64,
}

pub struct Folder<'a> {
    path: &'a Path,
    _lock: File,
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::Write { target: path.display().to_string(), cause }
}

impl<'a> Folder<'a> {
    /// Takes the folder for this process, and clears away what a killed one left of `outputs`.
    pub fn claim(path: &'a Path, outputs: &[PathBuf]) -> Result<Self> {
        let (receipts, fail) = (path.join(RECEIPTS), unwritable(path));
        fs::create_dir_all(&receipts).map_err(&fail)?;
        let lock = File::create(receipts.join("lock")).map_err(&fail)?;
        // Any other failure means a file system without locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(fail(io::Error::other("another run is writing to this folder")));
        }
        let parents: BTreeSet<_> = outputs.iter().filter_map(|name| name.parent()).collect();
        for folder in parents.into_iter().flat_map(|name| [path.join(name), receipts.join(name)]) {
            fs::create_dir_all(&folder)
                .and_then(|()| AtomicFile::remove_abandoned(&folder))
                .map_err(unwritable(&folder))?;
        }
        Ok(Self { path, _lock: lock })
    }

    fn receipt_path(&self, name: &Path) -> PathBuf {
        self.path.join(RECEIPTS).join(name).with_added_extension(RECEIPT_ENDING)
    }

    /// None if it is missing or damaged, or if its output is.
    pub fn receipt(&self, name: &Path) -> Option<Receipt> {
        let receipt: Receipt =
            serde_json::from_slice(&fs::read(self.receipt_path(name)).ok()?).ok()?;
        (self.path.join(name).metadata().ok()?.len() == receipt.bytes).then_some(receipt)
    }

    pub fn begin(&self, name: &Path, format: OutputFormat) -> Result<Output> {
        Output::create(&self.path.join(name), format)
    }

    /// The old receipt goes first, so that it never stands beside the new output.
    pub fn finish(
        &self,
        name: &Path,
        output: Output,
        [input, run]: [Value; 2],
        records: Totals,
    ) -> Result<Losses> {
        let path = self.receipt_path(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(&path)(cause))?,
            _ => {}
        }
        let losses = output.close()?;
        let write = || {
            let bytes = self.path.join(name).metadata()?.len();
            let receipt = serde_json::to_string_pretty(&Receipt { input, run, records, bytes })?;
            let mut file = AtomicFile::create(&path)?;
            writeln!(file, "{receipt}").and_then(|()| file.commit())
        };
        write().map(|()| losses).map_err(unwritable(&path))
    }

    /// Removes an output and its receipt.
    pub fn remove(&self, name: &Path) -> Result<()> {
        [self.path.join(name), self.receipt_path(name)]
            .iter()
            .try_for_each(|path| fs::remove_file(path).map_err(unwritable(path)))
    }

    /// The outputs of earlier runs that are not among `outputs`.
    pub fn others(&self, outputs: &[PathBuf]) -> Vec<PathBuf> {
        let (receipts, own) = (self.path.join(RECEIPTS), HashSet::<_>::from_iter(outputs));
        let all = WalkDir::new(&receipts).sort_by_file_name().into_iter().flatten();
        all.filter(|entry| entry.path().extension() == Some(RECEIPT_ENDING.as_ref()))
            .filter_map(|entry| Some(entry.path().strip_prefix(&receipts).ok()?.with_extension("")))
            .filter(|name| !own.contains(name) && self.path.join(name).is_file())
            .collect()
    }
}
