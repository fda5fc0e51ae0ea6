//! The list of what is built in.

use crate::{Pipeline, PipelineBuilder, Result, built_in};

/// A model or lexicon that is part of the library.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BuiltIn {
    /// `recogniser`, `lexicon`, `ranker` or `discourse`.
    pub kind: &'static str,
    /// The name that chooses it among those of its kind.
    pub name: &'static str,
    /// What it is for.
    pub purpose: &'static str,
    /// The types that a recogniser or a lexicon finds.
    pub types: Vec<String>,
    /// Its data, credit and limits, in Markdown.
    pub card: &'static str,
}

/// Everything that is built in. It loads the recogniser, to ask for its types.
pub fn built_ins() -> Result<Vec<BuiltIn>> {
    let types = |builder: PipelineBuilder| -> Result<Vec<String>> {
        Ok(builder.focus_model("none").build()?.types().into_iter().map(str::to_owned).collect())
    };
    let of_model = |name| types(Pipeline::builder().model(name).lexicon("none"));
    let [recogniser, lexicon, ranker, discourse] = [
        ("recogniser", include_str!("../../../models/recogniser/README.md")),
        ("lexicon", include_str!("../../../models/lexicon/README.md")),
        ("ranker", include_str!("../../../models/ranker/README.md")),
        ("discourse", include_str!("../../../models/discourse/README.md")),
    ];
    let labels = built_in::ADVERSE_REACTIONS;
    let all = [
        (recogniser, "default", "mentions in the literature", of_model("default")?),
        (recogniser, labels, "mentions in drug labels", of_model(labels)?),
        (
            lexicon,
            "default",
            "MeSH, taxa and human genes",
            types(Pipeline::builder().model("none"))?,
        ),
        (lexicon, "corpora", "the ids of the NCBI corpora, for comparing scores", Vec::new()),
        (ranker, "default", "the focus of any article", Vec::new()),
        (ranker, "pathogens", "the focus among a citation's pathogens", Vec::new()),
        (ranker, "structure", "the focus of any article, without an encoder", Vec::new()),
        (discourse, "default", "each sentence's role", Vec::new()),
    ];
    Ok(all
        .map(|((kind, card), name, purpose, types)| BuiltIn { kind, name, purpose, types, card })
        .into())
}
