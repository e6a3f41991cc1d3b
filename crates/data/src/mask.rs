use std::path::Path;

use numeric::Matrix;

use crate::{Error, Result};

/// Reads a picture as a shape, line by line from the top: a pixel is inside if it is dark and opaque.
pub fn read_mask(path: &Path) -> Result<Matrix<bool>> {
    let unreadable =
        |error| Error::new(path, format!("cannot be read as a picture: {error}"), "check the file");
    let picture = crate::decoding::decode(path, 1, image::DynamicImage::into_luma_alpha8)?
        .map_err(unreadable)?;
    let mask = Matrix::from_fn(picture.height() as usize, picture.width() as usize, |y, x| {
        let [brightness, opacity] = picture[(x as u32, y as u32)].0;
        brightness < 128 && opacity >= 128
    });
    if !mask.values().contains(&true) {
        return Err(Error::new(path, "it has no dark pixel", "draw the shape in black on white"));
    }
    Ok(mask)
}
