//! Texts and photos with no flags. Tiny models stand in the cache under the names of the real ones.

use crate::embedding::{copy, desk, sentence, vectors};
use crate::{Desk, package};

const ENGLISH: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

fn with_models() -> Desk {
    let (desk, commit) = (desk(), "0".repeat(40));
    for (name, tiny) in
        [(ENGLISH, "bert"), (MULTILINGUAL, "mpnet"), ("facebook/dinov2-small", "dinov2")]
    {
        let root = format!("hub/models--{}", name.replace('/', "--"));
        desk.write(&format!("{root}/refs/main"), &commit);
        copy(
            &package().join("../embed/tests/reference").join(tiny),
            &desk.path(&format!("{root}/snapshots/{commit}")),
        );
    }
    desk
}

fn lines(header: &str, line: impl Fn(usize) -> String) -> String {
    (0..60).fold(header.to_owned(), |all, row| all + &line(row) + "\n")
}

fn question(row: usize) -> String {
    format!("where is {}, and {}", sentence(row), sentence(row * 5 + 1))
}

fn embedder(desk: &Desk, name: &str) -> serde_json::Value {
    desk.ok(&format!("cluster {name} -o out --tables-only"));
    desk.json("out/summary.json")["input"]["embedder"].clone()
}

#[test]
fn texts_are_found_and_read_alike_however_they_are_saved() {
    let desk = with_models();
    let quoted = |row| format!("\"{}\"", question(row));
    let files = [
        ("ids.csv", lines("id,text\n", |row| format!("{row},{}", quoted(row)))),
        ("one.csv", lines("Anliegen\n", quoted)),
        ("bare.csv", lines("text\n", question)),
        ("pandas.csv", lines(",0\n", |row| format!("{row},{}", quoted(row)))),
        (
            "excel.csv",
            lines("\u{feff}What went wrong?;team;stars\r\n", |row| {
                format!("{};{};{},5\r", question(row), ["a", "b"][row % 2], row % 5)
            }),
        ),
        (
            "headless.tsv",
            lines("", |row| format!("{}\t{}", ["ham", "spam"][row % 2], question(row))),
        ),
        ("numbered.tsv", lines("", |row| format!("{row}\t{}", question(row)))),
        ("lines.txt", lines("", question)),
        ("lines", lines("", question)),
        (
            "rows.jsonl",
            lines("", |row| {
                format!("{{\"url\": \"https://a.test/{row}\", \"said\": {}}}", quoted(row))
            }),
        ),
        ("list.json", serde_json::to_string(&Vec::from_iter((0..60).map(question))).unwrap()),
    ];
    (0..60).for_each(|row| desk.write(&format!("folder/{row:02}.txt"), question(row)));
    desk.write("folder/index.csv", "file,year\n00.txt,2020\n");
    assert_eq!(embedder(&desk, "folder")["model"], ENGLISH);
    let wanted = vectors(&desk, "out");
    for (name, content) in files {
        desk.write(name, content);
        assert!(embedder(&desk, name).is_object(), "{name}");
        assert!(vectors(&desk, "out") == wanted, "{name}");
        assert_eq!(desk.json("out/summary.json")["kind"], "texts");
        desk.ok(&format!("apply out {name} -o new --tables-only"));
        assert!(vectors(&desk, "new") == wanted, "{name}");
    }
    desk.write("doubtful.csv", lines("", quoted));
    assert!(
        desk.ok("cluster doubtful.csv -o out --tables-only")
            .contains("is taken for a header, but may be a text")
    );
}

