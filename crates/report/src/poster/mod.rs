//! A large picture of a map, made of the rows' own pictures.

mod lines;
mod plan;

use std::cell::RefCell;
use std::io::{self, Write};

use image::codecs::jpeg::JpegEncoder;
use image::{GenericImageView, Rgb};
use pipeline::{
    Analysis, Choice, Dataset, Error, ErrorKind, Layout, Message, Observer, Result, limits,
};

use self::lines::Lines;
use self::plan::{MAX_TILE, Plan};
use crate::geometry::Geometry;

const JPEG_QUALITY: u8 = 90;
const MAX_LETTERS: usize = 200;

/// The kind of a [`Poster`]'s file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PosterFormat {
    /// `poster.png`.
    #[default]
    Png,
    /// `poster.jpg`, which is far smaller for photos.
    Jpeg,
}

impl Choice for PosterFormat {
    fn names() -> Vec<(&'static str, Self)> {
        vec![("png", Self::Png), ("jpeg", Self::Jpeg), ("jpg", Self::Jpeg)]
    }
}

/// How a poster looks; give it to [`Output::poster`](crate::Output::poster). It is at most 20,000 pixels a side.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Poster {
    format: PosterFormat,
    tile: Option<usize>,
    margin: Option<usize>,
    background: Option<[u8; 3]>,
}

impl Poster {
    /// With the defaults.
    pub fn new(format: PosterFormat) -> Self {
        Self { format, ..Self::default() }
    }

    /// A picture's longer side in pixels, up to 2,000. By default 256, or less if that keeps the poster within 10,000.
    pub fn tile(self, pixels: impl Into<Option<usize>>) -> Self {
        Self { tile: pixels.into(), ..self }
    }

    /// The pixels between two pictures, and around all. Default 0.
    pub fn margin(self, pixels: impl Into<Option<usize>>) -> Self {
        Self { margin: pixels.into(), ..self }
    }

    /// Red, green and blue. Default white.
    pub fn background(self, color: impl Into<Option<[u8; 3]>>) -> Self {
        Self { background: color.into(), ..self }
    }

    /// Checks its ranges, and that the data has pictures, as writing it does.
    pub fn validate(&self, data: &Dataset) -> Result<()> {
        self.check(data.has_pictures())
    }

    /// Checks what is known before the data is read.
    pub fn check(&self, has_pictures: bool) -> Result<()> {
        limits::check("tile", self.tile, 1..=MAX_TILE)?;
        limits::check("margin", self.margin, 0..=MAX_TILE)?;
        let wording = "`poster` needs a picture for each row; map a folder of pictures, or give `images` or `image_size`";
        if has_pictures { Ok(()) } else { Err(Error::of_setting("poster", wording)) }
    }

    pub(crate) fn file_name(&self) -> &'static str {
        if self.format == PosterFormat::Png { "poster.png" } else { "poster.jpg" }
    }

    /// It holds only a band of the poster at a time.
    pub(crate) fn write(
        &self,
        out: &mut dyn Write,
        analysis: &Analysis<'_>,
        placement: Geometry<'_>,
        observer: &dyn Observer,
    ) -> io::Result<()> {
        let plan = Plan::new((self.tile, self.margin), &analysis.input, placement, observer);
        let [width, height] = plan.size.map(|side| side as u32);
        let mut lines =
            Lines::new(&plan, &analysis.input, self.background.unwrap_or([255; 3]), observer);
        if self.format == PosterFormat::Jpeg {
            let pixels = Pixels { size: (width, height), lines: RefCell::new(Ok(lines)) };
            JpegEncoder::new_with_quality(Unless(out, &pixels), JPEG_QUALITY)
                .encode_image(&pixels)
                .or_else(|error| match pixels.lines.borrow().is_ok() {
                    true => Err(io::Error::other(error)),
                    false => Ok(()),
                })?;
            return pixels.lines.into_inner().map(drop);
        }
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header()?;
        let mut stream = file.stream_writer()?;
        (0..plan.size[1]).try_for_each(|y| stream.write_all(lines.line(y)?.as_flattened()))?;
        stream.finish()?;
        Ok(file.finish()?)
    }
}

/// The JPEG encoder asks for pixels, eight lines at a time, and cannot be told of an error.
struct Pixels<'a> {
    size: (u32, u32),
    lines: RefCell<io::Result<Lines<'a>>>,
}

impl GenericImageView for Pixels<'_> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        self.size
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let state = &mut *self.lines.borrow_mut();
        let Ok(lines) = state else { return Rgb([0; 3]) };
        let pixel = lines.line(y as usize).map(|line| line[x as usize]);
        Rgb(pixel.unwrap_or_else(|error| {
            *state = Err(error);
            [0; 3]
        }))
    }
}

/// Stops the encoder once its pixels have failed.
struct Unless<'a, 'b>(&'a mut dyn Write, &'a Pixels<'b>);

impl Write for Unless<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.lines.borrow().is_ok() {
            self.0.write(bytes)
        } else {
            Err(io::ErrorKind::Other.into())
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A grid in the shape of a text in bold letters. A line break or `\n` in it starts a new line.
pub fn word_layout(text: &str) -> Result<Layout> {
    let refuse = |problem: String, remedy: &str| {
        let message =
            Message::template("`word` ").then(Message::plain(problem)).with_remedy(remedy);
        Error::new(ErrorKind::BadSetting, message).at_setting("word")
    };
    if text.trim().is_empty() || text.chars().count() > MAX_LETTERS {
        return Err(refuse(format!("must have from 1 to {MAX_LETTERS} letters"), ""));
    }
    let lacking = |letter| {
        refuse(
            format!("has {letter:?}, which the built-in font cannot write"),
            "draw the word in a picture, and give that as `mask`",
        )
    };
    plots::letters(&text.replace("\\n", "\n")).map(Layout::Mask).map_err(lacking)
}
