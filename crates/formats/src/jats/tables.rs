//! Tables as text: a row a line, with tabs between the cells.

use crate::xml::Element;

/// The rows of every table under `element`, in the XHTML or the OASIS model.
pub(super) fn rows(element: &Element) -> Vec<String> {
    match element.name.as_str() {
        "tr" | "row" => {
            let cells: Vec<_> = element.elements().map(Element::text).collect();
            Some(cells.join("\t").trim_end().to_owned())
                .into_iter()
                .filter(|row| !row.is_empty())
                .collect()
        }
        _ => element.elements().flat_map(rows).collect(),
    }
}
