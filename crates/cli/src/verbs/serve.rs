//! `focalis serve`.

use std::net::TcpListener;
use std::num::NonZeroU16;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use focalis::io::OutputFormat;
use focalis_server::Settings;

use crate::stages::Stages;
use crate::{Failure, Result, messages};

#[derive(Args)]
pub struct Serve {
    /// The port; 0 takes any that is free
    #[arg(long, value_name = "N", default_value = "8000")]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// A secret that requests must bring as a bearer token
    #[arg(long, env = "FOCALIS_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new())]
    token: Option<String>,
    /// The largest request to /annotate, in MB
    #[arg(long, value_name = "MB", default_value = "2")]
    request_limit: NonZeroU16,
    /// The largest file for /convert, in MB
    #[arg(long, value_name = "MB", default_value = "64")]
    file_limit: NonZeroU16,
    /// The most requests that may wait or run at once
    #[arg(long, value_name = "N", default_value = "64")]
    queue_limit: NonZeroU16,
    #[command(flatten)]
    stages: Stages,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let Self { host, port, stages, .. } = &self;
        if self.token.as_ref().is_some_and(|token| !token.bytes().all(|b| b.is_ascii_graphic())) {
            return Err(Failure::WrongCall("a token is printable ASCII without spaces".into()));
        }
        let fail = |cause| Failure::Serve { address: format!("{host}:{port}"), cause };
        let listener = TcpListener::bind((host.as_str(), *port)).map_err(fail)?;
        if self.token.is_none() && !listener.local_addr().map_err(fail)?.ip().is_loopback() {
            messages::warn("whoever can reach this address can use the server; see --token");
        }
        let pipeline = stages.ranking.build(stages.builder(), OutputFormat::Html)?;
        let megabytes = |limit: NonZeroU16| usize::from(limit.get()) * 1_000_000;
        let settings = Settings {
            token: self.token.clone(),
            request_limit: megabytes(self.request_limit),
            file_limit: megabytes(self.file_limit),
            queue_limit: self.queue_limit.get(),
            always_gives_reasons: stages.ranking.explain,
            log: |line| messages::say(line),
        };
        focalis_server::serve(listener, pipeline, settings).map_err(fail)
    }
}
