//! The files of a folder that together are one table or array, by the rules of the tools that write them.

use std::collections::HashSet;

use crate::bytes::Bytes;
use crate::error::{preview, quoted};
use crate::folders::{File, Folder};
use crate::sink::Sink;
use crate::{Note, Result, content};

/// Where a folder has several kinds, the first is read.
const SHARDS: [&[&str]; 5] = [
    &["parquet", "pq"],
    &["arrow", "arrows", "feather", "ipc"],
    &["npy"],
    &["jsonl", "ndjson"],
    &["csv", "tsv"],
];
/// What Hive and its heirs write for a missing value in a folder's name.
const NO_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

impl File {
    /// Each run of digits counts by its value, so that part-2 comes before part-10.
    fn natural_order(&self) -> Vec<(usize, Vec<u8>)> {
        let runs = self.name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let key = |run: &[u8]| match run[0].is_ascii_digit() {
            true => Vec::from_iter(run.iter().copied().skip_while(|&digit| digit == b'0')),
            false => run.to_vec(),
        };
        runs.map(|run| {
            (if run[0].is_ascii_digit() { key(run).len() } else { usize::MAX }, key(run))
        })
        .collect()
    }

    /// The folders named `column=value` on its path.
    fn partitions(&self) -> Vec<(String, String)> {
        let decoded =
            |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let folders = self.subfolder().split('/');
        let pairs = folders.filter_map(|folder| folder.split_once('='));
        pairs
            .map(|(name, value)| {
                (decoded(name), decoded(if value == NO_PARTITION { "" } else { value }))
            })
            .collect()
    }

    fn own_name(&self) -> &str {
        self.name.rsplit_once('/').map_or(&self.name, |(_, own)| own)
    }

    /// Spark, Hive and pyarrow read nothing under a name that starts with `_`, unless it is a partition.
    fn is_private(&self) -> bool {
        self.name.split('/').any(|part| part.starts_with('_') && !part.contains('='))
    }

    /// The shards that the `state.json` of a Hugging Face data set lists.
    fn listed_shards(&self) -> Option<Vec<String>> {
        let state: serde_json::Value =
            serde_json::from_slice(&std::fs::read(&self.path).ok()?).ok()?;
        let names = state["_data_files"].as_array()?.iter();
        names.map(|entry| Some(entry["filename"].as_str()?.to_owned())).collect()
    }
}

impl Folder<'_> {
    /// What Hugging Face keeps beside a data set: the results of `map` and `filter`, and earlier saves.
    fn arrow_leftovers(&self) -> HashSet<&str> {
        let arrows = self.files.iter().filter(|file| file.extension == "arrow");
        let (caches, others): (Vec<_>, Vec<_>) =
            arrows.partition(|file| file.own_name().starts_with("cache-"));
        let homes = HashSet::<_>::from_iter(others.iter().map(|file| file.subfolder()));
        let mut leftovers =
            Vec::from_iter(caches.iter().filter(|file| homes.contains(file.subfolder())));
        for state in self.files.iter().filter(|file| file.own_name() == "state.json") {
            let Some(listed) = state.listed_shards() else { continue };
            leftovers.extend(others.iter().filter(|file| {
                file.subfolder() == state.subfolder()
                    && !listed.iter().any(|name| name == file.own_name())
            }));
        }
        leftovers.into_iter().map(|file| file.name.as_str()).collect()
    }

    /// The shards, if there are any. A folder with any picture was always one of pictures, and stays
    /// so unless its shards are Parquet or Arrow and outnumber them.
    pub(crate) fn shards(&self, pictures_serve: bool) -> Option<Shards<'_>> {
        let leftovers = self.arrow_leftovers();
        let (passed_over, files): (Vec<_>, Vec<_>) = self.files.iter().partition(|file| {
            file.is_private()
                || leftovers.contains(file.name.as_str())
                || !SHARDS.iter().any(|kind| kind.contains(&file.extension.as_str()))
        });
        let of_kind = |kind: &[&str]| {
            Vec::from_iter(
                files.iter().copied().filter(|file| kind.contains(&file.extension.as_str())),
            )
        };
        let mut kinds = SHARDS.map(of_kind);
        let first = kinds.iter().position(|files| !files.is_empty())?;
        let pictures = self.files.iter().filter(|file| pictures_serve && file.is_picture()).count();
        if pictures > 0 && (first > 1 || pictures >= kinds[first].len()) {
            return None;
        }
        let mut files = std::mem::take(&mut kinds[first]);
        files.sort_by_cached_key(|file| file.natural_order());
        let is_logged = self.files.iter().any(|file| {
            file.name.starts_with("_delta_log/") || file.name.ends_with(".metadata.json")
        });
        // A mark such as `_SUCCESS` is not worth a word.
        let is_mark = |file: &&File| file.own_name().starts_with('_') && file.extension.is_empty();
        let unknown = passed_over.into_iter().filter(|file| !is_mark(file)).collect();
        Some(Shards { files, others: kinds.concat(), unknown, is_logged })
    }
}

pub(crate) struct Shards<'a> {
    files: Vec<&'a File>,
    /// Those of other kinds.
    others: Vec<&'a File>,
    /// The files that are no shards at all.
    unknown: Vec<&'a File>,
    /// Whether a log tells which of the files count.
    is_logged: bool,
}

impl Shards<'_> {
    pub(crate) fn count(&self) -> usize {
        self.files.len()
    }

    pub(crate) fn read(self, sink: &mut Sink<'_>) -> Result<()> {
        let names = |files: &[&File]| preview(files.iter().map(|file| quoted(&file.name)));
        sink.notes.push(Note::info(format!("shards, in order: {}", names(&self.files))));
        if !self.unknown.is_empty() {
            sink.notes.push(Note::info(format!(
                "files passed over as no shards: {}",
                names(&self.unknown)
            )));
        }
        if !self.others.is_empty() {
            let text = format!(
                "files passed over as of another kind than the shards: {}",
                names(&self.others)
            );
            sink.notes.push(Note::warning(text, "keep one kind in the folder, or give a file"));
        }
        if self.is_logged {
            let text =
                "this is a Delta or Iceberg table, whose deleted and replaced rows are read too";
            sink.notes.push(Note::warning(text, "export it as plain Parquet"));
        }
        sink.is_partitioned =
            self.files.iter().any(|file| file.partitions() != self.files[0].partitions());
        self.files.iter().try_for_each(|file| {
            sink.constants = file.partitions();
            content::read(Bytes::open(&file.path, sink.observer)?, &file.path, sink)
        })
    }
}
