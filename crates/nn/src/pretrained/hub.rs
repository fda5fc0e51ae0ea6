//! Fetching an encoder's files from the Hugging Face hub: the only use of the network.
//!
//! The `hf-hub` crate would bring an async runtime and a second transfer protocol for a few GETs.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use focalis_doc::AtomicFile;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

/// The local path of one of `files` of the model `name`: one in a cache, or else the first on the hub.
pub(super) fn fetch(name: &str, files: &[&str]) -> Result<PathBuf> {
    if !is_hub_name(name) {
        return Err(Error::file(
            name,
            "no such folder, and no name of a Hugging Face model either",
        ));
    }
    let failure = |cause: String| Error::Download { name: name.to_owned(), cause };
    let cache = setting("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache =
        cache.ok_or_else(|| failure("no home folder to keep it in; set XDG_CACHE_HOME".into()))?;
    let ours = cache.join("focalis/encoders").join(name.replace('/', "--"));
    let cached = |file: &&str| {
        let path = Some(ours.join(file)).filter(|path| path.is_file());
        path.or_else(|| in_python_cache(&cache, name, file))
    };
    if let Some(path) = files.iter().find_map(cached) {
        return Ok(path);
    }
    let wanted = files.join(" or ");
    if setting("HF_HUB_OFFLINE").is_some_and(|value| value != "0") {
        return Err(failure(format!("no cache has {wanted}, and HF_HUB_OFFLINE is set")));
    }
    let endpoint = setting("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
    let folder = format!("{}/{name}/resolve/main", endpoint.trim_end_matches('/'));
    for file in files {
        let (url, path) = (format!("{folder}/{file}"), ours.join(file));
        match download(&url, &path) {
            Ok(()) => return Ok(path),
            Err(ureq::Error::StatusCode(404)) => {}
            Err(cause) => return Err(failure(format!("{url}: {cause}"))),
        }
    }
    Err(failure(format!("{folder} has no {wanted}")))
}

fn setting(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|value| !value.is_empty())
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(is_part)
}

/// Where `transformers` would have left the file.
fn in_python_cache(cache: &Path, name: &str, file: &str) -> Option<PathBuf> {
    let home = setting("HF_HOME").map_or_else(|| cache.join("huggingface"), PathBuf::from);
    let hub = setting("HF_HUB_CACHE").map_or_else(|| home.join("hub"), PathBuf::from);
    let model = hub.join(format!("models--{}", name.replace('/', "--")));
    let revision = std::fs::read_to_string(model.join("refs/main")).ok()?;
    Some(model.join("snapshots").join(revision.trim()).join(file)).filter(|path| path.is_file())
}

fn download(url: &str, path: &Path) -> Result<(), ureq::Error> {
    #[allow(deprecated, reason = "its successor is a large C library, for a few public files")]
    let provider = rustls::crypto::ring::default_provider();
    // The system's certificates, so that an institution's proxy is trusted as it is elsewhere.
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(Duration::from_secs(30)));
    let mut request = config.build().new_agent().get(url);
    if let Some(token) = setting("HF_TOKEN") {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let mut body = request.call()?.into_body().into_reader();
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut file = AtomicFile::create(path)?;
    std::io::copy(&mut body, &mut file)?;
    Ok(file.commit()?)
}
