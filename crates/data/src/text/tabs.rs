//! Tab-separated text, which often has no quoting, so that a quote is a letter like any other.

use std::io::{self, BufRead, Cursor, Read};

/// Quotes such cells properly, so that a lone quote does not swallow the rows after it.
pub(super) struct Requoted<R> {
    inner: R,
    /// The line after the one that is handed on; `None` at the start.
    ahead: Option<Vec<u8>>,
    line: Cursor<Vec<u8>>,
    in_quotes: bool,
    /// In the last line that was a whole row.
    tabs: Option<usize>,
}

#[derive(Default)]
struct Quoting {
    ends_open: bool,
    holds_tab: bool,
    /// Whether a cell goes on after its closing quote.
    is_broken: bool,
}

fn scan(line: &[u8], in_quotes: bool) -> Quoting {
    let (mut found, mut at) = (Quoting { ends_open: in_quotes, ..Quoting::default() }, 0);
    while let Some(&byte) = line.get(at) {
        match (byte, found.ends_open, line.get(at + 1)) {
            (b'"', true, Some(b'"')) => at += 1,
            (b'"', true, next) => {
                found.ends_open = false;
                found.is_broken |= !matches!(next, None | Some(b'\t' | b'\n'));
            }
            (b'"', false, _) => found.ends_open = at == 0 || line[at - 1] == b'\t',
            (b'\t', true, _) => found.holds_tab = true,
            _ => {}
        }
        at += 1;
    }
    found
}

fn tabs(line: &[u8]) -> usize {
    line.iter().filter(|&&byte| byte == b'\t').count()
}

fn literally(line: &[u8]) -> Vec<u8> {
    let cell = |cell: &[u8]| match scan(cell, false) {
        Quoting { ends_open: false, is_broken: false, .. } => cell.to_vec(),
        _ => {
            [b"\"", &Vec::from_iter(cell.split(|&byte| byte == b'"')).join(&b"\"\""[..])[..], b"\""]
                .concat()
        }
    };
    let cells = line.strip_suffix(b"\n").unwrap_or(line).split(|&byte| byte == b'\t');
    [Vec::from_iter(cells.map(cell)).join(&b'\t'), vec![b'\n']].concat()
}

impl<R: BufRead> Requoted<R> {
    pub(super) fn new(inner: R) -> Self {
        Self { inner, ahead: None, line: Cursor::default(), in_quotes: false, tabs: None }
    }

    fn fetch(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        self.inner.read_until(b'\n', &mut line).map(|_| line)
    }

    fn next_line(&mut self) -> io::Result<Vec<u8>> {
        let line = self.ahead.take().map_or_else(|| self.fetch(), Ok)?;
        let (ahead, own) = (self.fetch()?, tabs(&line));
        let next_is_row = ahead.is_empty() || tabs(&ahead) == own;
        self.ahead = Some(ahead);
        let found = if line.contains(&b'"') {
            scan(&line, self.in_quotes)
        } else {
            Quoting { ends_open: self.in_quotes, ..Quoting::default() }
        };
        let is_plain = !(found.ends_open || found.holds_tab || found.is_broken);
        // A text that truly goes on to the next line leaves one of the two short of cells.
        let is_row = own > 0
            && self
                .tabs
                .map_or(next_is_row, |usual| usual == own && (next_is_row || !found.ends_open));
        if !self.in_quotes && (is_plain || is_row) {
            self.tabs = Some(own).filter(|&own| own > 0).or(self.tabs);
            return Ok(if is_plain { line } else { literally(&line) });
        }
        self.in_quotes = found.ends_open;
        Ok(line)
    }
}

impl<R: BufRead> Read for Requoted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.line = Cursor::new(self.next_line()?);
        }
        self.line.read(buffer)
    }
}
