//! The command, run as a user runs it.

mod applying;
mod cleaning;
#[cfg(feature = "gpu")]
mod devices;
mod docs;
mod editing;
#[cfg(feature = "embed")]
mod embedding;
mod free_maps;
mod hard_inputs;
mod levels;
mod maps;
mod metadata;
mod months;
#[cfg(feature = "namer")]
mod namer;
mod names;
mod passes;
mod posters;
mod safety;
mod scoring;
mod tables;
#[cfg(feature = "embed")]
mod texts;
mod tickets;
mod trends;
mod wild_rows;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use numeric::Rng;

/// A folder to work in, which starts with `t.csv`.
struct Desk(tempfile::TempDir);

type Row = BTreeMap<String, String>;

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Three blobs, with ids, labels and a note that most rows lack.
fn blobs(rows: usize) -> String {
    let mut rng = Rng::new(1);
    let line = |row: usize| {
        let values = [0, 1, 2].map(|column| {
            format!("{:.3}", rng.normal() + if row % 3 == column { 12.0 } else { 0.0 })
        });
        let note = if row % 5 < 2 { format!("note {}", row % 5) } else { String::new() };
        format!("r{row},{},{},{note}\n", values.join(","), ["ant", "bee", "cat"][row % 3])
    };
    "id,a,b,c,label,note\n".to_owned() + &(0..rows).map(line).collect::<String>()
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("t.csv", blobs(150));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gasmap"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", self.path("hub"));
        command
    }

    /// Runs a line in `sh`, with gasmap on the path.
    #[cfg(unix)]
    fn shell(&self, line: &str) -> Output {
        let folder = Path::new(env!("CARGO_BIN_EXE_gasmap")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        Command::new("sh")
            .args(["-ec", line])
            .env("PATH", path)
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    /// Standard output and standard error of a run that must end with `status`.
    fn run(&self, line: &str, status: i32) -> [String; 2] {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let texts = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(found.code(), Some(status), "{line}: {texts:?}");
        texts
    }

    fn ok(&self, line: &str) -> String {
        self.run(line, 0).concat()
    }

    fn error(&self, line: &str) -> String {
        self.run(&format!("{line} --quiet"), 1).concat().replace('\\', "/")
    }

    fn table(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(&self.read(name)[..]).deserialize().map(Result::unwrap).collect()
    }

    fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let names = std::fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&format!("{folder}/{name}")))).collect()
    }

    fn names(&self, folder: &str) -> String {
        Vec::from_iter(self.files(folder).into_keys()).join(" ")
    }
}

/// What `apply` leaves out, since its rows may come in parts.
const OF_FITS: [&str; 4] = ["duplicate_group", "sample_rank", "label_doubt", "suggested_label"];

/// Rows as stored answers can be held against them: without the name of a novel row's group, which is found anew.
fn as_stored(mut rows: Vec<Row>) -> Vec<Row> {
    let novel = rows.iter_mut().filter(|row| row.get("novel").is_some_and(|own| own == "1"));
    novel.for_each(|row| _ = row.remove("cluster_name"));
    rows
}

/// A column of whole numbers.
fn numbers(rows: &[Row], column: &str) -> Vec<usize> {
    rows.iter().map(|row| row[column].parse().unwrap()).collect()
}

/// A table without a header.
fn plain_table(rows: impl IntoIterator<Item = Vec<f64>>) -> String {
    rows.into_iter()
        .map(|row| Vec::from_iter(row.iter().map(|value| format!("{value:e}"))).join(",") + "\n")
        .collect()
}

fn places(rows: &[Row]) -> std::collections::BTreeSet<[&str; 3]> {
    rows.iter()
        .map(|row| ["x", "y", "z"].map(|axis| row.get(axis).map_or("", String::as_str)))
        .collect()
}
