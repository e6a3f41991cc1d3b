use gasmap_data::{DecimalMark, Taking, spreadsheet_safe};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{gzipped, read, read_with, values};

const VALUES: [f64; 6] = [1.5, -2000.25, 3.0, 40.0, 0.125, 7.0];

#[test]
fn saved_forms_of_one_table_read_alike() {
    let clean = "x,y,label\n1.5,-2000.25,b\n3,40,a\n0.125,7,b\n";
    let texts = [
        clean,
        "\u{feff}x, y ,Label\r\n\r\n1.5,\"-2000.25\", \"b\"\r\n,,\r\n3,4e1,a\r\n  \r\n0.125,7,b",
        "x,y,label\r1.5,-2000.25,b\r3,40,a\r0.125,7,b\r",
        "x,y,label,\n1.5,-2000.25,b,\n3,40,a,\n0.125,7,b,\n",
        "x,y,label\n1.5,-2000.25,b,\n3,40,a,\n0.125,7,b,\n",
        "x;y;label\n1,5;-2.000,25;b\n3;40;a\n0,125;7;b\n",
        "sep=;\nx;y;label\n1,5;−2\u{a0}000,25;b\n3;40;a\n0,125;7;b\n",
        "x,y,label\n\"1,5\",\"-2000,25\",b\n3,40,a\n\"0,125\",7,b\n",
        "x\ty\tclass\n1.5\t-2,000.25\tb\n3\t40\ta\n0.125\t7\tb\n",
        "x,y,label\n1.5,\"(2,000.25)\",b\n3,40,a\n0.125,7,b\n",
        "x|y|target\n1.5|-2000.25|b\n3|40|a\n0.125|7|b\n",
        "    x        y label\n  1.5 -2000.25     b\n    3       40     a\n0.125        7     b\n",
        "# made by a script\n# x y label\n1.5 -2000.25 b\n3 40 a\n# the end is near\n0.125 7 b\n",
        "# x,y,label\n1.5,-2000.25,b\n3,40,a\n0.125,7,b\n",
        "Survey of 2024\nExported by, someone\n\nx,y,label\n1.5,-2000.25,b\n3,40,a\n0.125,7,b\n",
        "Survey,,\nRows,3,\n,,\nx,y,label\n1.5,-2000.25,b\n3,40,a\n0.125,7,b\n",
        ",x,y,label\n0,1.5,-2000.25,b\n1,3,40,a\n2,0.125,7,b\n",
        "Unnamed: 0,x,y,label\n4,1.5,-2000.25,b\n9,3,40,a\n2,0.125,7,b\n",
        "\"x\" \"y\" \"label\"\n\"1\" 1.5 -2000.25 \"b\"\n\"2\" 3 40 \"a\"\n\"3\" 0.125 7 \"b\"\n",
        "PatientID,0,1,target\n7,1.5,-2000.25,b\n9,3,40,a\n8,0.125,7,b\n",
        "x,y,label\n1.5,-2000.25,b\nx,y,label\n3,40,a\n0.125,7,b\n",
        "name,x,y,label\np,1.5,-2000.25,b\nq,3,40,a\nr,0.125,7,b\nTotal,4.625,-1953.25,\n",
    ];
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    let two_members = [gzipped(&clean.as_bytes()[..20]), gzipped(&clean.as_bytes()[20..])].concat();
    let binary = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), two_members];
    for form in texts.map(|text| text.as_bytes().to_vec()).into_iter().chain(binary) {
        let shown = String::from_utf8_lossy(&form);
        let source = read(&form).unwrap_or_else(|error| panic!("{shown}: {error}"));
        assert_eq!(values(&source), VALUES, "{shown}");
        assert_eq!(source.label.expect(&shown).cells, ["b", "a", "b"], "{shown}");
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    for form in [
        "1.5,-2000.25\n3,40\n0.125,7\n",
        "1,5 -2000,25\n3 40\n0,125 7\n",
        "Title\n\np;1,5;-2000,25\nq;3;40\nr;0,125;7",
    ] {
        let source = read(form).unwrap();
        assert_eq!((values(&source), source.has_header), (VALUES.to_vec(), false), "{form}");
    }
    assert_eq!(
        values(&read("100,250,300\n400,510,600\n").unwrap()),
        [100., 250., 300., 400., 510., 600.]
    );
    assert_eq!(values(&read("0,1\n1.5,-2000.25\n3,40\n0.125,7\n").unwrap()), VALUES);
    assert_eq!(values(&read("5\n6\n").unwrap()), [5.0, 6.0]);
}

