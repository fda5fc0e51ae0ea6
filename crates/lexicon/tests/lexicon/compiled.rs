use focalis_lexicon::LexiconBuilder;

use crate::{ids, open};

fn compile(sources: &[&str]) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut builder) = (folder.path().join("file"), LexiconBuilder::default());
    for source in sources {
        std::fs::write(&path, source).unwrap();
        builder.add_source(&path).unwrap();
    }
    builder.write(&path).unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn every_concept_is_found_by_name_and_by_id() {
    let rows = (0..300).map(|number| format!("X:{},term {number}\n", number * 7 % 300));
    let source = format!("id,name\n,no id\n{}", rows.collect::<String>());
    let lexicon = open("compiled", compile(&[&source])).unwrap();
    for number in 0..300 {
        let (id, name) = (format!("X:{}", number * 7 % 300), format!("term {number}"));
        assert_eq!(ids(&lexicon, &name), [&id]);
        assert_eq!(lexicon.name_of(&id), Some(&*name));
    }
    assert!(["", "A", "X:300", "Z"].iter().all(|id| lexicon.name_of(id).is_none()));
}

#[test]
fn the_last_source_comes_first() {
    let compiled = compile(&["id,name\nA:1,gout", "id,name,synonyms\nB:1,podagra,gout"]);
    assert_eq!(ids(&open("compiled", compiled).unwrap(), "gout"), ["B:1", "A:1"]);
}

#[test]
fn any_damage_is_refused() {
    let whole = compile(&["id,name\nA:1,gout"]);
    for at in 8..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 2;
        let expected = if at < 16 { "upgrade Focalis" } else { "damaged or cut off" };
        assert!(open("mine", changed).err().unwrap().contains(expected), "byte {at}");
        assert!(open("mine", &whole[..at]).err().unwrap().contains("mine: the lexicon is damaged"));
    }
}
