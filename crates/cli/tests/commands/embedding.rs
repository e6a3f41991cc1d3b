//! Raw texts and photos, with the tiny models of the crate that embeds.

use std::fs;
use std::path::Path;

use gasmap::{Dataset, ErrorKind, Model, Reading, Unobserved};

use crate::{Desk, package};

const WORDS: [&str; 7] = ["card", "fee", "where", "my", "new", "text", "long"];

pub(crate) fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

pub(crate) fn sentence(row: usize) -> String {
    [row, row / 7, row / 49].map(|word| WORDS[word % 7]).join(" ")
}

pub(crate) fn desk() -> Desk {
    let desk = Desk::new();
    for name in ["bert", "mpnet", "dinov2"] {
        copy(&package().join("../embed/tests/reference").join(name), &desk.path(name));
    }
    let lines = (0..120).map(|row| format!("{},{}\n", sentence(row), row % 4));
    desk.write("tickets.csv", "text,stars\n".to_owned() + &lines.collect::<String>());
    desk
}

/// The rows of an embeddings.npy of these models, as bits, since some are NaN.
pub(crate) fn vectors(desk: &Desk, folder: &str) -> Vec<Vec<u32>> {
    let bytes = desk.read(&format!("{folder}/embeddings.npy"));
    let rows = Vec::from_iter(
        bytes[128..]
            .chunks(32)
            .map(|row| Vec::from_iter(row.as_chunks().0.iter().copied().map(u32::from_le_bytes))),
    );
    assert!(
        String::from_utf8_lossy(&bytes[..128]).contains(&format!("'shape': ({}, 8)", rows.len()))
    );
    rows
}

#[test]
fn texts_give_what_their_vectors_give_and_name_the_clusters() {
    let desk = desk();
    let said = desk.ok("map tickets.csv --embed text --model bert --clusters 4 -o out");
    assert!(said.contains("Embedded 120 texts as 8 values each"), "{said}");
    desk.ok("map out/embeddings.npy --metric cosine --clusters 4 -o ready");
    let (raw, ready) = (desk.table("out/rows.csv"), desk.table("ready/rows.csv"));
    for column in ["id", "cluster", "x", "y", "distance"] {
        assert!(
            raw.iter().zip(&ready).all(|(one, other)| one[column] == other[column]),
            "{column}"
        );
    }
    assert_eq!((&*raw[9]["text"], &*raw[9]["stars"]), (&*sentence(9), "1"));
    assert!(
        desk.table("out/levels.csv")
            .iter()
            .any(|cluster| WORDS.iter().any(|word| cluster["name"].contains(word)))
    );
    let summary = desk.json("out/summary.json");
    assert_eq!(
        (&summary["settings"]["metric"], &summary["input"]["embedder"]["columns"][0]),
        (&"cosine".into(), &"text".into())
    );
    assert!(desk.ok("score tickets.csv out/rows.csv").contains("120 known"));
}

#[test]
fn a_second_run_embeds_only_what_changed() {
    let desk = desk();
    desk.ok("cluster tickets.csv --embed text --model bert -o out --tables-only");
    let (first, mut table) = (vectors(&desk, "out"), desk.read("tickets.csv"));
    table.extend(b"a wholly new one,1\n");
    desk.write("tickets.csv", table);
    let said = desk.ok("cluster tickets.csv --embed text --model bert -o out --tables-only");
    assert!(said.contains("120 known from an earlier run, 1 new"), "{said}");
    assert_eq!(vectors(&desk, "out")[..120], first);
    let said = desk.ok("cluster tickets.csv --within out/rows.csv:0 -o part --tables-only");
    assert!(said.contains(", 0 new"), "{said}");
    desk.write(
        "stars.csv",
        "stars\n".to_owned() + &(0..121).map(|row| format!("{}\n", row % 5)).collect::<String>(),
    );
    assert!(
        !desk
            .ok("cluster stars.csv --within out/rows.csv:0 --columns stars -o stars")
            .contains("Embedded")
    );
}

