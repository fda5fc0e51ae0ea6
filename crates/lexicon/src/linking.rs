//! From a mention, as its document uses it, to the concepts that it may stand for.

use std::collections::{BTreeMap, HashMap, HashSet};

use focalis_doc::{IndexedText, Mention, Span};

use crate::keys::{Joint, Tokens};
use crate::local::{Abbreviations, Genera, could_shorten};
use crate::plainer::plainer;
use crate::search::{STAGES, search};
use crate::stack::Stack;
use crate::tagger::Named;
use crate::types::{TypeMap, are_alike};
use crate::{Concept, Match, Step};

/// An abbreviation this long is looked up itself where its long form is unknown. A shorter one has
/// too many meanings.
const SHORTEST_DISTINCT: usize = 4;

#[derive(Clone, Default)]
struct Candidates<'a> {
    concepts: Vec<Concept<'a>>,
    hints: Vec<Concept<'a>>,
}

pub struct Linking<'a, 'd> {
    pub stack: &'a Stack,
    pub types: &'a TypeMap,
    pub text: &'d IndexedText<'d>,
    pub defined: &'d Abbreviations,
    pub implied: Abbreviations,
    pub genera: &'d Genera<'d>,
}

impl<'a> Linking<'a, '_> {
    pub fn link(&self, mentions: Vec<Mention>) -> Vec<Named<'a>> {
        let mut by_end: HashMap<usize, Vec<(usize, String)>> = HashMap::new();
        for mention in &mentions {
            let Span { start, end } = mention.extent();
            by_end.entry(end).or_default().push((start, mention.text.clone()));
        }
        let (induced, mut known) = (self.induced(&mentions), HashMap::new());
        let link = |mut mention: Mention| {
            let (tokens, place) = (Tokens::of(&mention.text), mention.extent().start);
            let defined = self.defined.long_form(&tokens.list, place);
            let implied = self.implied.long_form(&tokens.list, place);
            // The letters can mislead as to where the long form begins, so mentions count too.
            let spelled_out = defined.map(|long| {
                let mentioned = by_end.get(&long.end).into_iter().flatten();
                let mut names: Vec<_> = mentioned.map(|(start, name)| (*start, &**name)).collect();
                names.push((long.start, self.text.slice(long)));
                names.sort_by_key(|&(start, _)| start);
                names.into_iter().map(|(_, name)| name).collect()
            });
            let is_distinct = defined.is_none() || mention.text.len() >= SHORTEST_DISTINCT;
            let itself = is_distinct.then(|| vec![&*mention.text]);
            let neighbour = implied.map(|other| vec![self.text.slice(other)]);
            let plain = plainer(&mention.text, &mention.kind).filter(|_| is_distinct);
            let plain = plain.as_deref().map(|name| vec![name]);
            let tries = [spelled_out, itself, neighbour, plain].into_iter().flatten();
            let concepts_of = |names: Vec<&str>| {
                let readings =
                    names.into_iter().flat_map(|name| self.readings(name, place, &induced));
                let entry = known.entry((mention.kind.clone(), readings.collect::<Vec<_>>()));
                entry.or_insert_with_key(|(kind, names)| self.best(kind, names)).clone()
            };
            let (mut concepts, mut hints) = (Vec::new(), Vec::new());
            for found in tries.map(concepts_of) {
                hints.extend(found.hints);
                concepts = found.concepts;
                if !concepts.is_empty() {
                    break;
                }
            }
            mention.long_form = defined.map(|long| self.text.slice(long).to_owned());
            Named { mention, concepts, hints }
        };
        let mut all: Vec<_> = mentions.into_iter().map(link).collect();
        link_undefined(&mut all);
        all
    }

    /// The keys of the mentions that follow a chemical, as in "halothane-induced hepatitis".
    fn induced(&self, mentions: &[Mention]) -> HashSet<String> {
        let chemicals = mentions.iter().filter(|mention| are_alike(&mention.kind, "Chemical"));
        let after = chemicals.map(|mention| mention.extent().end);
        let links = after.map(|end| Span::new(end, end + "-induced ".len()));
        let is_induced = |link: &Span| self.text.slice(*link).to_lowercase().ends_with("induced ");
        let starts: HashSet<_> = links.filter(is_induced).map(|link| link.end).collect();
        let effects = mentions.iter().filter(|mention| starts.contains(&mention.extent().start));
        effects.map(|mention| Tokens::of(&mention.text).key().to_owned()).collect()
    }

    /// The ways to read a name that stands at the offset `place`, the likeliest first.
    fn readings(&self, name: &str, place: usize, induced: &HashSet<String>) -> Vec<String> {
        let (tokens, written) = (Tokens::of(name), IndexedText::new(name));
        let from = |start| written.slice(Span::new(start, written.char_count()));
        let mut readings = Vec::new();
        if induced.contains(tokens.key()) {
            readings.extend(["drug", "substance"].map(|cause| format!("{cause}-induced {name}")));
        }
        if self.genera.is_shortened(&tokens.list) {
            let (stump, epithet) = (&tokens.list[0], &tokens.list[1]);
            let genera = self.genera.candidates(stump, tokens.folded(epithet)).into_iter();
            readings.extend(genera.map(|genus| format!("{genus} {}", from(epithet.span.start))));
        }
        // These are guesses, so they must not be matched loosely as well.
        readings.retain(|name| {
            self.stack.lexicons().any(|l| !search(self.stack, l, name, Step::Folded).is_empty())
        });
        readings.push(name.to_owned());

        let (mut expanded, mut done) = (String::new(), 0);
        for (at, token) in tokens.list.iter().enumerate() {
            let is_free = token.span.start >= done && token.joint != Joint::Glued;
            if is_free && let Some((length, long)) = self.defined.at(&tokens.list[at..], place) {
                expanded += written.slice(Span::new(done, token.span.start));
                // In "angiotensin-converting enzyme (ACE) inhibitor" it would stand twice.
                if !name.contains(self.text.slice(long)) {
                    expanded += self.text.slice(long);
                }
                done = tokens.list[at + length - 1].span.end;
            }
        }
        readings.extend((done > 0).then(|| expanded + from(done)));
        readings
    }

    /// The concepts of a fitting type that tie at the first step at which one of `names` has any.
    fn best(&self, kind: &str, names: &[String]) -> Candidates<'a> {
        let mut hints = Vec::new();
        let fits = |concept: &str| self.types.allows(kind, concept);
        for stage in STAGES {
            let lexicons =
                self.stack.lexicons().filter(|l| l.types().iter().any(|kind| fits(kind)));
            for (lexicon, name) in lexicons.flat_map(|l| names.iter().map(move |name| (l, name))) {
                let mut matches = search(self.stack, lexicon, name, stage);
                matches.retain(|Match { concept, .. }| concept.id.is_some() && fits(concept.kind));
                let Some(&best) = matches.first() else { continue };
                if !best.is_sure() {
                    hints.extend(matches.iter().map(|found| found.concept));
                    continue;
                }
                matches.retain(|other| other.compare(&best).is_eq());
                let concepts = matches.into_iter().map(|found| found.concept).collect();
                return Candidates { concepts, hints: Vec::new() };
            }
        }
        Candidates { concepts: Vec::new(), hints }
    }
}

/// Gives each unlinked short form the concepts of the one name among the mentions that its letters
/// fit. Authors often leave a definition out.
fn link_undefined(all: &mut [Named]) {
    let initial = |mention: &Mention| {
        (mention.kind.clone(), mention.text.chars().next().map(|first| first.to_ascii_lowercase()))
    };
    let mut linked: HashMap<_, BTreeMap<String, Vec<Concept>>> = HashMap::new();
    for Named { mention, concepts, .. } in all.iter().filter(|named| !named.concepts.is_empty()) {
        linked.entry(initial(mention)).or_default().insert(mention.text.clone(), concepts.clone());
    }
    let mut known = HashMap::new();
    for Named { mention, concepts, .. } in all {
        let peers = linked.get(&initial(mention));
        if let Some(peers) = peers.filter(|_| concepts.is_empty() && mention.long_form.is_none()) {
            let found =
                known.entry((mention.kind.clone(), mention.text.clone())).or_insert_with(|| {
                    let mut fitting =
                        peers.iter().filter(|(long, _)| could_shorten(&mention.text, long));
                    let (_, first) = fitting.next()?;
                    fitting.all(|(_, other)| other == first).then_some(first)
                });
            concepts.extend(found.iter().copied().flatten());
        }
    }
}
