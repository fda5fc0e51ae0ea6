//! `POST /annotate`.

use axum::Json;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use focalis::Record;
use focalis::io::record_from_json;
use serde::Deserialize;
use serde_json::Value;

use crate::admission::{Admitted, admit};
use crate::refusal::aside;
use crate::{Refusal, Shared};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    #[serde(default)]
    reasons: bool,
}

pub async fn answer(State(server): Shared, request: Request) -> Result<Response, Refusal> {
    let Admitted { query: Options { reasons }, body, places: _places } =
        admit(request, server.settings.request_limit, &[&server.queue]).await?;
    let (records, is_list) = aside(move || parse(&body)).await?;
    let outcomes = server.batcher.annotate(records).await;
    let outcomes = outcomes.ok_or_else(|| Refusal::fault("the work was dropped"))?.into_iter();
    let gives_reasons = reasons || server.settings.always_gives_reasons;
    aside(move || {
        let numbered = outcomes.enumerate().map(|(at, outcome)| {
            outcome.map_err(|cause| Refusal::fault(in_document(at, is_list, cause)))
        });
        let mut records = numbered.collect::<Result<Vec<_>, _>>()?;
        for document in
            records.iter_mut().filter_map(Record::document_mut).filter(|_| !gives_reasons)
        {
            document.entities.iter_mut().for_each(|entity| entity.focus_reason = None);
        }
        Ok(match &records[..] {
            [record] if !is_list => Json(record).into_response(),
            records => Json(records).into_response(),
        })
    })
    .await
}

fn in_document(at: usize, is_list: bool, cause: String) -> String {
    if is_list { format!("document {}: {cause}", at + 1) } else { cause }
}

/// The records, and whether they came as a list.
fn parse(body: &[u8]) -> Result<(Vec<Record>, bool), Refusal> {
    let body = serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body));
    let (values, is_list) = match body {
        Ok(Value::Array(values)) => (values, true),
        Ok(value) => (vec![value], false),
        Err(cause) => return Err(Refusal::bad_input(format!("the body is not JSON: {cause}"))),
    };
    let is_alone = values.len() == 1;
    let records = values.into_iter().enumerate().map(|(at, value)| {
        let refuse = |cause| Refusal::bad_input(in_document(at, is_list, cause));
        let (mut record, _) = record_from_json(value).map_err(refuse)?;
        if let Some(document) = record.document_mut().filter(|document| document.id.is_empty()) {
            document.id = if is_alone { "text".into() } else { format!("text:{}", at + 1) };
        }
        Ok(record)
    });
    Ok((records.collect::<Result<_, _>>()?, is_list))
}
