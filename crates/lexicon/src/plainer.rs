//! Plainer forms of a name, to try where it links to nothing as it stands.

use crate::types::are_alike;

/// They say how a disease runs, and not which one it is.
const QUALIFIERS: &str = "acute chronic mild moderate severe fatal advanced recurrent persistent \
    progressive transient refractory metastatic primary sporadic familial idiopathic bilateral \
    unilateral symptomatic";

pub fn plainer(name: &str, kind: &str) -> Option<String> {
    if are_alike(kind, "Gene") {
        // Symbols of rodents' genes and of proteins are not all in capitals: "Fhit", "mTOR".
        let symbol = [" gene", " protein"].iter().find_map(|noun| name.strip_suffix(noun));
        let symbol = symbol.unwrap_or(name);
        let is_symbol = symbol.len() > 2 && symbol.contains(char::is_uppercase);
        return Some(if is_symbol { symbol.to_uppercase() } else { symbol.to_owned() });
    }
    let (mut rest, is_disease) = (name, are_alike(kind, "Disease"));
    while let Some((first, others)) = rest.split_once(' ')
        && QUALIFIERS.split(' ').any(|word| word.eq_ignore_ascii_case(first))
    {
        rest = others;
    }
    (is_disease && rest.len() < name.len()).then(|| rest.to_owned())
}
