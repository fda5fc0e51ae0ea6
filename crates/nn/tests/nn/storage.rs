//! Weights files and model folders.

use std::path::Path;

use candle_core::{Device, Tensor};
use focalis_nn::{Manifest, ModelFiles, Precision, Provenance, Weights};
use serde::{Deserialize, Serialize};

use crate::{assert_close, values};

#[derive(Serialize, Deserialize)]
struct Toy {
    width: usize,
}

impl Manifest for Toy {
    const KIND: &'static str = "toy";
}

fn weights() -> Weights {
    let rows = [[0.001_f32, -0.002, 0.0005], [100.0, -3.0, 47.0], [0.0; 3]];
    Weights([("matrix".to_owned(), Tensor::new(&rows, &Device::Cpu).unwrap())].into())
}

#[test]
fn int8_keeps_each_row_to_its_own_scale() {
    let through = |precision| {
        let stored = Weights::from_bytes(&weights().to_bytes(precision, None).unwrap()).unwrap();
        values(stored.get("matrix").unwrap())
    };
    let exact = through(Precision::F32);
    assert_eq!(exact, values(weights().get("matrix").unwrap()));
    let rounded = through(Precision::Int8);
    for ((rounded, exact), largest) in
        rounded.chunks(3).zip(exact.chunks(3)).zip([0.002, 100.0, 0.0])
    {
        assert_close(rounded, exact, largest / 250.0);
    }
}

fn open_after(change: impl Fn(&Path)) -> Result<usize, String> {
    let (folder, toy) = (tempfile::tempdir().unwrap(), Toy { width: 3 });
    let bytes = weights().to_bytes(Precision::F32, None).unwrap();
    ModelFiles::write(folder.path(), &toy, &toy, &Provenance::default(), &bytes, Some(b"{}"))
        .unwrap();
    change(folder.path());
    let opened =
        ModelFiles::read(folder.path()).and_then(|files| files.open(|toy: Toy, _| Ok(toy.width)));
    opened.map_err(|error| error.to_string())
}

#[test]
fn a_newer_or_damaged_folder_is_refused() {
    assert_eq!(open_after(|_| {}), Ok(3));
    for (from, to, cause) in [
        ("format = 1", "format = 2", "model.toml: it has format version 2"),
        ("text_rules = 1", "text_rules = 9", "text rules version 9"),
        ("\"toy\"", "\"other\"", "it describes a other, not a toy"),
    ] {
        let message = open_after(|folder| {
            let path = folder.join("model.toml");
            std::fs::write(&path, std::fs::read_to_string(&path).unwrap().replace(from, to))
                .unwrap();
        });
        assert!(message.as_ref().unwrap_err().contains(cause), "{message:?}");
    }
    let cut =
        open_after(|folder| std::fs::write(folder.join("weights.safetensors"), b"x").unwrap());
    assert!(cut.unwrap_err().contains("weights.safetensors: the file is damaged"));
    let lost = open_after(|folder| std::fs::remove_file(folder.join("tokenizer.json")).unwrap());
    assert!(lost.unwrap_err().contains("tokenizer.json: the file is missing"));
}
