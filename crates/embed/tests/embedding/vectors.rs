use std::fs;
use std::sync::atomic::AtomicBool;

use gasmap_embed::{Embedder, Kind, Precision, Store};
use image::{ImageBuffer, Luma, Rgba, RgbaImage};
use numeric::{ErrorKind, Matrix, Rng, Unobserved};
use serde_json::Value;

use crate::{embed, open, reference};

fn expected() -> Value {
    serde_json::from_slice(&fs::read(reference("vectors.json")).unwrap()).unwrap()
}

#[track_caller]
fn assert_close(name: &str, found: &Matrix, tolerance: impl Fn(usize) -> f32) {
    let wanted: Vec<Vec<f32>> =
        serde_json::from_value(expected()["vectors"][name].clone()).unwrap();
    assert_eq!((found.rows(), found.columns()), (wanted.len(), wanted[0].len()), "{name}");
    for (row, (found, wanted)) in found.iter_rows().zip(&wanted).enumerate() {
        let largest = wanted.iter().fold(0f32, |most, value| most.max(value.abs()));
        let is_close = found
            .iter()
            .zip(wanted)
            .all(|(one, other)| (one - other).abs() <= tolerance(row) * largest);
        assert!(is_close, "{name}: {found:?} is not {wanted:?}");
    }
}

#[test]
fn texts_get_the_vectors_of_sentence_transformers() {
    let expected = expected();
    let texts = Vec::from_iter(
        expected["texts"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()),
    );
    for name in ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"] {
        let embedded = embed(&open(name, Kind::Text), &texts);
        assert_close(name, &embedded.vectors, |_| 2e-5);
        assert!(embedded.cut.contains(&7) && !embedded.cut.contains(&5), "{name}");
    }
}

#[test]
fn bytes_give_nearly_the_same_vectors_alone_as_together_and_are_stored_apart() {
    let texts: Vec<String> = serde_json::from_value(expected()["texts"].clone()).unwrap();
    let texts = Vec::from_iter(texts.iter().map(String::as_str).chain(["my card", "my pin"]));
    for name in ["bert", "distilbert", "mpnet", "roberta", "xlm-roberta"] {
        let (path, folder) = (reference(name), tempfile::tempdir().unwrap());
        let kind = (Kind::Text, Precision::Bytes);
        let rounded = Embedder::open_like(path.to_str().unwrap(), kind, None, &Unobserved).unwrap();
        let [exact, found] = [&open(name, Kind::Text), &rounded].map(|model| {
            let mut store = Store::open(&folder.path().join("cache")).unwrap();
            model.embed_texts(&texts, &mut store, &Unobserved).unwrap().vectors
        });
        assert_ne!(exact, found, "{name}");
        for (row, (exact, found)) in exact.iter_rows().zip(found.iter_rows()).enumerate() {
            let gap: f32 = exact.iter().zip(found).map(|(a, b)| (a - b).powi(2)).sum();
            let length: f32 = exact.iter().map(|own| own * own).sum();
            assert!(gap < 2e-3 * length, "{name}: {exact:?} and {found:?}");
            assert_eq!(embed(&rounded, &texts[row..=row]).vectors.row(0), found, "{name}");
        }
    }
}

#[test]
fn photos_get_the_vectors_of_transformers() {
    let paths =
        ["grey", "small", "tall", "wide"].map(|name| reference(&format!("photos/{name}.png")));
    let paths = paths.each_ref().map(|path| Some(path.as_path()));
    for name in ["vit", "dinov2", "clip"] {
        let embedded =
            open(name, Kind::Images).embed_photos(&paths, &mut Store::default(), &Unobserved);
        // Where a photo is enlarged and cropped, a few pixels round the other way.
        let tolerance = |row| if row == 1 && name != "vit" { 3e-3 } else { 2e-5 };
        assert_close(name, &embedded.unwrap().vectors, tolerance);
    }
}

#[test]
#[ignore = "downloads 180 MB"]
fn the_default_models_give_the_vectors_of_their_own_libraries() {
    let real: Value = serde_json::from_slice(&fs::read(reference("real.json")).unwrap()).unwrap();
    let texts: Vec<String> = serde_json::from_value(expected()["texts"].clone()).unwrap();
    let paths =
        ["grey", "small", "tall", "wide"].map(|name| reference(&format!("photos/{name}.png")));
    for (kind, least) in [(Kind::Text, 0.99999), (Kind::Images, 0.999)] {
        let (embedder, store) = (
            Embedder::open(kind.default_model(), kind, &Unobserved).unwrap(),
            &mut Store::default(),
        );
        let found = match kind {
            Kind::Text => embedder.embed_texts(
                &Vec::from_iter(texts.iter().map(String::as_str)),
                store,
                &Unobserved,
            ),
            _ => embedder.embed_photos(
                &paths.each_ref().map(|path| Some(path.as_path())),
                store,
                &Unobserved,
            ),
        };
        let (found, wanted) = (found.unwrap().vectors, real[kind.default_model()].clone());
        let wanted: Vec<Vec<f32>> = serde_json::from_value(wanted).unwrap();
        let dot = |one: &[f32], other: &[f32]| {
            one.iter().zip(other).map(|(one, other)| one * other).sum::<f32>()
        };
        assert_eq!(found.rows(), wanted.len());
        for (found, wanted) in found.iter_rows().zip(&wanted) {
            let cosine = dot(found, wanted) / (dot(found, found) * dot(wanted, wanted)).sqrt();
            assert!(cosine > least, "{kind:?}: {cosine}");
        }
    }
}

