use std::path::Path;

use crate::{Result, memory};

/// Many short texts in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Packed {
    text: String,
    ends: Vec<usize>,
}

impl Packed {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn get(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn push(&mut self, cell: &str, path: &Path) -> Result<()> {
        if self.text.capacity() - self.text.len() < cell.len() {
            let more = cell.len().max(self.text.len() / 4);
            memory::require(more, path)?;
            self.text.try_reserve_exact(more).map_err(|_| memory::shortage(more, path))?;
        }
        memory::reserve(&mut self.ends, 1, path)?;
        self.text.push_str(cell);
        self.ends.push(self.text.len());
        Ok(())
    }

    pub(crate) fn pop(&mut self) {
        self.ends.pop();
    }
}

impl<T: AsRef<str>> FromIterator<T> for Packed {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut packed = Self::default();
        for cell in cells {
            packed.text.push_str(cell.as_ref());
            packed.ends.push(packed.text.len());
        }
        packed
    }
}
