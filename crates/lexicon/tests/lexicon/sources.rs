use std::path::Path;

use focalis_lexicon::{BuildOptions, Linker, Scope};

use crate::{Folder, build, ids, is_under, open};

pub fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/terminologies").join(name)
}

fn read(name: &str) -> (Linker, String) {
    build(&[&fixture(name)], BuildOptions::default()).unwrap()
}

fn describe(linker: &Linker, name: &str) -> String {
    let concept = linker.lookup(name)[0].concept;
    format!("{} {} {}", concept.id.unwrap(), concept.name, concept.kind)
}

#[test]
fn mesh_has_its_trees_its_supplement_and_its_taxa() {
    let (mesh, _) = read("mesh");
    assert_eq!(describe(&mesh, "Fever, Moon"), "MESH:D900002 Moon Fever Disease");
    assert_eq!(describe(&mesh, "lunar ague"), "MESH:C900001 lunar ague Disease");
    assert!(is_under(&mesh, "MESH:C900001", "MESH:D900001"));
    assert!(!is_under(&mesh, "MESH:D900001", "MESH:D900002"));
    assert!(is_under(&mesh, "MESH:D900003", "NCBITaxon:12"));
}

#[test]
fn a_taxdump_reads_as_a_folder_an_archive_or_one_file() {
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all(".", fixture("taxdump")).unwrap();
    let folder = Folder::new();
    let packed = folder.write("taxdump.tar", archive.into_inner().unwrap());
    for source in [fixture("taxdump"), fixture("taxdump/names.dmp"), packed] {
        let (taxa, warnings) = build(&[&source], BuildOptions::default()).unwrap();
        assert_eq!(describe(&taxa, "moon germ"), "NCBITaxon:12 Lunella rubra Organism");
        assert!(["all", "Lunella rubra Doe 1901"].iter().all(|name| ids(&taxa, name).is_empty()));
        assert!(
            is_under(&taxa, "NCBITaxon:13", "Lunella")
                && is_under(&taxa, "NCBITaxon:99", "Lunella")
        );
        assert_eq!(warnings, "");
    }
    let alone = folder.write("names.dmp", std::fs::read(fixture("taxdump/names.dmp")).unwrap());
    assert!(build(&[&alone], BuildOptions::default()).unwrap().1.contains("without nodes.dmp"));
}

#[test]
fn obo_keeps_exact_synonyms_and_no_obsolete_term() {
    let (terms, warnings) = read("fevers.obo");
    assert_eq!(describe(&terms, "the \"moons\""), "INV:2 moon fever, acute fevers");
    assert_eq!(ids(&terms, "lunar fever"), ["INV:2"]);
    assert!(["ague", "old fever", "part of"].iter().all(|name| ids(&terms, name).is_empty()));
    assert!(["INV:2", "INV:3", "MESH:D900002"].iter().all(|id| is_under(&terms, id, "INV:1")));
    assert!(warnings.contains("1 obsolete") && warnings.contains("2 synonyms"), "{warnings}");

    let mut options = BuildOptions::default();
    options.scopes = vec![Scope::Related];
    let (terms, _) = build(&[&fixture("fevers.obo")], options).unwrap();
    assert_eq!((ids(&terms, "ague"), ids(&terms, "sickness")), (vec!["INV:2"], vec![]));
}

#[test]
fn umls_keeps_english_names_with_their_types() {
    let (umls, warnings) = read("umls/MRCONSO.RRF");
    assert_eq!(describe(&umls, "lunar fever"), "UMLS:C9000001 Moon Fever Disease");
    assert_eq!(describe(&umls, "moon bath"), "UMLS:C9000002 Moon bath Health Care Activity");
    assert!(["Mondfieber", "old fever"].iter().all(|name| ids(&umls, name).is_empty()));
    assert!(is_under(&umls, "UMLS:C9000001", "MESH:D900002"));
    assert!(warnings.contains("left out 2 names"), "{warnings}");
}

#[test]
fn faults_name_file_line_and_cause() {
    let term = "[Term]\nid: X:1\nname: gout\n";
    for (name, content, expected) in [
        ("a.obo", format!("{term}gout is bad\n"), "a.obo, line 4: the line is not a tag"),
        ("a.obo", format!("{term}synonym: \"x EXACT\n"), "line 4: the synonym lacks its closing"),
        ("a.obo", format!("{term}synonym: x\n"), "line 4: the synonym is not in quotes"),
        ("a.obo", format!("{term}is_a: ! x\n"), "line 4: is_a has no value"),
        ("a.obo", format!("{term}id: X:2\n"), "line 4: a second id"),
        ("a.obo", format!("{term}[Term\n"), "line 4: the stanza's heading lacks its ]"),
        ("a.obo", format!("{term}[Term]\nname: x\n"), "a.obo: the [Term] of line 4 has no id"),
        ("a.obo", "format-version: 1.2\n".into(), "a.obo: it has no [Term]"),
        ("names.dmp", "2\t|\tx\t|\t\t|\tsynonym\t|\n3\t|\ty".into(), "line 2: the row is cut off"),
        ("MRCONSO.RRF", "C1|ENG|P|\n".into(), "MRCONSO.RRF, line 1: the row is not a CUI"),
        ("a.xml", "<DescriptorRecordSet><DescriptorRecord>".into(), "line 1: the file is cut off"),
        ("a.xml", "\n<DescriptorRecord/>".into(), "a.xml, line 2: the record lacks its id"),
    ] {
        let message = open(name, content).err().unwrap();
        assert!(message.contains(expected), "{message}");
    }
}
