//! Zip archives, such as NumPy's `.npz`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::Archive;
use crate::arrays::{self, Header};
use crate::{Error, Result};

const WHAT: &str = "a zip archive";

pub(crate) struct Zip {
    pub(crate) archive: ZipArchive<BufReader<File>>,
    members: Vec<String>,
}

impl Zip {
    pub(crate) fn open(file: File, path: &Path) -> Result<Self> {
        let archive = ZipArchive::new(BufReader::with_capacity(1 << 16, file))
            .map_err(|error| Error::damaged(path, WHAT, error))?;
        let members = archive.file_names().flatten().map(String::from).collect();
        Ok(Self { archive, members })
    }

    pub(crate) fn is_workbook(&self) -> bool {
        self.members.iter().any(|name| name.starts_with("xl/") && name.ends_with("workbook.xml"))
    }
}

impl Archive for Zip {
    fn names(&self) -> Vec<String> {
        self.members.iter().filter_map(|name| Some(name.strip_suffix(".npy")?.to_owned())).collect()
    }

    fn open(&mut self, name: &str, path: &Path) -> Result<(Header, Box<dyn Read + '_>)> {
        let member = self.archive.by_name(&format!("{name}.npy"));
        let mut bytes = member.map_err(|error| Error::damaged(path, WHAT, error))?;
        Ok((arrays::header(&mut bytes, path)?, Box::new(bytes)))
    }
}
