//! `POST /convert`: a file of any format in, and one of any format out.

use std::io::{self, Cursor, Write};
use std::str::FromStr;

use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use focalis::io::{OutputFormat, ReadOptions, Reader, Writer};
use serde::Deserialize;

use crate::admission::{Admitted, admit};
use crate::refusal::aside;
use crate::{Refusal, Shared};

/// How many times the limit of a file its result may have, since it may come compressed.
const GROWTH: usize = 8;
/// Proxies refuse long headers, so further warnings are only counted.
const WARNINGS_SHOWN: usize = 8;
const WARNING_LENGTH: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    name: Option<String>,
    from: Option<String>,
    to: Option<String>,
    table: Option<String>,
}

pub async fn answer(State(server): Shared, request: Request) -> Result<Response, Refusal> {
    let limit = server.settings.file_limit;
    let Admitted { query, body, places } =
        admit::<Options>(request, limit, &[&server.queue, &server.conversions]).await?;
    aside(move || {
        // Held here, since the work goes on if the client leaves.
        let _places = places;
        let mut reading = ReadOptions::default();
        reading.format = choice("from", &query.from)?;
        let reader =
            Reader::new(Cursor::new(body), query.name.as_deref().unwrap_or("text"), reading);
        convert(reader, query.output_format()?, limit.saturating_mul(GROWTH))
    })
    .await
}

fn choice<T: FromStr<Err = String>>(
    key: &str,
    name: &Option<String>,
) -> Result<Option<T>, Refusal> {
    let chosen = name.as_deref().map(str::parse).transpose();
    chosen.map_err(|cause| Refusal::bad_input(format!("{key}: {cause}")))
}

impl Options {
    fn output_format(&self) -> Result<OutputFormat, Refusal> {
        let format = choice("to", &self.to)?.unwrap_or(OutputFormat::Json);
        if format.ending().is_none() {
            return Err(Refusal::bad_input("to: that format makes no single file"));
        }
        let format =
            choice("table", &self.table)?.map_or(Some(format), |rows| format.with_table(rows));
        format.ok_or_else(|| Refusal::bad_input("table goes with the formats csv and tsv"))
    }
}

fn convert(mut reader: Reader, format: OutputFormat, limit: usize) -> Result<Response, Refusal> {
    let unwritten = |cause: io::Error| match cause.kind() {
        io::ErrorKind::FileTooLarge => Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the result is over the limit of {} MB", limit / 1_000_000),
        ),
        _ => Refusal::fault(cause),
    };
    let (mut output, mut warnings, mut hidden) =
        (Capped { bytes: Vec::new(), limit }, Vec::new(), 0);
    let mut writer = Writer::new(&mut output, format).map_err(unwritten)?;
    loop {
        let record = reader.next();
        for warning in reader.take_warnings() {
            match warnings.len() < WARNINGS_SHOWN {
                true => warnings.push(shortened(warning.to_string())),
                false => hidden += 1,
            }
        }
        let Some(record) = record else { break };
        writer.write(&record.map_err(Refusal::bad_input)?).map_err(unwritten)?;
    }
    warnings.extend((hidden > 0).then(|| format!("{hidden} more warnings")));
    let losses = writer.finish().map_err(unwritten)?;
    warnings.extend(losses.iter().map(|(loss, count)| format!("{loss} in this format: {count}")));
    let mut response = output.bytes.into_response();
    if !warnings.is_empty() {
        response.headers_mut().insert("focalis-warnings", as_header(warnings)?);
    }
    Ok(response)
}

fn shortened(warning: String) -> String {
    match warning.char_indices().nth(WARNING_LENGTH) {
        Some((end, _)) => format!("{}…", &warning[..end]),
        None => warning,
    }
}

/// A JSON array in ASCII.
fn as_header(warnings: Vec<String>) -> Result<HeaderValue, Refusal> {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let json = serde_json::Value::from(warnings).to_string();
    json.encode_utf16().map(escape).collect::<String>().try_into().map_err(Refusal::fault)
}

struct Capped {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.bytes.len() + bytes.len() > self.limit {
            true => Err(io::ErrorKind::FileTooLarge.into()),
            false => self.bytes.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
