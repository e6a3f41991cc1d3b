//! Against a hub of our own, on this machine.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gasmap_embed::{Embedder, Error, Hub, Kind};
use numeric::Unobserved;
use sha2::{Digest, Sha256};

use crate::{assert_says, open, reference};

const COMMIT: &str = "0123456789012345678901234567890123456789";

#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    Cut,
    Flipped,
    Silent,
    Portal,
    Down,
}

#[derive(Default)]
struct State {
    fault: Fault,
    requests: Vec<String>,
}

struct Server {
    address: String,
    state: Arc<Mutex<State>>,
    home: tempfile::TempDir,
}

fn answer(mut stream: TcpStream, address: &str, state: &Mutex<State>) -> std::io::Result<()> {
    let lines =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let request = Vec::from_iter(lines).join("\n");
    let fault = state.lock().unwrap().fault;
    state.lock().unwrap().requests.push(request.clone());
    let path = request.split(' ').nth(1).unwrap_or_default();
    let stored = path.strip_prefix("/store/");
    let file = stored.or_else(|| {
        let (revision, file) = path.strip_prefix("/us/tiny/resolve/")?.split_once('/')?;
        ["main", COMMIT].contains(&revision).then_some(file)
    });
    let mut body = file.and_then(|file| fs::read(reference("bert").join(file)).ok());
    let (size, hash) = body
        .as_ref()
        .map_or((0, String::new()), |body| (body.len(), hex::encode(Sha256::digest(body))));
    let about =
        format!("x-repo-commit: {COMMIT}\r\nx-linked-etag: \"{hash}\"\r\nx-linked-size: {size}");
    let head = match body {
        _ if fault == Fault::Portal => "200 OK\r\ncontent-length: 0".to_owned(),
        _ if fault == Fault::Down => "503 Busy\r\ncontent-length: 0".to_owned(),
        _ if path.starts_with("/us/old/") => format!(
            "307 Moved\r\ncontent-length: 0\r\nlocation: {}",
            path.replace("/old/", "/tiny/")
        ),
        _ if path.starts_with("/us/private/") => "401 No\r\ncontent-length: 0".to_owned(),
        None => "404 No\r\ncontent-length: 0".to_owned(),
        Some(_) if stored.is_none() && path.ends_with(".safetensors") => {
            body = None;
            format!(
                "302 Found\r\ncontent-length: 0\r\nlocation: {address}/store/model.safetensors\r\n{about}"
            )
        }
        Some(_) => format!("200 OK\r\ncontent-length: {size}\r\n{about}"),
    };
    write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n")?;
    let mut body = body.filter(|_| request.starts_with("GET")).unwrap_or_default();
    match fault {
        _ if stored.is_none() => {}
        Fault::Cut => body.truncate(size / 2),
        Fault::Flipped => body[size - 1] ^= 1,
        Fault::Silent => std::thread::sleep(Duration::from_secs(20)),
        _ => {}
    }
    stream.write_all(&body)
}

