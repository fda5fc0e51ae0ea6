//! The routes that only tell: the web page, the health, and the description of the API.

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use focalis_viewer::{END, Page, start, write_item};
use serde_json::json;

use crate::{Refusal, Settings, Shared};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub async fn app(State(server): Shared) -> Result<impl IntoResponse, Refusal> {
    let Settings { request_limit, file_limit, .. } = server.settings;
    let mut page = start(Page::App).into_bytes();
    let limits = json!({"request_limit": request_limit, "file_limit": file_limit});
    write_item(&mut page, &limits).map_err(Refusal::fault)?;
    page.extend(END.as_bytes());
    Ok(Html(page))
}

pub async fn health() -> impl IntoResponse {
    Json(json!({"status": "ok", "version": VERSION}))
}

pub async fn description() -> impl IntoResponse {
    let description = include_str!("../openapi.json").replace("$VERSION", VERSION);
    ([(CONTENT_TYPE, "application/json")], description)
}
