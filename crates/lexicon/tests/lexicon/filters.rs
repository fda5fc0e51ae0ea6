use focalis_lexicon::{BuildOptions, Linker};

use crate::sources::fixture;
use crate::{Folder, build, ids, is_under};

const NAMES: [&str; 7] = [
    "Fevers",
    "Moon Fever",
    "lunar ague",
    "Lunella",
    "moon germ",
    "Lunella rubra K9",
    "Lunella alba",
];

fn filtered(choose: impl FnOnce(&mut BuildOptions)) -> Result<(Linker, String), String> {
    let mut options = BuildOptions::default();
    choose(&mut options);
    build(&[&fixture("mesh"), &fixture("taxdump")], options)
}

fn kept(choose: impl FnOnce(&mut BuildOptions)) -> Vec<&'static str> {
    let (linker, _) = filtered(choose).unwrap();
    NAMES.into_iter().filter(|name| !ids(&linker, name).is_empty()).collect()
}

#[test]
fn each_filter_keeps_its_concepts() {
    let folder = Folder::new();
    let list = folder.write("list", "moon fevers\n\nNCBITaxon:99\n");
    assert_eq!(kept(|_| ()), NAMES);
    assert_eq!(kept(|options| options.branches = vec!["C01.9".into()]), NAMES[1..3]);
    assert_eq!(kept(|options| options.ancestors = vec!["moon germ".into()]), NAMES[4..6]);
    assert_eq!(kept(|options| options.only = Some(list.clone())), [NAMES[1], NAMES[4]]);
    assert_eq!(kept(|options| options.types = vec!["Disease".into()]), NAMES[..3]);
    assert_eq!(kept(|options| options.min_length = 11), NAMES[5..]);
    let block = folder.write("block", "fever\nMESH:D900002\nNCBITaxon:12\tMoon Germs\n");
    assert_eq!(
        kept(|options| options.block_lists = vec![block]),
        [NAMES[2], NAMES[3], NAMES[5], NAMES[6]]
    );
}

#[test]
fn descendants_count_for_their_nearest_listed_ancestor() {
    let folder = Folder::new();
    let list = folder.write("list", "Lunella\nNCBITaxon:12\nNo such germ\n");
    let (linker, warnings) = filtered(|options| {
        (options.roll_up, options.kind) = (Some(list), Some("Pathogen".into()));
    })
    .unwrap();
    assert_eq!(ids(&linker, "Lunella rubra K9"), ["NCBITaxon:12"]);
    let concept = linker.lookup("Lunella alba")[0].concept;
    assert_eq!(
        (concept.id, concept.name, concept.kind),
        (Some("NCBITaxon:11"), "Lunella", "Pathogen")
    );
    assert!(ids(&linker, "Germs").is_empty() && is_under(&linker, "NCBITaxon:13", "NCBITaxon:10"));
    assert!(warnings.contains("1 of 3 entries") && warnings.contains("No such germ"), "{warnings}");
}

#[test]
fn a_filter_that_fits_nothing_is_refused() {
    let folder = Folder::new();
    let error = |choose: &dyn Fn(&mut BuildOptions)| filtered(choose).err().unwrap();
    assert!(error(&|options| options.branches = vec!["Z".into()]).contains("the branch \"Z\""));
    assert!(error(&|options| options.ancestors = vec!["X:1".into()]).contains("name \"X:1\""));
    assert!(error(&|options| options.types = vec!["Gene".into()]).contains("type \"Gene\""));
    assert!(
        error(&|options| options.only = Some(folder.write("list", "x"))).contains("list: 1 of 1")
    );
    assert!(error(&|options| options.min_length = 99).contains("no name is left"));
}