#[test]
fn a_title_joins_its_body_and_names_beside_measurements_are_not_embedded() {
    let desk = with_models();
    let (name, street) = (
        |row| format!("Ann Marie Lee {}", sentence(row).to_uppercase()),
        |row| format!("{row} North Main Street Apt B"),
    );
    desk.write(
        "posts.csv",
        lines("body,author,title,likes\n", |row| {
            format!("\"{}\",{},{},{}", question(row), name(row), sentence(row), row % 7)
        }),
    );
    assert_eq!(embedder(&desk, "posts.csv")["columns"], serde_json::json!(["title", "body"]));
    assert!(desk.table("out/markers.csv").iter().any(|row| row["column"] == "likes"));
    assert!(embedder(&desk, "posts.csv --scale standard").is_null());

    let tables = [
        lines("name,address,age\n", |row| format!("{},{},{}", name(row), street(row), row % 40)),
        lines("a,b,c,d,e,remark\n", |row| {
            format!("{}\"{}\"", format!("{},", row % 9).repeat(5), question(row))
        }),
        lines("stars,comment\n", |row| {
            format!("{},\"{}\"", row % 5, if row % 3 == 0 { question(row) } else { String::new() })
        }),
    ];
    for table in tables {
        desk.write("table.csv", &table);
        assert!(embedder(&desk, "table.csv").is_null(), "{table}");
    }
    assert_eq!(embedder(&desk, "table.csv --kind texts")["columns"][0], "comment");
}

#[test]
fn what_is_not_a_texts_own_changes_neither_its_vector_nor_any_name() {
    let desk = with_models();
    desk.write("clean.csv", lines("text\n", |row| format!("\"{}\"", question(row))));
    embedder(&desk, "clean.csv");
    let words = || {
        Vec::from_iter(
            desk.table("out/levels.csv")
                .iter()
                .map(|own| own["keywords"].clone() + &own["examples"].replace('…', "")),
        )
    };
    let (wanted, names) = (vectors(&desk, "out"), words());
    let written = |row: usize| {
        let opening = format!("Welcome to call {row}. All lines are muted until the end.");
        match row % 3 {
            0 => format!(
                "<div class='post'>{opening}<p>{}</p></div> https://a.test/{row}",
                question(row)
            ),
            1 => {
                format!("{opening}\n{}\n\nOn 3 May, Ann wrote:\n> {}", question(row), sentence(row))
            }
            _ => format!("{opening} {}", question(row)),
        }
    };
    desk.write("raw.csv", lines("text\n", |row| format!("\"{}\"", written(row))));
    embedder(&desk, "raw.csv");
    assert!(vectors(&desk, "out") == wanted);
    assert_eq!(words(), names);
    assert!(
        desk.table("out/rows.csv").iter().enumerate().all(|(row, own)| own["text"] == written(row))
    );
    // One new row shares its opening with no other, but the model knows it.
    desk.write("one.csv", format!("text\n\"{}\"\n", written(2)));
    desk.ok("apply out one.csv -o new --tables-only");
    assert_eq!(vectors(&desk, "new")[0], wanted[2]);
}

#[test]
fn junk_is_marked_and_joins_no_cluster() {
    let desk = with_models();
    let junk = "n/a\nasdf\nNo comment.\n???\n";
    desk.write("survey.txt", lines(junk, question));
    desk.write("only.txt", junk);
    assert!(
        desk.ok("map survey.txt -o out").contains("no cluster for 4 rows of junk or no answer")
    );
    desk.ok("apply out survey.txt -o new");
    for folder in ["out", "new"] {
        for (row, own) in desk.table(&format!("{folder}/rows.csv")).iter().enumerate() {
            let marks = [
                own["junk"] == "1",
                own["cluster"].is_empty(),
                own["cluster_name"] == "(junk or no answer)",
            ];
            assert_eq!(marks, [row < 4; 3]);
        }
        assert_eq!(desk.json(&format!("{folder}/summary.json"))["counts"]["junk_rows"], 4);
    }
    desk.ok("apply out only.txt -o new");
    desk.ok("cluster survey.txt --embed text --kind plain -o plain --tables-only");
    assert!(desk.table("plain/rows.csv").iter().all(|row| !row["cluster"].is_empty()));
}