#[test]
fn texts_are_read_alike_however_they_are_saved() {
    let desk = desk();
    let odd = [
        "#help, my card",
        "",
        "text",
        "42 fees",
        "one; two\tthree | four",
        "\"fee\" it says",
        "# 1 is mine",
    ];
    let texts = Vec::from_iter(odd.map(str::to_owned).into_iter().chain((0..30).map(sentence)));
    let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
    let lines = |header: &str, line: &dyn Fn(usize, &str) -> String| {
        header.to_owned()
            + &texts.iter().enumerate().map(|(row, text)| line(row, text)).collect::<String>()
    };
    let json = |text: &str| serde_json::to_string(text).unwrap();
    let files = [
        (
            "one.csv",
            lines(
                "text\n",
                &|row, text| if row == 0 { text.to_owned() } else { quoted(text) } + "\n",
            ),
        ),
        (
            "excel.csv",
            lines("\u{feff}Exported on Monday\r\nText;price\r\n", &|row, text| {
                format!("{};{row},5\r\n", quoted(text))
            }),
        ),
        ("pandas.tsv", lines("\ttext\n", &|row, text| format!("{row}\t{}\n", quoted(text)))),
        ("lines.txt", lines("", &|_, text| format!("{text}\n")) + "\n\n"),
        ("headed.txt", lines("text\r\n", &|_, text| format!("{text}\r\n"))),
        ("rows.jsonl", lines("", &|_, text| format!("{{\"text\": {}}}\n", json(text)))),
        ("list.json", serde_json::to_string(&texts).unwrap()),
    ];
    let mut first = None;
    for (name, content) in files {
        desk.write(name, content);
        let said =
            desk.ok(&format!("cluster {name} --embed text --model bert -o out --tables-only"));
        assert!(
            said.contains("no vector for 1 row without a text, by id: \"1\"\n"),
            "{name}: {said}"
        );
        let (found, rows) = (vectors(&desk, "out"), desk.table("out/rows.csv"));
        assert_eq!(
            (rows.len(), &*rows[1]["cluster"], f32::from_bits(found[1][0]).is_nan()),
            (37, "", true),
            "{name}"
        );
        assert_eq!(&found, first.get_or_insert(found.clone()), "{name}");
    }
}

#[test]
fn several_columns_are_one_text_and_long_ones_are_counted() {
    let desk = desk();
    let lines = (0..30).map(|row| {
        format!("{},{}\n", sentence(row), if row == 3 { "my ".repeat(40) } else { "fee".into() })
    });
    desk.write("two.csv", "title,body\n".to_owned() + &lines.collect::<String>());
    desk.write("one.txt", format!("fee {}", sentence(0)));
    let said = desk
        .ok("cluster two.csv --embed body,title --kind plain --model bert -o out --tables-only");
    assert!(said.contains("only the first 24 tokens of 1 text, by id: \"3\""), "{said}");
    desk.ok("apply out one.txt --embed text -o new --tables-only");
    assert_eq!(vectors(&desk, "new")[0], vectors(&desk, "out")[0]);
}

#[test]
fn a_saved_model_takes_raw_texts_or_vectors_of_its_own_embedder() {
    let desk = desk();
    desk.ok("cluster tickets.csv --embed text --model bert -o out --tables-only");
    desk.write(
        "many.csv",
        "text\n".to_owned()
            + &(0..40_000).map(|row| sentence(row % 120) + "\n").collect::<String>(),
    );
    assert!(desk.ok("apply out many.csv -o many --tables-only").contains("so far"));
    let (own, many) = (vectors(&desk, "out"), vectors(&desk, "many"));
    assert!(
        many.len() == 40_000 && many.iter().zip(own.iter().cycle()).all(|(new, old)| new == old)
    );
    desk.ok("apply out out/embeddings.npy -o ready --tables-only");
    let clusters =
        |folder: &str| crate::numbers(&desk.table(&format!("{folder}/rows.csv"))[..120], "cluster");
    assert_eq!([clusters("many"), clusters("ready")], [clusters("out"), clusters("out")]);

    assert!(desk.error("apply out t.csv -o new").contains("no column is named \"text\""));
    assert!(desk.error("apply out tickets.csv --model mpnet -o new").contains("gives others"));
    desk.ok("cluster tickets.csv --embed text --model mpnet -o other --tables-only");
    assert!(desk.error("apply out other/embeddings.npy -o new").contains("gives others"));
    let reading =
        Reading::default().embed_texts(["text"]).embedder(desk.path("mpnet").to_str().unwrap());
    let other: Dataset = reading.read(desk.path("tickets.csv"), &Unobserved).unwrap();
    assert_eq!(
        Model::load(desk.path("out")).unwrap().apply(&other).unwrap_err().kind(),
        ErrorKind::BadSetting
    );
    let no_column = reading.embed_texts([""; 0]).read(desk.path("tickets.csv"), &Unobserved);
    assert!(no_column.unwrap_err().to_string().contains("at least one column of texts"));
    fs::rename(desk.path("bert"), desk.path("moved")).unwrap();
    assert!(
        desk.error("apply out tickets.csv -o new")
            .contains("give --model the folder where it is now")
    );
    desk.ok("apply out tickets.csv --model moved -o new --tables-only");
}