#[test]
fn a_vector_depends_on_neither_the_other_texts_nor_the_threads() {
    let (mut rng, words) = (Rng::new(1), ["card", "fee", "my", "where", "text", "long"]);
    let mut sentence =
        |_| Vec::from_iter((0..=rng.below(5)).map(|_| words[rng.below(6)])).join(" ");
    let texts = Vec::from_iter((0..400).map(&mut sentence));
    let (texts, embedder) =
        (Vec::from_iter(texts.iter().map(String::as_str)), open("mpnet", Kind::Text));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let together = pool.install(|| embed(&embedder, &texts)).vectors;
    for row in (0..400).step_by(7) {
        assert_eq!(embed(&embedder, &texts[row..=row]).vectors.row(0), together.row(row));
    }
}

#[test]
fn empty_and_long_texts_are_listed_and_keep_their_rows() {
    let embedder = open("bert", Kind::Text);
    let (full, over, huge) = ("a ".repeat(22), "a ".repeat(23), "a ".repeat(1_000_000));
    let gap = format!("a{}card", " ".repeat(5000));
    let embedded = embed(&embedder, &["", &full, " \n\u{a0}", &over, &huge, &gap, "a card"]);
    assert_eq!(
        (embedder.most_tokens(), &embedded.empty[..], &embedded.cut[..]),
        (24, &[0, 2][..], &[3, 4][..])
    );
    let row = |row| embedded.vectors.row(row);
    assert!(row(0).iter().chain(row(2)).all(|value| value.is_nan()));
    assert_eq!([row(3), row(4), row(5)], [row(1), row(1), row(6)]);
}

#[test]
fn odd_photos_are_seen_as_a_viewer_shows_them_or_listed() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let halves =
        |left, right| RgbaImage::from_fn(20, 20, |x, _| Rgba(if x < 10 { left } else { right }));
    halves([0, 0, 0, 255], [255; 4]).save(path("plain.png")).unwrap();
    halves([0, 0, 0, 255], [9, 99, 9, 0]).save(path("clear.png")).unwrap();
    ImageBuffer::from_fn(20, 20, |x, _| Luma([if x < 10 { 100u16 } else { 900 }]))
        .save(path("dim.png"))
        .unwrap();
    RgbaImage::new(50_000, 1).save(path("strip.png")).unwrap();
    RgbaImage::new(1, 50_000).save(path("pole.png")).unwrap();
    fs::write(path("cut.png"), &fs::read(path("plain.png")).unwrap()[..50]).unwrap();
    let paths = ["plain", "clear", "dim", "strip", "pole", "cut", "gone"]
        .map(|name| path(&format!("{name}.png")));
    let paths = Vec::from_iter(paths.iter().map(|path| Some(path.as_path())).chain([None]));
    let embedded = open("dinov2", Kind::Images)
        .embed_photos(&paths, &mut Store::default(), &Unobserved)
        .unwrap();
    let row = |row| embedded.vectors.row(row);
    assert_eq!([row(1), row(2)], [row(0), row(0)]);
    assert!(row(3)[0].is_finite() && row(3) != row(0) && row(4) == row(3));
    assert_eq!(
        (Vec::from_iter(embedded.unreadable.iter().map(|found| found.0)), embedded.empty),
        (vec![5, 6], vec![7])
    );
}

#[test]
fn embedding_can_be_cancelled() {
    let outcome = open("bert", Kind::Text).embed_texts(
        &["a card"],
        &mut Store::default(),
        &AtomicBool::new(true),
    );
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn texts_in_signs_that_the_model_lacks_are_listed_on_every_run() {
    let (folder, texts) =
        (tempfile::tempdir().unwrap(), ["my card", "บัตรหาย", "my new card 🙂", "🙂"]);
    for (name, foreign) in
        [("bert", &[1, 3][..]), ("bert", &[1, 3]), ("xlm-roberta", &[1, 3]), ("roberta", &[])]
    {
        let mut store = Store::open(&folder.path().join(name)).unwrap();
        assert_eq!(
            open(name, Kind::Text).embed_texts(&texts, &mut store, &Unobserved).unwrap().foreign,
            foreign,
            "{name}"
        );
    }
}

#[test]
fn a_long_text_is_the_mean_of_passages_from_all_over_it() {
    let (embedder, words) = (open("bert", Kind::Text), ["card", "text", "long"]);
    let thirds = |count: usize| words.map(|word| vec![word; count].join(" ") + ".").join("\n");
    let (whole, longer) = (thirds(20), thirds(2000));
    let found = embedder
        .embed_passages(
            &[&whole, "my card", "", &longer],
            ("", 3),
            &mut Store::default(),
            &Unobserved,
        )
        .unwrap();
    assert_eq!((&found.empty[..], &found.cut[..]), (&[2][..], &[3][..]));
    assert_eq!(found.vectors.row(1), embed(&embedder, &["my card"]).vectors.row(0));
    let parts = embed(&embedder, &Vec::from_iter(whole.lines())).vectors;
    let sum = Vec::from_iter((0..8).map(|at| parts.iter_rows().map(|part| part[at]).sum::<f32>()));
    let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
    let gap = |row: usize| {
        sum.iter()
            .zip(found.vectors.row(row))
            .map(|(sum, own)| (sum / length - own).abs())
            .fold(0.0, f32::max)
    };
    assert!(gap(0) < 1e-5 && gap(3) < 0.1, "{}, {}", gap(0), gap(3));
}
