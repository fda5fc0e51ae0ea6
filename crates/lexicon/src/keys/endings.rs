//! One spelling for a word's singular and plural, and for its British and American forms.
//!
//! The result need not be a word: names and text only have to arrive at the same one.

/// The shortest word that each ending is replaced in, the ending, and what replaces it.
const ENDINGS: [(usize, &str, &str); 23] = [
    (0, "ss", "ss"),
    (0, "us", "us"),
    (0, "is", "is"),
    (5, "ies", "y"),
    (5, "sses", "ss"),
    (5, "shes", "sh"),
    (5, "xes", "x"),
    (6, "ches", "ch"),
    (5, "che", "ch"),
    (6, "uses", "us"),
    (5, "use", "us"),
    (8, "oses", "osis"),
    (0, "stases", "stasis"),
    (0, "yses", "ysis"),
    (0, "s", ""),
    (0, "cocci", "coccus"),
    (0, "bacilli", "bacillus"),
    (9, "bacteria", "bacterium"),
    (0, "emboli", "embolus"),
    (0, "thrombi", "thrombus"),
    (0, "calculi", "calculus"),
    (0, "fungi", "fungus"),
    (0, "mice", "mous"),
];

const BRITISH: [(&str, &str); 6] = [
    ("ae", "e"),
    ("oe", "e"),
    ("sulph", "sulf"),
    ("tumour", "tumor"),
    ("haviour", "havior"),
    ("isation", "ization"),
];

/// Rewrites the lower-case word that begins at `start` and ends `text`.
pub fn normalise(text: &mut String, start: usize) {
    let length = text.len() - start;
    if length <= 3 {
        return;
    }
    if text.ends_with(['s', 'e', 'i', 'a']) {
        let word = &text.as_bytes()[start..];
        let fits = |(shortest, ending, _): &&(usize, &str, &str)| {
            // Byte by byte, since nearly all fail at the first or the second.
            length >= *shortest.max(&ending.len())
                && ending.bytes().rev().zip(word.iter().rev()).all(|(own, &other)| own == other)
        };
        if let Some((_, ending, replacement)) = ENDINGS.iter().find(fits) {
            text.truncate(text.len() - ending.len());
            text.push_str(replacement);
        }
    }
    // Few words have one of these, and this runs on every word of a text.
    let is_suspect =
        |three: &[u8]| matches!(three, [b'a' | b'o', b'e', _] | b"lph" | b"our" | b"isa");
    if length > 4 && text.as_bytes()[start..].windows(3).any(is_suspect) {
        for (british, american) in BRITISH {
            // A final "ae" is Latin: S. pneumoniae is no pneumonia.
            let is_final = |text: &str, at| british.len() == 2 && start + at + 2 == text.len();
            let mut from = 0;
            while let Some(at) = text[start + from..].find(british).map(|at| from + at)
                && !is_final(text, at)
            {
                text.replace_range(start + at..start + at + british.len(), american);
                from = at + american.len();
            }
        }
    }
}

#[test]
fn forms_of_one_word_meet_and_other_words_do_not() {
    let key = |word: &str| {
        let mut text = format!("a {word}");
        normalise(&mut text, 2);
        text
    };
    let same = "seizure=seizures allergy=allergies virus=viruses abscess=abscesses rash=rashes \
        headache=headaches stenosis=stenoses metastasis=metastases kinase=kinases mouse=mice \
        staphylococcus=staphylococci edema=oedemas anemia=anaemia tumor=tumours reflex=reflexes";
    for (first, second) in same.split(' ').filter_map(|pair| pair.split_once('=')) {
        assert_eq!(key(first), key(second));
    }
    for (first, second) in [("rat", "rates"), ("pneumonia", "pneumoniae"), ("mus", "muse")] {
        assert_ne!(key(first), key(second));
    }
}
