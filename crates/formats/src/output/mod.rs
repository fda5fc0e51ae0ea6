//! From records to a stream, a file or a folder: what every format's writer stands on.

mod html;
mod losses;
mod sink;
mod view;
mod writer;

pub use losses::Loss;
pub(crate) use losses::Losses;
pub use view::printable;
pub use writer::Writer;