#[test]
fn doubtful_tables_are_refused_with_a_remedy() {
    let late_word = format!("x,y\n{}3,oops\n", "1,2\n".repeat(500));
    let late_numbers = format!("x,y\n1,oops\n{}{}", "1,\n".repeat(300), "1,2\n".repeat(5));
    let late_comma = format!("x;y\n{}1,234;2\n", "1;2\n".repeat(500));
    let tables: [&[u8]; 21] = [
        b"",
        b"x,y\n",
        b"id,label\n1,a\n",
        b"x,y\r\n1,2\r\n\r\n3,oops\r\n",
        b"x,y\n1,oops\n3,4\n",
        late_word.as_bytes(),
        late_numbers.as_bytes(),
        late_comma.as_bytes(),
        b"x;y\n1.234;2\n5.678;3\n",
        b"x;y\n1,5;2,5\n1.5;3,5\n",
        b"x\n1,5\n2,5\n",
        b"x,y\n1,2\n3\n4,5\n",
        b"x,y\n1,2\n3,4,5\n4,5\n",
        b"1.5,oops,2\n3,4,9\n5,1,2\n",
        b"land,1990,1991,1992\na,3.5,1,7\nb,2,9,4\n",
        b"x,note\n1,\"two\nlines\"\n2,\"open\n3,swallowed\n",
        b"x,y\n1,inf\n2,3\n",
        b"x,label\n1,tea\n2,caf\xe9\n",
        b"x\0,\0y\0\n\0",
        b"PK\x03\x04 and more",
        &gzipped(b"x,y\n1,2\n3,4\n")[..20],
    ];
    let mut messages = tables
        .map(|table| {
            read_with(table, |o| o.taking = Taking::Plain)
                .map(drop)
                .expect_err(&String::from_utf8_lossy(table))
        })
        .to_vec();
    messages.push(read_with("x,y\n1,2\n", |o| o.label_column = Some("kind".into())).unwrap_err());
    messages.push(
        read_with("x,y\n1,2\n", |o| o.columns = Some(vec!["x:y".into(), "y".into()])).unwrap_err(),
    );
    messages.push(read_with("x,y\n1,2\n", |o| o.encoding = Some("runes".into())).unwrap_err());
    let gaps = crate::dataset("id,x,y\np,1,NA\nq,2,3\nr,,3\n", Default::default()).unwrap();
    messages.push(
        pipeline::Settings::default()
            .missing(pipeline::Missing::Error)
            .fit(&gaps)
            .unwrap_err()
            .to_string(),
    );
    messages.push(read("x,label\n1,\n").unwrap().require_labels(&[0]).unwrap_err().to_string());
    for table in
        ["a,b\n1,2\n,\n3,4\n,\n", "x,w\n1,5 kg\n2,600 g\n3,2 lb\n", "x,w\n1,<0.1\n2,0.4\n3,0.2\n"]
    {
        let data = crate::dataset(table, Default::default()).unwrap();
        messages.push(format!("t: {}", data.warnings()[0]));
    }
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn options_settle_what_is_doubtful() {
    assert_eq!(
        values(&read_with("1,5\n2,25\n", |o| o.decimal = Some(DecimalMark::Comma)).unwrap()),
        [1.5, 2.25]
    );
    assert_eq!(
        values(&read_with("x\n1,5\n2,5\n", |o| o.delimiter = Some(b';')).unwrap()),
        [1.5, 2.5]
    );
    assert_eq!(
        values(&read_with("x;y\n1.234;2\n", |o| o.decimal = Some(DecimalMark::Comma)).unwrap()),
        [1234.0, 2.0]
    );
    assert_eq!(values(&read_with("x,y\ncm,kg\n1,2\n", |o| o.skip_lines = 1).unwrap()), [1.0, 2.0]);
    let years = "land,1990,1991,1992\na,3.5,1,7\nb,2,9,4\n";
    assert_eq!(
        [true, false].map(|header| read_with(years, |o| o.header = Some(header)).unwrap().rows()),
        [2, 3]
    );
    let latin = read_with(b"x,label\n1,caf\xe9\n", |o| o.encoding = Some("latin-1".into()));
    assert_eq!(latin.unwrap().label.unwrap().cells, ["café"]);
}

#[test]
fn each_column_gets_one_use() {
    let table = ",sample_id,a,zip,b,note,empty,class,target,flag\n0,7,1,10115,2,hi,,x,1,True\n1,9,3,20095,4,ho,,y,2,False\n";
    let uses = |source: gasmap_data::Source| {
        let texts: Vec<String> = source.texts.into_iter().map(|text| text.name).collect();
        format!(
            "{} | {} | {} | {}",
            source.ids.unwrap().name,
            source.columns.join(" "),
            source.label.unwrap().name,
            texts.join(" ")
        )
    };
    assert_eq!(uses(read(table).unwrap()), "sample_id | a b flag | class | zip note target");
    let chosen = read_with(table, |o| {
        (o.columns, o.id_column) = (Some(vec!["target".into(), "B".into()]), Some("zip".into()));
        (o.label_column, o.text_columns) = (Some("note".into()), vec!["a".into()]);
    });
    assert_eq!(uses(chosen.unwrap()), "zip | target b | note | sample_id a empty class");
}

#[test]
fn a_column_that_starts_empty_is_still_a_feature() {
    let source = read(format!("a,b,c\n{}{}", "1,,3\n".repeat(400), "4,5,6\n".repeat(400))).unwrap();
    assert_eq!((source.columns.len(), crate::complete_rows(&source)), (3, (400..800).collect()));
    assert_eq!(values(&source)[1200..1203], [4.0, 5.0, 6.0]);
}

/// What the second column of a table gives, whose first holds numbers.
fn second(cell: impl Fn(usize) -> String) -> String {
    let lines = String::from_iter((0..300).map(|row| format!("{}.5,\"{}\"\n", row % 7, cell(row))));
    let source = read(format!("a,b\n{lines}")).unwrap();
    let values = &values(&source)[1..source.columns.len()];
    let carried = source.carried().first().map(|own| own.text(299).to_owned());
    format!("{:?} {values:?} {:?} {carried:?}", &source.columns[1..], source.left_out)
}

#[test]
fn a_column_is_judged_by_all_its_cells() {
    let late = |odd: &'static str| {
        move |row: usize| if row < 250 { (2 + row % 2).to_string() } else { odd.into() }
    };
    let columns = [
        ("ratios", second(|row| (1.0 / (row % 5) as f64).to_string())),
        ("money", second(|row| format!("${},200", 1 + row % 9))),
        ("shares", second(|row| format!("{}%", 5 + row % 3))),
        (
            "failed formulas",
            second(|row| if row % 9 == 0 { "#DIV/0!".into() } else { format!("{row}.1") }),
        ),
        (
            "a word for gaps",
            second(|row| if row % 4 == 0 { "unknown".into() } else { format!("{row}.1") }),
        ),
        ("late categories", second(late("more"))),
        ("late codes", second(|row| format!("{:05}", 34_000 - 100 * row - row % 7))),
        ("spellings", second(|row| ["Yes.", "no", "yes", "yes", ""][row % 5].into())),
        ("compact dates", second(|row| (20_210_301 + row % 28).to_string())),
        ("times", second(|row| format!("{}:30", row % 24))),
        ("long identifiers", second(|row| format!("9007199254740993{}", row % 100))),
        ("mostly empty", second(|row| if row > 200 { "0.25".into() } else { String::new() })),
        ("names", second(|row| format!("place {}", row % 90))),
    ];
    insta::assert_snapshot!(columns.map(|(what, found)| format!("{what}: {found}\n")).concat());
}

