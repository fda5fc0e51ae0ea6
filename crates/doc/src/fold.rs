//! Folding: the form under which two spellings count as one name.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::split_words;

/// The names of α to ω, with the final sigma in its place.
const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa",
    "lambda", "mu", "nu", "xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi",
    "chi", "psi", "omega",
];

/// Lower-cases `text`, drops accents and punctuation, spells out Greek letters, and joins the
/// words by one space: `TNF-α` and `tnf alpha` both give `tnf alpha`.
///
/// A plus sign stays, since it tells `Na+` from `NA` and `CD4+` from `CD4`.
pub fn fold(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_combining_mark(c)) {
        match letter {
            'α'..='ω' => plain.extend([" ", GREEK[letter as usize - 'α' as usize], " "]),
            _ => plain.push(letter),
        }
    }
    let words = split_words(&plain);
    let kept = words.iter().filter(|word| word.is_alphanumeric() || word.text == "+");
    kept.map(|word| word.text).collect::<Vec<_>>().join(" ")
}
