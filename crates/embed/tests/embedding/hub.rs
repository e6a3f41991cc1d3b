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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    Cut,
    Flipped,
    Silent,
    Portal,
    Dropped,
    Status(u16),
}

#[derive(Default)]
struct State {
    fault: Fault,
    /// The fault meets the requests whose first line has this, and then passes if they are counted.
    at: &'static str,
    times: Option<usize>,
    /// Whether a 404 has no code of the hub's, and whether there is no list of files either.
    is_mirror: bool,
    has_no_list: bool,
    ignores_ranges: bool,
    /// A file that the model does not have.
    lacks: &'static str,
    requests: Vec<String>,
}

struct Server {
    address: String,
    state: Arc<Mutex<State>>,
    home: tempfile::TempDir,
}

fn answer(mut stream: TcpStream, port: u16, state: &Mutex<State>) -> std::io::Result<()> {
    let lines =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let request = Vec::from_iter(lines).join("\n");
    let mut state = state.lock().unwrap();
    state.requests.push(request.clone());
    let is_hit = request.lines().next().is_some_and(|line| line.contains(state.at))
        && state.times != Some(0);
    state.times = state.times.map(|times| times - usize::from(is_hit));
    let fault = if is_hit { state.fault } else { Fault::None };
    let path = request.split(' ').nth(1).unwrap_or_default();
    let stored = path.strip_prefix("/store/");
    let file = stored.or_else(|| {
        let (revision, file) = path.strip_prefix("/us/tiny/resolve/")?.split_once('/')?;
        ["main", COMMIT].contains(&revision).then_some(file)
    });
    let mut body = file
        .filter(|&file| file != state.lacks)
        .and_then(|file| fs::read(reference("bert").join(file)).ok());
    let (size, hash) = body
        .as_ref()
        .map_or((0, String::new()), |body| (body.len(), hex::encode(Sha256::digest(body))));
    let about =
        format!("x-repo-commit: {COMMIT}\r\nx-linked-etag: \"{hash}\"\r\nx-linked-size: {size}");
    let from =
        request.split("range: bytes=").nth(1).and_then(|rest| rest.split('-').next()?.parse().ok());
    let from: usize = from.filter(|_| !state.ignores_ranges).unwrap_or(0);
    let mut empty = |head: String| {
        body = None;
        head + "\r\ncontent-length: 0"
    };
    // Under its other name the same server is another host to the client.
    let head = match fault {
        Fault::Dropped => return Ok(()),
        Fault::Portal => empty("200 OK".into()),
        Fault::Status(status) => empty(format!("{status} Trouble\r\nretry-after: 0")),
        _ if request.contains("Bearer stale") || path.starts_with("/us/private/") => {
            empty("401 No".into())
        }
        _ if path.starts_with("/us/gated/") => empty("403 No\r\nx-error-code: GatedRepo".into()),
        _ if path.starts_with("/us/old/") => {
            empty(format!("307 Moved\r\nlocation: {}", path.replace("/old/", "/tiny/")))
        }
        _ if path.starts_with("/us/far/") => empty(format!(
            "308 Moved\r\nlocation: http://localhost:{port}{}",
            path.replace("/far/", "/tiny/")
        )),
        _ if path.starts_with("/api/models/us/tiny/tree/") && !state.has_no_list => {
            let files = ["config.json", "modules.json", "sentence_bert_config.json"].into_iter();
            let list = files
                .filter(|&file| file != state.lacks)
                .map(|file| serde_json::json!({ "path": file }));
            body = Some(serde_json::Value::from_iter(list).to_string().into());
            "200 OK".to_owned()
        }
        _ if size == 0 && state.is_mirror => empty("404 No".into()),
        _ if size == 0 => empty(format!(
            "404 No\r\nx-error-code: {}NotFound",
            if file.is_some() { "Entry" } else { "Repo" }
        )),
        _ if stored.is_none() && path.ends_with(".safetensors") => empty(format!(
            "302 Found\r\nlocation: http://localhost:{port}/store/model.safetensors\r\n{about}"
        )),
        _ if from > 0 => {
            format!(
                "206 Part\r\ncontent-length: {}\r\ncontent-range: bytes {from}-{}/{size}",
                size - from,
                size - 1
            )
        }
        _ => format!("200 OK\r\ncontent-length: {size}\r\n{about}"),
    };
    drop(state);
    write!(stream, "HTTP/1.1 {head}\r\nconnection: close\r\n\r\n")?;
    let mut body =
        body.filter(|_| request.starts_with("GET")).map_or(Vec::new(), |all| all[from..].to_vec());
    match fault {
        Fault::Cut => body.truncate(size / 10),
        Fault::Flipped => *body.last_mut().unwrap() ^= 1,
        Fault::Silent => std::thread::sleep(Duration::from_secs(20)),
        _ => {}
    }
    stream.write_all(&body)
}

