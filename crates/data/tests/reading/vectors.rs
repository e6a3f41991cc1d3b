//! Tables whose values are more than a number for each column.

use gasmap_data::Source;
use pipeline::Scale;

use crate::{read, read_with, values};

fn names(source: &Source) -> String {
    Vec::from_iter(source.carried().into_iter().map(|column| column.name())).join(" ")
}

fn warnings(source: &Source) -> Vec<String> {
    let notes = source.notes.iter().cloned().chain(source.doubts());
    notes.filter(|note| note.remedy.is_some()).map(|note| note.message().to_string()).collect()
}

#[test]
fn vectors_are_read_however_they_were_printed() {
    let expected = [0.5, -1.0, 2e-3, 4.0, 5.0, 6.0, 7.0, 8.5];
    for cell in [
        "[0.5, -1, 2e-3, 4, 5, 6, 7, 8.5]",
        "[ 5.0e-01 -1.0e+00  2.0e-03  4.\n  5. 6. 7. 8.5 ]",
        "[[0.5,-1,0.002,4],[5,6,7,8.5]]",
        "['0.5', '-1', '0.002', '4', '5', '6', '7', '8.5']",
        "{0.5,-1,0.002,4,5,6,7,8.5}",
        "(0.5, -1, 0.002, 4, 5, 6, 7, 8.5)",
        "0.5 -1 0.002 4 5 6 7 8.5",
        "tensor([0.5, -1., 0.002, 4., 5., 6., 7., 8.5], device='cuda:0', grad_fn=<Mean0>)",
        "array([0.5, -1., 0.002, 4., 5., 6., 7., 8.5], shape=(8,), dtype=float32)",
    ] {
        let source =
            read(format!("year,v,zip\n2020,\"{cell}\",01234\n2021,,10115\n1999,\"{cell}\",\n"))
                .unwrap();
        assert_eq!(
            (&values(&source)[16..], crate::complete_rows(&source)),
            (&expected[..], vec![0, 2]),
            "{cell}"
        );
        assert_eq!(
            (names(&source).as_str(), &*source.texts[0].cells[0]),
            ("year zip", "01234"),
            "{cell}"
        );
    }
    for bare in [
        "[1.5, 2, 3]\n[4, 5, 6]\n",
        "# made by a script\n{\"v\": [\"1.5\", 2, 3], \"far\": -Infinity}\n{\"v\": [4, 5, 6]}\n",
        "v\n[1.5 2 3]\n[4 5 6]\n",
        "[[1.5, 2, 3],\n [4, 5, 6]]",
        "{\"m\": {\"v\": [1.5,2,3]}}\n{\"m\": {\"v\": [4,5,6]}, \"late\": NaN}",
    ] {
        assert_eq!(values(&read(bare).unwrap()), [1.5, 2.0, 3.0, 4.0, 5.0, 6.0], "{bare}");
    }
}

#[test]
fn other_lists_are_not_taken_for_the_values() {
    let source =
        read("a,tags,place\n1,\"[1, 5]\",\"(59.9, 10.7)\"\n2,\"[2, 3, 4]\",\"(48.8, 2.3)\"\n")
            .unwrap();
    assert_eq!((values(&source), names(&source).as_str()), (vec![1.0, 2.0], "tags place"));
    let two = "u,v,n\n\"[1.5,2]\",\"[3,4,5]\",6\n";
    let chosen =
        read_with(two, |options| options.columns = Some(vec!["v".into(), "n".into()])).unwrap();
    assert_eq!(
        (values(&chosen), chosen.columns.join(" ").as_str()),
        (vec![3.0, 4.0, 5.0, 6.0], "v[1] v[2] v[3] n")
    );
    assert!(
        warnings(&read("a,b,c,size\n1,2,5,\"[3, 4]\"\n").unwrap())[0]
            .contains("short lists in column \"size\"")
    );
}

#[test]
fn any_word_has_its_vector() {
    let words = ["the", ",", "\"", "#", "nan", "1990", ". . .", "'=a", "id", "sum"];
    let lines = String::from_iter(
        words
            .iter()
            .zip(1..)
            .map(|(word, row)| format!("{word}{}\n", format!(" {row}.5").repeat(8))),
    );
    for file in [lines.clone(), format!("10 8\n{lines}")] {
        let source = read(file).unwrap();
        assert_eq!((source.values.get(6, 7), source.columns.len()), (7.5, 8));
        assert_eq!(source.ids.unwrap().cells, words);
    }
}