#[test]
fn photos_are_embedded_from_a_folder_or_for_a_table() {
    let desk = desk();
    desk.write("photos/torn.png", "no picture");
    for number in 0..20u32 {
        let pixel =
            |x: u32, y: u32| image::Rgb([x * number, y * 9, number * 12].map(|level| level as u8));
        image::RgbImage::from_fn(24, 20, pixel)
            .save(desk.path(&format!("photos/{number:02}.png")))
            .unwrap();
    }
    let said = desk.ok("map photos --embed images --model dinov2 -o out");
    assert!(
        said.contains("Embedded 20 pictures") && said.matches("torn.png").count() == 1,
        "{said}"
    );
    let own = vectors(&desk, "out");
    assert!(
        own.len() == 21
            && f32::from_bits(own[20][0]).is_nan()
            && desk.path("out/mosaic.png").exists()
    );
    assert!(desk.error("apply out t.csv -o new").contains("fitted on pictures"));
    desk.write("shop.csv", "id,price\n07,1.5\nsold,2.5\n03,3.5\n");
    let said = desk.ok("apply out shop.csv --images photos -o new --tables-only");
    assert!(said.contains("2 known"), "{said}");
    assert_eq!(vectors(&desk, "new"), [7, 20, 3].map(|row| own[row].clone()));
}

#[test]
fn the_vectors_replace_no_file_of_the_users() {
    let desk = desk();
    desk.ok("cluster tickets.csv --embed text --model bert -o out --tables-only");
    let kept = desk.read("out/embeddings.npy");
    for _ in 0..2 {
        desk.ok("cluster out/embeddings.npy -o out --tables-only");
    }
    assert!(
        desk.error("cluster tickets.csv --embed text --model mpnet -o out")
            .contains("would replace embeddings.npy")
    );
    assert_eq!(desk.read("out/embeddings.npy"), kept);

    desk.ok("cluster tickets.csv --embed text --model bert -o other --tables-only");
    desk.ok("cluster t.csv -o other --tables-only");
    assert!(
        !desk.path("other/embeddings.npy").exists() && desk.path("other/embeddings.cache").exists()
    );
}

#[test]
fn mistakes_are_named() {
    let desk = desk();
    desk.write("blank.csv", "id,text\n1,\n2, \n");
    desk.write("words.csv", "text\nmy card\nthe fee\n");
    desk.write("commas.csv", "id,text\n1,my card\n2,my card, and the fee\n");
    let lines = [
        "words.csv --kind table",
        "tickets.csv --embed body --model bert",
        "tickets.csv --embed images --model dinov2",
        "tickets.csv --embed text --model dinov2",
        "tickets.csv --embed text --columns stars",
        "tickets.csv --embed text --label-column text",
        "tickets.csv --embed text --model bert/config.json",
        "tickets.csv --embed text --model ./nowhere",
        "t.csv --kind photos",
        "mnist-10k --model bert",
        "tickets.csv --kind photos --embed text",
        "blank.csv --embed text --model bert",
        "commas.csv --embed text --model bert",
        "mnist-10k --embed text",
    ];
    let folder = desk.path("").canonicalize().unwrap().to_string_lossy().replace('\\', "/");
    let said = lines.map(|line| {
        format!("$ {line}\n{}", desk.error(&format!("cluster {line} -o out")).replace(&folder, ""))
    });
    insta::assert_snapshot!(said.concat());
}

#[test]
fn a_survey_a_stream_and_a_folder_of_files_give_their_texts() {
    let desk = desk();
    let texts = Vec::from_iter((0..30).map(|row| format!("{}, {row}", sentence(row))));
    let lines = texts.iter().enumerate().map(|(row, text)| format!("{text};{row},5\n"));
    desk.write("survey.csv", "Comment, if any;price\n".to_owned() + &lines.collect::<String>());
    desk.write("lines", texts.join("\n"));
    for (row, text) in texts.iter().enumerate() {
        desk.write(
            &format!("mails/{}/{row:02}.txt", row / 15),
            format!("\u{feff}{}\r\n", text.replace(' ', "\r\n")),
        );
    }
    let flags = "--model bert --tables-only -o";
    let survey = desk
        .command(&format!("cluster survey.csv {flags} survey"))
        .args(["--embed", "Comment, if any"])
        .output()
        .unwrap();
    assert!(survey.status.success(), "{survey:?}");
    assert_eq!(desk.table("survey/rows.csv")[2]["price"], "2.5");
    desk.ok(&format!("cluster lines --embed text --header false {flags} plain"));
    desk.ok(&format!("cluster mails --embed text {flags} files"));
    assert!(
        ["plain", "files"].iter().all(|folder| vectors(&desk, folder) == vectors(&desk, "survey"))
    );
    let last = &desk.table("files/rows.csv")[29];
    assert_eq!([&last["id"], &last["label"]], ["1/29.txt", "1"]);
    assert!(
        desk.ok("cluster tickets.csv --kind table -o stars --tables-only")
            .contains("texts in \"text\" instead, name them in --embed")
    );
    assert!(
        !desk
            .run("map tickets.csv --embed text --model bert --poster png -o poster", 1)
            .concat()
            .contains("Embedded")
    );
}