impl Server {
    fn start() -> Self {
        let (listener, state) =
            (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let port = listener.local_addr().unwrap().port();
        let server = Self {
            address: format!("http://127.0.0.1:{port}"),
            state: state.clone(),
            home: tempfile::tempdir().unwrap(),
        };
        std::thread::spawn(move || {
            for stream in listener.incoming().map_while(Result::ok) {
                let state = state.clone();
                std::thread::spawn(move || answer(stream, port, &state));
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

    fn with(state: State) -> Self {
        let server = Self::start();
        *server.state.lock().unwrap() = state;
        server
    }

    #[track_caller]
    fn assert_gives_the_model(&self, model: &str, more: &[(&str, &str)]) {
        assert_eq!(
            self.open(model, more).unwrap().identity().digest,
            open("bert", Kind::Text).identity().digest
        );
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
    server.assert_gives_the_model("us/old", &[]);
    server.requests();
    server.assert_gives_the_model("us/far", &[("HF_TOKEN", "secret")]);
    for request in server.requests() {
        assert_eq!(request.contains("secret"), request.contains("host: 127.0.0.1"), "{request}");
    }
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
fn a_passing_fault_changes_nothing() {
    let statuses = [404, 429, 503].map(Fault::Status).into_iter().chain([Fault::Dropped]);
    let anywhere = statuses
        .flat_map(|fault| ["main/config", "modules.json", "GET /store"].map(|at| (fault, at)));
    let of_weights = [Fault::Cut, Fault::Flipped, Fault::Silent].map(|fault| (fault, "GET /store"));
    for (fault, at) in anywhere.chain(of_weights) {
        let server = Server::with(State { fault, at, times: Some(1), ..State::default() });
        server.assert_gives_the_model("us/tiny", &[("HF_HUB_DOWNLOAD_TIMEOUT", "3")]);
        assert_eq!(server.state.lock().unwrap().times, Some(0), "{fault:?} at {at}");
    }
}

#[test]
fn a_cut_download_goes_on_where_it_was() {
    let resumed = |server: &Server| {
        server
            .requests()
            .iter()
            .filter(|own| own.starts_with("GET /store") && own.contains("range: bytes="))
            .count()
    };
    let server = Server::with(State { fault: Fault::Cut, at: "GET /store", ..State::default() });
    server.assert_gives_the_model("us/tiny", &[]);
    assert!(resumed(&server) >= 9);

    for ignores_ranges in [false, true] {
        let server = Server::with(State { ignores_ranges, ..State::default() });
        let weights = fs::read(reference("bert/model.safetensors")).unwrap();
        let blob = server.root().join("blobs").join(hex::encode(Sha256::digest(&weights)));
        fs::create_dir_all(blob.parent().unwrap()).unwrap();
        fs::write(blob.with_extension("incomplete"), &weights[..1000]).unwrap();
        server.assert_gives_the_model("us/tiny", &[]);
        assert_eq!((resumed(&server), blob.with_extension("incomplete").exists()), (1, false));
    }
}

#[test]
fn a_lasting_fault_is_named_and_the_next_run_works() {
    for (fault, words) in [(Fault::Flipped, "checksum"), (Fault::Status(503), "503")] {
        let server = Server::with(State { fault, at: "GET /store", ..State::default() });
        assert_says(
            &server.open("us/tiny", &[]).err().unwrap(),
            &["us/tiny", "model.safetensors", words, "run again"],
        );
        server.state.lock().unwrap().fault = Fault::None;
        server.assert_gives_the_model("us/tiny", &[]);
    }
}

#[test]
fn only_the_hubs_own_word_on_a_missing_file_is_remembered() {
    for (is_mirror, has_no_list, is_remembered) in
        [(false, true, true), (true, false, true), (true, true, false)]
    {
        let server = Server::with(State {
            is_mirror,
            has_no_list,
            lacks: "modules.json",
            ..State::default()
        });
        server.open("us/tiny", &[]).unwrap();
        assert_eq!(
            server.root().join(".no_exist").join(COMMIT).join("modules.json").exists(),
            is_remembered
        );
    }
}

#[test]
fn a_whole_cache_from_other_tools_needs_no_network_and_no_writing() {
    let (server, offline) = (Server::start(), [("HF_HUB_OFFLINE", "1")]);
    let snapshot = server.root().join("snapshots").join(COMMIT);
    crate::copy(&reference("bert"), &snapshot);
    fs::remove_file(snapshot.join("config_sentence_transformers.json")).unwrap();
    // A file in the place of the marks' folder keeps even root from writing them.
    fs::write(server.root().join(".no_exist"), "").unwrap();
    let model = &format!("us/tiny@{COMMIT}");
    server.state.lock().unwrap().lacks = "config_sentence_transformers.json";
    let online = server.open(model, &[]).unwrap().identity().clone();
    assert_eq!(server.open(model, &offline).unwrap().identity(), &online);

    // What only an encoder's loader has fetched may lack the pooling, unless a list says that there is none.
    fs::remove_file(snapshot.join("modules.json")).unwrap();
    assert_says(&server.open(model, &offline).err().unwrap(), &["not in the cache"]);
    fs::create_dir(server.root().join("trees")).unwrap();
    let list = r#"{"format_version": 1, "files": {"config.json": {}, "model.safetensors": {}}}"#;
    fs::write(server.root().join(format!("trees/{COMMIT}.json")), list).unwrap();
    server.open(model, &offline).unwrap();
}

#[test]
fn a_stale_token_is_named_and_does_not_bar_a_public_model() {
    let (server, stale) = (Server::start(), [("HF_TOKEN", "stale")]);
    server.assert_gives_the_model("us/tiny", &stale);
    assert_says(&server.open("us/private", &stale).err().unwrap(), &["rejects your token"]);
    assert_says(&server.open("us/gated", &[]).err().unwrap(), &["accepted its terms"]);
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
    for (fault, words) in [(Fault::Portal, "no model hub"), (Fault::Status(503), "503")] {
        server.state.lock().unwrap().fault = fault;
        assert_says(&error("us/tiny", &[]), &["cannot be reached", words]);
    }
    assert_eq!(fs::read_dir(server.home.path()).unwrap().count(), 0);
}
