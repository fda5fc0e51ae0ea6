//! The HTTP API of Focalis, and its web page. `openapi.json` describes the routes.

mod admission;
mod annotate;
mod batcher;
mod convert;
mod guard;
mod pages;
mod refusal;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Router, middleware};
use focalis::Pipeline;

use admission::Places;
use batcher::Batcher;
use refusal::Refusal;

/// The uploads that are held at once, which bounds their memory.
const CONVERSIONS: u16 = 4;
/// How long a client may take over its last answer once all work is done.
const PARTING_TIME: Duration = Duration::from_secs(10);

/// What the command's options say.
pub struct Settings {
    /// The bearer token that posts must bring.
    pub token: Option<String>,
    /// The most bytes in a request to annotate.
    pub request_limit: usize,
    /// The most bytes in a file to convert.
    pub file_limit: usize,
    /// The most posts that wait or run at once.
    pub queue_limit: u16,
    /// Whether entities keep their reasons without being asked.
    pub always_gives_reasons: bool,
    /// Takes a line for the log, which never has a document's text.
    pub log: fn(&str),
}

struct Server {
    settings: Settings,
    is_loopback: bool,
    batcher: Arc<Batcher>,
    queue: Places,
    conversions: Places,
}

type Shared = axum::extract::State<Arc<Server>>;

/// Serves until SIGTERM or Ctrl-C, then finishes the requests that it has. It works on the global
/// rayon pool.
pub fn serve(listener: TcpListener, pipeline: Pipeline, settings: Settings) -> io::Result<()> {
    let server = Arc::new(Server {
        is_loopback: listener.local_addr()?.ip().is_loopback(),
        batcher: Batcher::start(pipeline)?,
        queue: Places::new(settings.queue_limit),
        conversions: Places::new(CONVERSIONS),
        settings,
    });
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(run(listener, server));
    runtime.shutdown_background();
    served
}

fn routes(server: Arc<Server>) -> Router {
    let wrong = |status, cause| {
        move |body: Body| async move {
            admission::discard(body);
            Refusal::new(status, cause)
        }
    };
    Router::new()
        .route("/", get(pages::app))
        .route("/health", get(pages::health))
        .route("/openapi.json", get(pages::description))
        .route("/annotate", post(annotate::answer))
        .route("/convert", post(convert::answer))
        .fallback(wrong(StatusCode::NOT_FOUND, "no such route; /openapi.json lists them"))
        .method_not_allowed_fallback(wrong(StatusCode::METHOD_NOT_ALLOWED, "wrong method"))
        .layer(middleware::from_fn_with_state(server.clone(), guard::check))
        .with_state(server)
}

async fn run(listener: TcpListener, server: Arc<Server>) -> io::Result<()> {
    let (log, mut stop_signal) = (server.settings.log, stop_signals()?);
    log(&format!("listening on http://{}", listener.local_addr()?));
    let (stop, stopped) = tokio::sync::oneshot::channel();
    let serving = axum::serve(tokio::net::TcpListener::from_std(listener)?, routes(server.clone()))
        .with_graceful_shutdown(async { stopped.await.unwrap_or(()) });
    let stopping = async {
        stop_signal().await;
        log("finishing the open requests; a second signal ends them");
        let _ = stop.send(());
        let finished = async {
            server.queue.close().await;
            tokio::time::sleep(PARTING_TIME).await;
        };
        tokio::select! {
            () = finished => Ok(()),
            () = stop_signal() => Err(io::Error::other("stopped with requests open")),
        }
    };
    tokio::select! {
        served = serving => served,
        stopped = stopping => stopped,
    }
}

#[cfg(unix)]
fn stop_signals() -> io::Result<impl AsyncFnMut()> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut term, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move || {
        tokio::select! {
            _ = term.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signals() -> io::Result<impl AsyncFnMut()> {
    Ok(async || drop(tokio::signal::ctrl_c().await))
}
