//! Vectors on disk, found again by the model and the content that gave them.
//!
//! The file is a header line and then records, each written as soon as its vector is known:
//! a key, the number of values (u32), 1 for a cut text plus 2 for a foreign one (u8), the values (f32) and a
//! CRC-32 of all these, in little-endian order.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use numeric::ErrorKind;

use crate::{Error, Result};

const HEADER: &[u8] = b"gasmap-embeddings/1\n";
const KEY: usize = 16;
const HEAD: usize = KEY + 5;
/// A record that claims more values is damaged.
const MOST_VALUES: usize = 1 << 20;

pub(crate) type Key = [u8; KEY];

pub(crate) struct Vector {
    pub(crate) values: Vec<f32>,
    pub(crate) doubts: Doubts,
}

/// What the model has missed of a text.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    /// It saw only the start.
    pub(crate) is_cut: bool,
    /// It has no token for half of it, or more.
    pub(crate) is_foreign: bool,
}

/// Vectors that need not be computed again. The default one keeps nothing.
#[derive(Default)]
pub struct Store {
    files: Vec<(PathBuf, File)>,
    /// Whether the first file takes new vectors.
    keeps: bool,
    /// The file and the offset of each record.
    places: HashMap<Key, (usize, u64)>,
}

impl Store {
    /// Opens or starts the file at `path`. What a killed run left half written is dropped.
    pub fn open(path: &Path) -> Result<Self> {
        let unwritable = |cause| Error::unwritable(path, cause);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        let mut file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(unwritable)?;
        // Some file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::new(
                ErrorKind::Unwritable,
                format!("{}: another run is writing to it", path.display()),
                "wait for that run, or write to another folder",
            ));
        }
        let mut store = Self { keeps: true, ..Self::default() };
        let Some(length) = store.index(&file) else {
            return Err(Error::new(
                ErrorKind::Unwritable,
                format!(
                    "{}: this is not a cache of vectors that this gasmap can add to",
                    path.display()
                ),
                "move or delete that file, or write to another folder",
            ));
        };
        file.set_len(length).map_err(unwritable)?;
        if length == 0 {
            file.rewind().and_then(|()| file.write_all(HEADER)).map_err(unwritable)?;
        }
        store.files.push((path.into(), file));
        Ok(store)
    }

    /// Also uses the vectors of the file at `path`, if it is such a file, and leaves it as it is.
    pub fn consult(&mut self, path: &Path) {
        if let Ok(file) = File::open(path)
            && self.index(&file).is_some()
        {
            self.files.push((path.into(), file));
        }
    }

    /// Notes the records of the next file, and gives the length of its sound part.
    fn index(&mut self, file: &File) -> Option<u64> {
        let mut reader = BufReader::new(file);
        let mut header = Vec::new();
        reader.by_ref().take(HEADER.len() as u64).read_to_end(&mut header).ok()?;
        if header != HEADER {
            return HEADER.starts_with(&header).then_some(0);
        }
        let mut offset = HEADER.len() as u64;
        while let Some((key, vector)) = read_record(&mut reader) {
            self.places.entry(key).or_insert((self.files.len(), offset));
            offset += (HEAD + 4 * vector.values.len() + 4) as u64;
        }
        Some(offset)
    }

    pub(crate) fn get(&mut self, key: &Key) -> Result<Option<Vector>> {
        let Some(&(number, offset)) = self.places.get(key) else { return Ok(None) };
        let file = &mut self.files[number].1;
        let record = file.seek(SeekFrom::Start(offset)).ok().and_then(|_| read_record(file));
        let Some((_, vector)) = record.filter(|(found, _)| found == key) else { return Ok(None) };
        if number > 0 {
            self.put(key, &vector)?;
        }
        Ok(Some(vector))
    }

    pub(crate) fn put(&mut self, key: &Key, vector: &Vector) -> Result<()> {
        let Some((path, file)) = self.files.first_mut().filter(|_| self.keeps) else {
            return Ok(());
        };
        let mut record = key.to_vec();
        record.extend((vector.values.len() as u32).to_le_bytes());
        record.push(u8::from(vector.doubts.is_cut) + 2 * u8::from(vector.doubts.is_foreign));
        record.extend(vector.values.iter().flat_map(|value| value.to_le_bytes()));
        record.extend(crc32fast::hash(&record).to_le_bytes());
        let unwritable = |cause| Error::unwritable(path, cause);
        let offset = file.seek(SeekFrom::End(0)).map_err(unwritable)?;
        file.write_all(&record).map_err(unwritable)?;
        self.places.insert(*key, (0, offset));
        Ok(())
    }
}

fn read_record(reader: &mut impl Read) -> Option<(Key, Vector)> {
    let mut record = vec![0; HEAD];
    reader.read_exact(&mut record).ok()?;
    let count = u32::from_le_bytes(*record[KEY..].first_chunk()?) as usize;
    if count > MOST_VALUES {
        return None;
    }
    record.resize(HEAD + 4 * count + 4, 0);
    reader.read_exact(&mut record[HEAD..]).ok()?;
    let (content, checksum) = record.split_last_chunk()?;
    if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
        return None;
    }
    let values = content[HEAD..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let doubts =
        Doubts { is_cut: content[HEAD - 1] & 1 != 0, is_foreign: content[HEAD - 1] & 2 != 0 };
    Some((*content.first_chunk()?, Vector { values, doubts }))
}
