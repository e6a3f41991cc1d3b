//! Brings the archives of earlier formats up to today's, as they are opened.

use numeric::{Matrix, Result};

use crate::Archive;

impl Archive {
    /// Opens the bytes of a file that this release or an earlier one wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (mut archive, version) = Self::parse(bytes)?;
        // An atlas of format 1, which a file of format 2 may hold too, has only the clusters of its units.
        if version < 3 && archive.contains("atlas") && !archive.contains("levels") {
            let count = archive.vector::<f64>("clusters.typical_distances")?.len();
            archive.put_settings(
                "levels",
                &serde_json::json!({ "count": 1, "natural": 1, "shown": 1 }),
            );
            archive.put_vector("levels.1.clusters", &archive.vector::<u64>("units.clusters")?);
            archive.put_vector("levels.1.sizes", &vec![0u64; count]);
            archive.put_matrix("levels.1.support", Matrix::<f64>::zeros(count, 2).view());
        }
        Ok(archive)
    }
}
