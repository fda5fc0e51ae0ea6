//! Tells what a biomedical text mentions and what it is about.
//!
//! ```
//! let pipeline = focalis::Pipeline::builder().build()?;
//! let document = pipeline.annotate_text("Cisplatin caused hearing loss in mice.")?;
//! let concepts: Vec<_> = document.mentions.iter().filter_map(|m| m.concept.as_deref()).collect();
//! assert_eq!(concepts, ["MESH:D002945", "MESH:D034381", "NCBITaxon:10090"]);
//! # Ok::<(), focalis::Error>(())
//! ```
//!
//! Work runs on the current rayon pool. Set the environment variable `CANDLE_NUM_THREADS=1`, as the
//! `focalis` command does: candle's own threads otherwise compete with that pool.

mod batch;
mod builder;
mod built_in;
mod catalogue;
pub mod dataset;
mod error;
mod evaluation;
mod flat;
mod inspection;
mod pipeline;
mod ranking;
pub mod training;

#[doc(hidden)]
pub use batch::{BATCH_BYTES, batch_weight};
pub use builder::PipelineBuilder;
#[doc(hidden)]
pub use built_in::built_in_files;
pub use catalogue::{BuiltIn, built_ins};
pub use error::{Error, Result};
pub use evaluation::{
    Analysis, Baseline, Boundaries, Edges, Evaluation, Mismatch, Mistake, Subsets, analyse,
    evaluate,
};
pub use focalis_doc::{
    Argument, Discourse, Document, Entity, Frame, Heading, Mention, Reason, Record, Relation,
    Section, SectionKind, Sentences, Span, Statement, Tally, Target, TargetKind,
};
pub use focalis_nn::{Device, Precision};
pub use inspection::{Doubt, Inspection, Shapes};
pub use pipeline::Pipeline;

/// Reading and writing files.
pub mod io {
    #[doc(hidden)]
    pub use focalis_doc::AtomicFile;
    pub use focalis_formats::{
        Format, Loss, OutputFormat, ReadError, ReadOptions, Reader, Table, Writer, printable,
    };
    #[doc(hidden)]
    pub use focalis_formats::{InputFile, list_files, record_from_json};
}

/// Compiling terminologies, and looking into them.
pub mod lexicon {
    #[doc(hidden)]
    pub use focalis_lexicon::companions_of;
    pub use focalis_lexicon::{
        BuildOptions, Concept, LexiconBuilder, Match, Scope, Selection, Step, Summary,
    };
}