#[test]
fn the_languages_choose_the_model_and_each_name_is_in_one() {
    let desk = with_models();
    let topics = [["card", "Karte"], ["transfer", "Überweisung"], ["invoice", "Rechnung"]];
    let text = |row: usize| match topics[row % 3] {
        [word, _] if row.is_multiple_of(2) => {
            format!("Where is the {word} that I was promised, number {row}?")
        }
        [_, word] => format!("Wo ist die {word}, die mir versprochen wurde, Nummer {row}?"),
    };
    desk.write("mixed.txt", lines("", text));
    assert_eq!(embedder(&desk, "mixed.txt")["model"], MULTILINGUAL);
    assert!(
        desk.ok(&format!("cluster mixed.txt --model {ENGLISH} -o out"))
            .contains("knows only English")
    );

    // Random weights know no topics, so here the numbers give them.
    desk.write(
        "topics.csv",
        lines("x,text\n", |row| format!("{},\"{}\"", row % 3 * 100 + row / 3, text(row))),
    );
    desk.ok("cluster topics.csv --kind table --clusters 3 -o named --tables-only");
    let mut names =
        Vec::from_iter(desk.table("named/clusters.csv").iter().map(|row| row["name"].clone()));
    names.sort();
    assert_eq!(names, ["x 0–19, card", "x 100–119, transfer", "x 200–219, invoice"]);
}

#[test]
fn the_quality_sets_how_much_of_a_long_text_is_read() {
    let desk = with_models();
    desk.write(
        "long.txt",
        lines("", |row| {
            Vec::from_iter((0..40).map(|part| sentence(row * row + part * (row + 1)))).join(" ")
        }),
    );
    for (flag, passages) in [(" --quality fast", 2), ("", 4), (" --quality best", 16)] {
        let said = desk.ok(&format!("cluster long.txt -o out --tables-only{flag}"));
        assert_eq!(
            said.contains(&format!("so {passages} passages of each")),
            passages < 16,
            "{said}"
        );
        desk.ok("apply out long.txt -o new --tables-only");
        assert!(vectors(&desk, "new") == vectors(&desk, "out"));
    }
}

#[test]
fn photos_are_embedded_unless_pixels_are_asked_for_and_a_missing_model_names_both_ways() {
    let (desk, bare) = (with_models(), desk());
    for desk in [&desk, &bare] {
        std::fs::create_dir(desk.path("photos")).unwrap();
        for number in 0..12u8 {
            let picture = image::RgbImage::from_fn(9, 9, |x, _| {
                image::Rgb([x as u8 * number, 20 * number, 0])
            });
            picture.save(desk.path(&format!("photos/{number}.png"))).unwrap();
        }
    }
    assert_eq!(embedder(&desk, "photos")["model"], "facebook/dinov2-small");
    assert_eq!(desk.json("out/summary.json")["kind"], "photos");
    let said = bare.error("map photos -o out");
    assert!(
        said.contains("give --model a folder") && said.contains("set --kind to plain"),
        "{said}"
    );
    assert!(bare.error("map tickets.csv -o out").contains("set --kind to table"));
    assert!(embedder(&bare, "photos --kind plain").is_null());
    bare.ok("apply out photos -o new --tables-only");
}

/// Its texts had an opening in common, and the new ones have markup, junk and more than one passage.
#[test]
fn a_stored_model_of_texts_gives_its_stored_answers() {
    let (desk, folder) = (with_models(), package().join("tests/version-3"));
    for name in ["texts.safetensors", "texts-new.csv", "texts.csv"] {
        desk.write(name, std::fs::read(folder.join(name)).unwrap());
    }
    desk.ok("apply texts.safetensors texts-new.csv -o out --tables-only");
    let (found, stored) = (desk.table("out/rows.csv"), desk.table("texts.csv"));
    assert_eq!(found.len(), stored.len());
    for (found, stored) in found.iter().zip(&stored) {
        assert!(["cluster", "cluster_name", "junk"].iter().all(|&own| found[own] == stored[own]));
        // A model's last bits differ between processors.
        let [found, stored] = [found, stored].map(|row| row["distance"].parse().unwrap_or(-1.0f64));
        assert!((found - stored).abs() < 1e-4, "{found} {stored}");
    }
}

