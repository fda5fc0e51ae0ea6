//! The limits of size and queue, which refuse a request before its body is held.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Query, Request};
use axum::http::StatusCode;
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::Refusal;

/// How long a body may take to arrive while it holds a place.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
const DISCARD_TIME: Duration = Duration::from_secs(10);

pub struct Places {
    free: Arc<Semaphore>,
    count: u16,
}

impl Places {
    pub fn new(count: u16) -> Self {
        Self { free: Semaphore::new(count.into()).into(), count }
    }

    fn take(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        self.free.clone().try_acquire_owned().map_err(|_| {
            let cause =
                format!("the server is at its limit of {} such requests; try again", self.count);
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, cause)
        })
    }

    /// Waits until none is taken, and gives out no more.
    pub async fn close(&self) {
        self.free.acquire_many(self.count.into()).await.into_iter().for_each(|all| all.forget());
    }
}

pub struct Admitted<Q> {
    pub query: Q,
    pub body: Vec<u8>,
    /// Dropping them frees the places.
    pub places: Vec<OwnedSemaphorePermit>,
}

/// Takes a place in each of `queues`, and reads up to `limit` bytes.
pub async fn admit<Q: DeserializeOwned>(
    request: Request,
    limit: usize,
    queues: &[&Places],
) -> Result<Admitted<Q>, Refusal> {
    let (head, mut body) = request.into_parts();
    let admitted = async {
        let query = Query::try_from_uri(&head.uri);
        let Query(query) = query.map_err(|wrong| Refusal::bad_input(wrong.body_text()))?;
        if body.size_hint().lower() > limit as u64 {
            return Err(too_large(limit));
        }
        let places = queues.iter().map(|queue| queue.take()).collect::<Result<_, _>>()?;
        let too_slow = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body took too long");
        let body = timeout(UPLOAD_TIME, read(&mut body, limit)).await.map_err(too_slow)??;
        Ok(Admitted { query, body, places })
    };
    admitted.await.inspect_err(|_| discard(body))
}

fn too_large(limit: usize) -> Refusal {
    let cause = format!("the body is over the limit of {} MB", limit / 1_000_000);
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
}

async fn read(body: &mut Body, limit: usize) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Refusal::bad_input("the body is cut off"))?;
        bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
        if bytes.len() > limit {
            return Err(too_large(limit));
        }
    }
    Ok(bytes)
}

/// A client that is still sending would get a reset in place of the refusal.
pub fn discard(mut body: Body) {
    let drain = async move { while let Some(Ok(_)) = body.frame().await {} };
    tokio::spawn(timeout(DISCARD_TIME, drain));
}