#[test]
fn faults_in_vectors_are_told() {
    let late = format!("year,v\n{}1,\"[1.5, 2]\"\n", "1,\n".repeat(900));
    let files: [&[u8]; 17] = [
        b"year,v\n1,\"[0.5 0.25 ... 0.75]\"\n",
        b"year,v\n1,\"[0.5, 0.25]\"\n2,\"[0.5, 0.\"\n3,\"[0.5, 0.25]\"\n",
        b"year,v\n1,\"[0.5, 0.25]\"\n2,\"[0.5, 1, 2]\"\n3,\"[0.5, 0.25]\"\n",
        b"year,v\n1,\"[0.5, 0.25]\"\n2,failed\n3,\"[0.5, 0.25]\"\n",
        b"u,v\n\"[1.5,2]\",\"[3,4.5]\"\n",
        late.as_bytes(),
        b"{\"v\": [1.5, 2]}\n{\"v\": [1.5, 2\n",
        b"{\"v\": [1.5, 2]}\n7\n",
        b"{\"id\": {\"0\": 1, \"1\": 2}, \"a\": {\"0\": 5, \"1\": 6}}",
        b"[{\"v\": [1.5, 2]}, {\"v\": [1.5]}, {\"v\": [1, 2]}]",
        b"3 2\na 1.5 2\nb 3 4\n",
        b"2 2\na 1.5 2\nb 3\n",
        b"2 2\nword \x00\x00\x80\xbf\x00\x00\x80\x3f\nb \x00\x00\x80\xbf\x00\x00\x80\x3f",
        b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 5\n",
        b"%%MatrixMarket matrix coordinate real general\n2 2 1\n0 1 5\n",
        b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 1e99\n",
        b"%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 1 5 5\n",
    ];
    let mut messages =
        files.map(|file| read(file).map(drop).expect_err(&String::from_utf8_lossy(file))).to_vec();
    messages.push(read_with("a\n1\n", |options| options.sheet = Some("s".into())).unwrap_err());
    messages.push(read_with("a\n1\n", |options| options.array = Some("s".into())).unwrap_err());
    for cell in ["text {}", "03/04/19{}"] {
        let table = String::from_iter(
            (0..30).map(|row| format!("1,{}\n", cell.replace("{}", &format!("{row:02}")))),
        );
        messages.push(
            read_with(format!("a,b\n{table}"), |options| {
                options.columns = Some(vec!["a:b".into()])
            })
            .unwrap_err(),
        );
    }
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_column_of_categories_weighs_as_one_standardised_column() {
    let line = |row: usize| {
        format!(
            "{},{},{}\n",
            row * row % 31,
            ["Gentoo", "Adelie", "Adelie", "Chinstrap"][row % 4],
            ["none", "Dream"][row % 10 / 9]
        )
    };
    let table = format!("mass,species,island\n{}", String::from_iter((0..200).map(line)));
    for scale in [Scale::Standard, Scale::None] {
        let mut options = gasmap_data::ReadOptions::default();
        options.columns = Some(vec!["species".into(), "mass".into(), "island".into()]);
        let data = crate::dataset(&table, options).unwrap();
        let source = data.source().clone();
        assert_eq!(
            source.columns.join(" "),
            "species=Adelie species=Chinstrap species=Gentoo mass island=Dream island=none"
        );
        assert_eq!(
            (&values(&source)[6..12], names(&source).as_str()),
            (&[1.0, 0.0, 0.0, 1.0, 0.0, 1.0][..], "species island")
        );
        let matrix = crate::prepare(&data, scale, false).unwrap().into_matrix().transposed();
        let variance = |column: &[f32]| {
            column.iter().map(|value| value * value / 200.0).sum::<f32>()
                - (column.iter().sum::<f32>() / 200.0).powi(2)
        };
        let variances = Vec::from_iter(matrix.iter_rows().map(variance));
        for total in [variances[..3].iter().sum::<f32>(), variances[4..].iter().sum()] {
            assert!((total - 1.0).abs() < 1e-3, "{variances:?}");
        }
    }
}

#[test]
fn running_numbers_are_carried_unless_they_are_asked_for() {
    let line = |row: usize| {
        format!(
            "{}.5,{},{},{},{},{}\n",
            row % 7,
            2007 + row % 3,
            1950 + row * 7 % 20,
            500 + row * 7 % 30,
            row * 4 + row % 3,
            row % 4
        )
    };
    let table =
        format!("mass,Year,built,number,ticket,legs\n{}", String::from_iter((0..30).map(line)));
    let source = read(&table).unwrap();
    assert_eq!(
        (source.columns.join(" "), names(&source)),
        ("mass Year built legs".into(), "number ticket".into())
    );
    let asked = read_with(&table, |options| options.columns = Some(vec!["mass:legs".into()]));
    assert_eq!(asked.unwrap().columns.len(), 6);
}

#[test]
fn a_lone_quote_swallows_no_row() {
    for texts in [
        ["\"open", "plain", "closed\"", "last"],
        ["\"", "5\" disk", "\"so\" she said", "\"never closed"],
    ] {
        let lines = |line: fn(&str, usize) -> String| {
            String::from_iter(texts.iter().zip(1..).map(|(text, row)| line(text, row)))
        };
        for table in [
            format!("a\ttext\n{}", lines(|text, row| format!("{row}\t{text}\n"))),
            format!("text\ta\n{}", lines(|text, row| format!("{text}\t{row}\n"))),
        ] {
            let source = read(&table).unwrap();
            assert_eq!(
                (values(&source), &source.texts[0].cells[..]),
                (vec![1.0, 2.0, 3.0, 4.0], &texts.map(String::from)[..]),
                "{table}"
            );
        }
    }
    let quoted = read("a\ttext\n1\t\"two\n\nlines \"\"x\"\"\"\n2\t\"a\ttab\"\n").unwrap();
    assert_eq!(quoted.texts[0].cells, ["two\n\nlines \"x\"", "a\ttab"]);
    let commas = read("a,text,b\n1,\"open,2\n3,plain,4\n5,closed\",6\n7,last,8\n").unwrap();
    assert!(
        warnings(&commas)[0]
            .starts_with("lines where a quoted text takes in what looks like the next rows: 2")
    );
}

#[test]
fn a_first_row_that_counts_is_named_as_a_doubt() {
    let table = "0,1\n1.5,2\n3,40\n";
    assert!(warnings(&read(table).unwrap())[0].starts_with("line 1 (0, 1) is taken for a header"));
    for (header, rows) in [(true, 2), (false, 3)] {
        let source = read_with(table, |options| options.header = Some(header)).unwrap();
        assert_eq!((source.rows(), warnings(&source).len()), (rows, 0));
    }
    assert_eq!(read("0,1\n1,1\n0,0\n").unwrap().rows(), 3);
}