impl Server {
    fn start() -> Self {
        let (listener, state) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let address = format!("http://{}", listener.local_addr().unwrap());
        let server = Self {
            address: address.clone(),
            state: state.clone(),
            home: tempfile::tempdir().unwrap(),
        };
        std::thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let (address, state) = (address.clone(), state.clone());
                std::thread::spawn(move || answer(stream, &address, &state));
            }
        });
        server
    }

    fn open(&self, model: &str, more: &[(&str, &str)]) -> Result<Embedder, Error> {
        let own = [
            ("HF_ENDPOINT", self.address.as_str()),
            ("HF_HOME", self.home.path().to_str().unwrap()),
        ];
        let hub = Hub::from_variables(|name| {
            more.iter().chain(&own).find(|pair| pair.0 == name).map(|pair| pair.1.into())
        });
        Embedder::open_from(&hub, model, Kind::Text, &Unobserved)
    }

    fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    fn root(&self) -> PathBuf {
        self.home.path().join("hub/models--us--tiny")
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_usual_cache() {
    let server = Server::start();
    let identity = server.open("us/tiny", &[]).unwrap().identity().clone();
    assert_eq!((&*identity.model, identity.revision.as_deref()), ("us/tiny", Some(COMMIT)));
    assert_eq!(identity.digest, open("bert", Kind::Text).identity().digest);
    assert_eq!(fs::read_to_string(server.root().join("refs/main")).unwrap(), COMMIT);
    let pooling = Path::new("1_Pooling/config.json");
    let kept = fs::read(server.root().join("snapshots").join(COMMIT).join(pooling)).unwrap();
    assert_eq!(kept, fs::read(reference("bert").join(pooling)).unwrap());
    assert!(!server.requests().is_empty());
    for (name, offline) in [("us/tiny", "0"), ("us/tiny", "1"), (&format!("us/tiny@{COMMIT}"), "")]
    {
        assert_eq!(
            server.open(name, &[("HF_HUB_OFFLINE", offline)]).unwrap().identity(),
            &identity
        );
    }
    assert_eq!(server.requests(), [""; 0]);
    assert_eq!(server.open("us/old", &[]).unwrap().identity().digest, identity.digest);
}

#[test]
fn the_variables_name_the_cache_and_the_token() {
    let server = Server::start();
    let elsewhere = server.home.path().join("elsewhere");
    fs::write(server.home.path().join("token"), "saved\n").unwrap();
    server.open("us/tiny", &[("HF_HUB_CACHE", elsewhere.to_str().unwrap())]).unwrap();
    assert!(elsewhere.join("models--us--tiny").exists() && !server.root().exists());
    for request in server.requests() {
        assert_eq!(
            request.contains("Bearer saved"),
            !request.starts_with("GET /store/"),
            "{request}"
        );
    }
    server.open("us/tiny", &[("HF_TOKEN", "given")]).unwrap();
    assert!(server.requests()[0].contains("Bearer given"));
}

#[test]
fn a_bad_download_leaves_nothing_and_the_next_run_works() {
    for (fault, words) in
        [(Fault::Cut, "broke off after"), (Fault::Flipped, "checksum"), (Fault::Silent, "timeout")]
    {
        let server = Server::start();
        server.state.lock().unwrap().fault = fault;
        let error = server.open("us/tiny", &[("HF_HUB_DOWNLOAD_TIMEOUT", "3")]).err().unwrap();
        assert_says(&error, &["us/tiny", "model.safetensors", words, "run again"]);
        let count = |folder: &str| fs::read_dir(server.root().join(folder)).unwrap().count();
        let blobs = count("blobs");
        server.state.lock().unwrap().fault = Fault::None;
        server.open("us/tiny", &[]).unwrap();
        assert_eq!(count("blobs"), blobs + 1);
    }
}

#[test]
fn a_model_that_cannot_be_had_says_why() {
    let server = Server::start();
    let error = |model: &str, more: &[(&str, &str)]| server.open(model, more).err().unwrap();
    assert_says(
        &error("us/tiny", &[("HF_HUB_OFFLINE", "1")]),
        &["not in the cache", "HF_HUB_OFFLINE"],
    );
    for name in ["../no/where", "/no/where", "a b", "", "us/tiny@../x"] {
        assert_says(&error(name, &[]), &["no such folder"]);
    }
    assert_eq!(server.requests(), [""; 0]);
    for name in ["us/typo", "us/private", "us/tiny@v9"] {
        assert_says(&error(name, &[]), &[name, "no such model", "HF_TOKEN"]);
    }
    for (fault, words) in [(Fault::Portal, "no model hub"), (Fault::Down, "503")] {
        server.state.lock().unwrap().fault = fault;
        assert_says(&error("us/tiny", &[]), &["cannot be reached", words]);
    }
    assert_eq!(fs::read_dir(server.home.path()).unwrap().count(), 0);
}