#[test]
fn a_columns_name_and_its_variety_help_to_tell_texts_from_a_table() {
    let desk = with_models();
    let columns = |table: String| {
        desk.write("table.csv", table);
        embedder(&desk, "table.csv")["columns"].to_string()
    };
    let measured = |header: &str, count: usize| {
        lines(header, |row| {
            format!("{}\"{}\"", format!("{},", row % 9).repeat(count), question(row))
        })
    };
    assert_eq!(columns(measured("a,b,c,d,e,f,g,review\n", 7)), r#"["review"]"#);
    assert_eq!(columns(measured("a,b,c,d,e,notes\n", 5)), "null");
    let fractions =
        lines("a,b,c,text\n", |row| format!("0.{row}1,1.5,{row}.2,\"{}\"", question(row)));
    assert_eq!(columns(fractions), "null");
    let answers = lines("respondent,said\n", |row| format!("{row},{}", sentence(row % 20)));
    assert_eq!(columns(answers), r#"["said"]"#);
    let survey =
        lines("stars,What did you like?\n", |row| format!("{},{}", row % 5, sentence(row % 20)));
    assert_eq!(columns(survey), r#"["What did you like?"]"#);
    let headlines = lines("title,views\n", |row| {
        format!("Where Is {},{}", sentence(row).to_uppercase(), row % 7)
    });
    assert_eq!(columns(headlines), r#"["title"]"#);
    let posts = lines("full_text,user.description\n", |row| {
        format!("\"{}\",\"{}\"", question(row), question(row + 9))
    });
    assert_eq!(columns(posts), r#"["full_text"]"#);
}

#[test]
fn a_few_texts_get_topics_though_their_vectors_pass_for_one_cloud() {
    let desk = with_models();
    desk.write(
        "few.csv",
        (0..25).fold("text\n".to_owned(), |all, row| all + &question(row) + "\n"),
    );
    let count = |input: &str, folder: &str| {
        desk.ok(&format!("cluster {input} -o {folder} --tables-only"));
        desk.table(&format!("{folder}/clusters.csv")).len()
    };
    assert!(count("few.csv", "out") > 1);
    assert_eq!(count("out/embeddings.npy --metric cosine", "ready"), 1);
}

#[test]
fn a_topic_that_has_a_language_to_itself_is_named() {
    let desk = Desk::new();
    let texts = [
        "I have lost my card and would like you to send a new one",
        "What is the exchange rate that you are going to charge me",
        "Die Überweisung ist leider noch immer nicht auf meinem Konto angekommen",
    ];
    desk.write(
        "t.csv",
        lines("vector,text\n", |row| {
            format!("\"[{}, 0.{row}1]\",{} ({row})", row % 3 * 50, texts[row % 3])
        }),
    );
    desk.ok("cluster t.csv -o out --clusters 3 --tables-only");
    let keywords =
        Vec::from_iter(desk.table("out/clusters.csv").iter().map(|own| own["keywords"].clone()));
    assert!(keywords.iter().any(|own| own.to_lowercase().contains("überweisung")), "{keywords:?}");
}

#[test]
fn notes_that_go_with_nothing_do_not_name_what_measurements_made() {
    let desk = Desk::new();
    let line = |row: usize| format!("{}.{row}1,1.5{row},\"{}\"", row / 30 * 9, question(row * 11));
    desk.write("t.csv", lines("length,width,notes\n", line));
    desk.ok("cluster t.csv -o out --clusters 2 --tables-only");
    let names =
        Vec::from_iter(desk.table("out/clusters.csv").iter().map(|own| own["name"].clone()));
    assert!(names.len() == 2 && names.iter().all(|own| own.contains("length")), "{names:?}");
}