#[test]
fn a_line_of_units_and_one_of_totals_are_no_rows() {
    let source = read("no,length,price\n,cm,$\n1,2,$5\n2,4,$7\n3,5,$1\nTotal,11,$13\n").unwrap();
    assert_eq!(values(&source), [2.0, 5.0, 4.0, 7.0, 5.0, 1.0]);
}

#[test]
fn a_line_of_empty_cells_is_a_row_only_among_other_gaps_and_without_ids() {
    let tables = ["a,b\n1,2\n,\n3,\n,\n", "a,b\n1,2\n,\n3,4\n", "id,a,b\np,1,2\n,,\nq,3,\n"];
    assert_eq!(tables.map(|table| read(table).unwrap().rows()), [3, 2, 2]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn guarded_ids_and_any_numbers_come_back(
        rows in prop::collection::vec(("[-=+@'#a5\",;|\t\n é]{0,5}[a5]", -1e9..1e9f64, -1e-9..1e-9f64), 1..20),
        delimiter in prop::sample::select(b",;\t".to_vec()),
    ) {
        let mut table = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        table.write_record(["id", "a", "b"]).unwrap();
        for (id, a, b) in &rows {
            let safe = spreadsheet_safe(id.trim());
            prop_assert!(!safe.starts_with(['=', '@', '+', '-']) || safe.parse::<f64>().is_ok());
            table.write_record([safe.into_owned(), a.to_string(), format!("{b:e}")]).unwrap();
        }
        let source = read(table.into_inner().unwrap()).unwrap();
        prop_assert_eq!(values(&source), Vec::from_iter(rows.iter().flat_map(|row| [row.1, row.2])));
        prop_assert_eq!(source.ids.unwrap().cells, Vec::from_iter(rows.iter().map(|row| row.0.trim())));
    }
}
