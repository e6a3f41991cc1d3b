//! The MNIST digits of LeCun, Cortes and Burges, with pixels scaled to [0, 1].

use std::io::Read;
use std::path::{Path, PathBuf};

use numeric::{Matrix, Unobserved};
use sha2::{Digest, Sha256};

use crate::arrays;
use crate::bytes::Bytes;
use crate::content::Format;
use crate::{Error, Labels, Result, Samples, Values};

/// The four files, without `.gz`, and the SHA-256 of their unpacked bytes.
pub const FILES: [(&str, &str); 4] = [
    ("train-images-idx3-ubyte", "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db"),
    ("train-labels-idx1-ubyte", "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5"),
    ("t10k-images-idx3-ubyte", "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7"),
    ("t10k-labels-idx1-ubyte", "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2"),
];

const TEST_IMAGES: &[u8] = include_bytes!("../mnist/t10k-images-idx3-ubyte.gz");
const TEST_LABELS: &[u8] = include_bytes!("../mnist/t10k-labels-idx1-ubyte.gz");

/// Far more than any of the four files has.
const MAX_UNPACKED_BYTES: u64 = 1 << 28;

/// A file's path, and the shape and values of its array if it holds one.
type File = (PathBuf, Option<(Vec<usize>, Values)>);

fn file(mut bytes: Bytes<'_>, path: &Path) -> Result<File> {
    if Format::of(&bytes.start, path)? != Format::Array {
        return Ok((path.to_owned(), None));
    }
    let header = arrays::header(&mut bytes.all, path)?;
    let values = header.read_values(&mut bytes.all, path)?;
    Ok((path.to_owned(), Some((header.shape, values))))
}

/// The 10,000 test digits, which are built in.
pub fn test_set() -> Samples {
    let file = |bytes| file(Bytes::new(bytes, Path::new(""), &Unobserved)?, Path::new(""));
    let read = || assemble(vec![(file(TEST_IMAGES)?, file(TEST_LABELS)?)]);
    read().expect("the embedded files are valid")
}

/// Where the full set is kept: `mnist` under `GASMAP_CACHE`, or under `gasmap` in the user's cache.
pub fn cache_folder() -> PathBuf {
    let default = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("gasmap");
    std::env::var_os("GASMAP_CACHE").map_or_else(default, PathBuf::from).join("mnist")
}

/// The path of `name` or `name.gz` in a folder, if either is there.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join(name), folder.join(format!("{name}.gz"))].into_iter().find(|path| path.is_file())
}

/// Unpacks the bytes of the file at `path`, and checks them against a SHA-256 in hex.
pub fn verify(path: &Path, bytes: &[u8], sha256: &str) -> Result<Vec<u8>> {
    let mut plain = Vec::new();
    let read =
        Bytes::new(bytes, path, &Unobserved)?.all.take(MAX_UNPACKED_BYTES).read_to_end(&mut plain);
    read.map_err(|error| Error::io(path, error))?;
    let found = hex::encode(Sha256::digest(&plain));
    if found != sha256 {
        return Err(Error::new(
            path,
            format!("its SHA-256 is {found}, not {sha256}"),
            "get it again",
        ));
    }
    Ok(plain)
}

/// All 70,000 digits, the training set first, from a folder whose files must be MNIST's own.
pub fn full_set(folder: &Path) -> Result<Samples> {
    let file = |index: usize| {
        let (name, sha256) = FILES[index];
        let missing = || {
            Error::new(
                &folder.join(name),
                "not found",
                "in a checkout of gasmap, run: cargo xtask fetch mnist",
            )
        };
        let path = find(folder, name).ok_or_else(missing)?;
        let bytes = std::fs::read(&path).map_err(|error| Error::io(&path, error))?;
        let plain = std::io::Cursor::new(verify(&path, &bytes, sha256)?);
        file(Bytes::new(plain, &path, &Unobserved)?, &path)
    };
    assemble(vec![(file(0)?, file(1)?), (file(2)?, file(3)?)])
}

/// Any images and labels stored under MNIST's file names, plain or gzipped: the training pair,
/// the test pair, or both in that order.
pub fn read_folder(folder: &Path) -> Result<Samples> {
    let file = |path: PathBuf| file(Bytes::open(&path, &Unobserved)?, &path);
    let mut pairs = Vec::new();
    for [(images, _), (labels, _)] in FILES.as_chunks::<2>().0 {
        match (find(folder, images), find(folder, labels)) {
            (Some(images), Some(labels)) => pairs.push((file(images)?, file(labels)?)),
            (None, None) => {}
            _ => {
                return Err(Error::new(
                    folder,
                    format!("it has only one of {images} and {labels}"),
                    "add the other",
                ));
            }
        }
    }
    if pairs.is_empty() {
        let names = FILES.map(|(name, _)| name).join(", ");
        return Err(Error::new(folder, "it has no IDX files", &format!("add some of {names}")));
    }
    assemble(pairs)
}

fn array((path, content): File, axes: usize) -> Result<(PathBuf, Vec<usize>, Vec<f32>)> {
    if let Some((shape, values)) = content
        && let (crate::Values::Narrow(values), true) = (values, shape.len() == axes)
    {
        return Ok((path, shape, values.into_values()));
    }
    Err(Error::new(&path, format!("it is no IDX file of bytes with {axes} axes"), "check the file"))
}

fn assemble(pairs: Vec<(File, File)>) -> Result<Samples> {
    let (mut values, mut classes, mut size) = (Vec::new(), Vec::new(), None);
    for (images, labels) in pairs {
        let (image_path, shape, pixels) = array(images, 3)?;
        let (label_path, _, labels) = array(labels, 1)?;
        if labels.len() != shape[0] {
            let problem = format!("it has {} labels for {} images", labels.len(), shape[0]);
            return Err(Error::new(&label_path, problem, "use a matching pair"));
        }
        if *size.get_or_insert([shape[2], shape[1]]) != [shape[2], shape[1]] {
            let problem = "its images have another size than the training set's";
            return Err(Error::new(&image_path, problem, "remove one pair"));
        }
        if values.is_empty() {
            values = pixels;
        } else {
            crate::memory::reserve(&mut values, pixels.len(), &image_path)?;
            values.extend(pixels);
        }
        classes.extend(labels);
    }
    let columns = values.len() / classes.len();
    let values = Matrix::new(values, classes.len(), columns).expect("the sizes were checked");
    Ok(Samples { values, labels: Some(Labels::from_texts(classes)), image_size: size })
}
