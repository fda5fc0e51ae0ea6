//! What every request passes: the checks of host, site and token, and the log.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use crate::admission::discard;
use crate::{Refusal, Server, Shared};

const HEADERS: [(HeaderName, &str); 3] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
];

pub async fn check(State(server): Shared, request: Request, next: Next) -> Response {
    // Not the query: it may name a user's file.
    let call = format!("{} {}", request.method(), request.uri().path());
    let mut response = match objection(&server, &request) {
        Some(refusal) => {
            discard(request.into_body());
            refusal.into_response()
        }
        None => next.run(request).await,
    };
    // Not the cause either, which may quote the text.
    match response.status() {
        StatusCode::OK | StatusCode::NOT_FOUND => {}
        status => (server.settings.log)(&format!("{call}: {status}")),
    }
    let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

fn objection(server: &Server, request: &Request) -> Option<Refusal> {
    let value_of = |name| request.headers().get(name).map(HeaderValue::as_bytes);
    // A foreign name that resolves to this machine would let that site's pages in.
    if server.is_loopback && !value_of("host").is_none_or(is_loopback_name) {
        let cause = "this server answers only to localhost or a loopback address as its Host";
        return Some(Refusal::new(StatusCode::FORBIDDEN, cause));
    }
    if request.method() != Method::POST {
        return None;
    }
    if matches!(value_of("sec-fetch-site"), Some(b"cross-site" | b"same-site")) {
        return Some(Refusal::new(StatusCode::FORBIDDEN, "pages of other sites may not post here"));
    }
    let token = server.settings.token.as_ref()?;
    let given = value_of("authorization").and_then(|value| value.split_at_checked("bearer ".len()));
    let is_right = given.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case(b"bearer ") && given.trim_ascii().ct_eq(token.as_bytes()).into()
    });
    let cause = "the token is missing or wrong; send it as Authorization: Bearer TOKEN";
    (!is_right).then(|| Refusal::new(StatusCode::UNAUTHORIZED, cause))
}

fn is_loopback_name(host: &[u8]) -> bool {
    let Ok(authority) = Authority::try_from(host) else { return false };
    let name = authority.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
