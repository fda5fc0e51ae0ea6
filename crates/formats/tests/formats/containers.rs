use std::io::{Cursor, Write};

use focalis_formats::{ReadOptions, Reader};

use crate::{Outcome, documents_of, drain, folder, gzip, mentions, read, read_path};

const FILES: [(&str, &str); 8] = [
    ("corpus/.DS_Store", "\0\0"),
    ("corpus/ann/a.ann", "T1\tDisease 0 4\tGout\n"),
    ("corpus/ann/empty.ann", ""),
    ("corpus/b.jsonl", "{\"text\": \"one\"}\n{\"text\": \"two\"}"),
    ("corpus/figure.png", "\0PNG"),
    ("corpus/text/a.txt", "Gout hurts."),
    ("corpus/text/empty.txt", ""),
    ("corpus/text/plain.txt", "Nobody annotated this."),
];

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, *content).unwrap();
    }
    archive.into_inner().unwrap()
}

fn zip() -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in FILES {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[track_caller]
fn assert_whole(outcome: Outcome) {
    let warnings = outcome.clone().unwrap().1;
    assert!(
        matches!(&warnings[..], [only] if only.contains("corpus/figure.png: passed over")),
        "{warnings:?}"
    );
    let documents = documents_of(outcome);
    assert_eq!(
        documents.iter().map(|d| &*d.id).collect::<Vec<_>>(),
        ["a", "empty", "b:1", "b:2", "plain"]
    );
    assert_eq!(mentions(&documents[0]), ["Disease:Gout"]);
}

#[test]
fn a_folder_and_its_archives_give_the_same_documents() {
    assert_whole(read_path(folder(&FILES).path()));
    let tar = tar(&FILES.map(|(name, content)| (name, content.as_bytes())));
    for archive in [gzip(&tar), tar, zip()] {
        assert_whole(read("piped", &archive));
        let outer = folder(&[]);
        std::fs::write(outer.path().join("archive"), archive).unwrap();
        assert_whole(read_path(outer.path().join("archive")));
        assert_whole(read_path(outer.path()));
    }
}

#[test]
fn a_text_that_is_named_beside_its_annotations_comes_out_once() {
    let folder = folder(&[("a.ann", ""), ("a.txt", "Gout.")]);
    let paths = ["a.ann", "./a.txt"].map(|name| folder.path().join(name));
    assert_eq!(drain(Reader::open(&paths, ReadOptions::default()).unwrap()).unwrap().0.len(), 1);
    assert_eq!(documents_of(read_path(&paths[1]))[0].text, "Gout.");
}

#[test]
fn a_cut_off_archive_gives_no_shortened_document() {
    let whole = tar(&[("a.txt", "gout ".repeat(40_000).as_bytes())]);
    for cut in
        [&whole[..100_000], &whole[..whole.len() - 1024], &gzip(&whole)[..600], &zip()[..200]]
    {
        assert!(read("archive", cut).unwrap_err().contains("cut off"));
    }
}

#[test]
fn a_container_without_documents_is_an_error() {
    assert!(
        read_path(folder(&[("notes.md", "# Notes")]).path())
            .unwrap_err()
            .ends_with("it holds no documents")
    );
    assert_eq!(
        read("outer", tar(&[("inner.zip", &zip())])).unwrap_err(),
        "outer: it holds no documents"
    );
}
