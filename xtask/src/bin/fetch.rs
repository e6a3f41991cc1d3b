//! `cargo xtask fetch`: downloads that reach the cache only whole and verified.
//!
//! It is a program of its own, since TLS takes long to build and nothing else needs it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use data::mnist;
use indicatif::{ProgressBar, ProgressStyle};
use staging::StagedFile;

const MNIST_MIRROR: &str = "https://ossci-datasets.s3.amazonaws.com/mnist";
/// The largest file has 10 MB.
const MAX_DOWNLOAD_BYTES: u64 = 64 << 20;

/// Download a data set, verify it and cache it.
#[derive(Parser)]
#[command(bin_name = "cargo xtask fetch")]
enum DataSet {
    /// All 70,000 digits, which configs then read as "mnist-70k".
    Mnist {
        /// An address or a folder that has the four IDX files.
        #[arg(long, value_name = "URL_OR_DIR", default_value = MNIST_MIRROR)]
        from: String,
    },
}

fn main() -> Result<()> {
    let DataSet::Mnist { from } = DataSet::parse();
    fetch(&from, &mnist::FILES, &mnist::cache_folder())
}

/// Brings each of `files`, a name and the SHA-256 of its unpacked bytes, from an address or a
/// folder into `cache`. Files that are there and whole are kept.
fn fetch(from: &str, files: &[(&str, &str)], cache: &Path) -> Result<()> {
    let read = |path: PathBuf| {
        std::fs::read(&path).with_context(|| path.display().to_string()).map(|bytes| (path, bytes))
    };
    for &(name, sha256) in files {
        let target = cache.join(name);
        if read(target.clone())
            .is_ok_and(|(path, bytes)| mnist::verify(&path, &bytes, sha256).is_ok())
        {
            continue;
        }
        let (origin, bytes) = if from.contains("://") {
            let url = format!("{}/{name}.gz", from.trim_end_matches('/'));
            let bytes = download(&url).map_err(|error| {
                anyhow!("{url}: {error}; try again, or give a mirror or folder with --from")
            })?;
            (PathBuf::from(url), bytes)
        } else {
            read(
                mnist::find(from.as_ref(), name)
                    .with_context(|| format!("{from} has neither {name} nor {name}.gz"))?,
            )?
        };
        let unpacked = mnist::verify(&origin, &bytes, sha256)?;
        std::fs::create_dir_all(cache)
            .with_context(|| format!("cannot make {}", cache.display()))?;
        StagedFile::with_bytes(&target, &unpacked)?.commit()?;
    }
    println!("{} verified files are in {}", files.len(), cache.display());
    Ok(())
}

fn download(url: &str) -> Result<Vec<u8>> {
    let mut config = ureq::Agent::config_builder()
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(60)))
        .timeout_global(Some(Duration::from_secs(900)));
    if url.starts_with("http://127.0.0.1:") {
        // A proxy from the environment could not reach this machine's own server.
        config = config.proxy(None);
    }
    let body = config.build().new_agent().get(url).call()?.into_body();
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?;
    let bar = ProgressBar::new(body.content_length().unwrap_or(0))
        .with_style(style)
        .with_message(url.to_owned());
    let mut bytes = Vec::new();
    let read = bar
        .wrap_read(body.into_with_config().limit(MAX_DOWNLOAD_BYTES).reader())
        .read_to_end(&mut bytes);
    bar.finish_and_clear();
    read?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    /// The SHA-256 of "abc".
    const FILES: [(&str, &str); 1] =
        [("digits", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")];

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    /// Fetches from a loopback server that answers once, promising `missing` bytes more than it sends.
    fn fetch_reply(status: u16, body: Vec<u8>, missing: usize, cache: &Path) -> Result<()> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}/set/", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            let request: Vec<_> = BufReader::new(&stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            assert_eq!(request[0], "GET /set/digits.gz HTTP/1.1");
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n",
                body.len() + missing
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        });
        let outcome = fetch(&address, &FILES, cache);
        server.join().unwrap();
        outcome
    }

    #[test]
    fn a_whole_reply_mends_the_cache_and_is_not_fetched_again() {
        let cache = tempfile::tempdir().unwrap();
        std::fs::write(cache.path().join("digits"), "damaged").unwrap();
        fetch_reply(200, gzip(b"abc"), 0, cache.path()).unwrap();
        assert_eq!(std::fs::read(cache.path().join("digits")).unwrap(), b"abc");
        fetch("no such folder", &FILES, cache.path()).unwrap();
    }

    #[test]
    fn a_bad_reply_leaves_nothing_behind() {
        let replies = [
            (200, gzip(b"abc")[..12].to_vec(), 11, "try again"),
            (200, gzip(b"abc")[..12].to_vec(), 0, "is damaged"),
            (200, gzip(b"abd"), 0, "its SHA-256 is"),
            (404, Vec::new(), 0, "404"),
        ];
        for (status, body, missing, expected) in replies {
            let cache = tempfile::tempdir().unwrap();
            let message = fetch_reply(status, body, missing, cache.path()).unwrap_err().to_string();
            assert!(
                message.contains("/set/digits.gz: ") && message.contains(expected),
                "{message}"
            );
            assert_eq!(std::fs::read_dir(cache.path()).unwrap().count(), 0);
        }
    }

    #[test]
    fn a_folder_serves_too() {
        let [folder, cache] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let from = folder.path().to_str().unwrap();
        assert!(
            fetch(from, &FILES, cache.path())
                .unwrap_err()
                .to_string()
                .contains("has neither digits nor digits.gz")
        );
        std::fs::write(folder.path().join("digits"), "abc").unwrap();
        fetch(from, &FILES, cache.path()).unwrap();
        assert!(cache.path().join("digits").is_file());
    }
}
