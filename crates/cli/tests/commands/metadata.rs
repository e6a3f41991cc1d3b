//! Columns that are carried along, from the input and from files beside it.

use crate::{Desk, blobs};

/// Writes `v.csv` with only the values of `t.csv`, `ids.csv` with its ids too, and `m.csv` with all but the values.
fn split() -> Desk {
    let (desk, table) = (Desk::new(), blobs(150));
    for (name, columns) in
        [("v.csv", &[1, 2, 3][..]), ("ids.csv", &[0, 1, 2, 3]), ("m.csv", &[0, 4, 5])]
    {
        let line = |line: &str| {
            Vec::from_iter(columns.iter().map(|&column| line.split(',').nth(column).unwrap()))
                .join(",")
                + "\n"
        };
        desk.write(name, String::from_iter(table.lines().map(line)));
    }
    desk
}

fn rows(desk: &Desk, input: &str) -> String {
    desk.ok(&format!("cluster {input} -o out --tables-only"));
    String::from_utf8(desk.read("out/rows.csv")).unwrap()
}

#[test]
fn metadata_joins_by_id_or_else_in_order() {
    let desk = split();
    let (whole, table) = (rows(&desk, "t.csv"), String::from_utf8(desk.read("m.csv")).unwrap());
    let (header, lines) = table.split_once('\n').unwrap();
    desk.write("back.csv", format!("{header}\n{}", Vec::from_iter(lines.lines().rev()).join("\n")));
    desk.write("named.csv", table.replace("id,label", "key,kind"));
    for input in [
        "v.csv --metadata m.csv",
        "ids.csv --metadata back.csv",
        "ids.csv --labels back.csv",
        "t.csv --metadata back.csv",
        "v.csv --ids m.csv --labels back.csv",
    ] {
        assert_eq!(rows(&desk, input), whole, "{input}");
    }
    assert_eq!(
        rows(&desk, "v.csv --metadata named.csv --id-column key --label-column kind"),
        whole.replace(",label,", ",kind,")
    );
    rows(&desk, "v.csv --labels m.csv");
    let row = &desk.table("out/rows.csv")[1];
    assert_eq!(
        ["id", "input_id", "label", "note"].map(|name| &row[name]),
        ["1", "r1", "bee", "note 1"]
    );

    desk.write("short.csv", Vec::from_iter(table.lines().take(148)).join("\n"));
    desk.write("long.csv", format!("{table}r999,ant,more\n"));
    let faults = [
        "v.csv --metadata short.csv",
        "ids.csv --metadata short.csv",
        "v.csv --metadata long.csv",
        "v.csv --metadata m.csv --label-column kind",
    ];
    let mut said = faults.map(|input| desk.error(&format!("cluster {input} -o out"))).concat();
    said += &desk.ok("cluster ids.csv --metadata long.csv -o out --tables-only --quiet");
    insta::assert_snapshot!(said);
}

#[test]
fn a_model_knows_its_categories_and_its_column_of_vectors() {
    let desk = Desk::new();
    desk.ok("cluster t.csv -o model --columns note,a:c --scale standard --tables-only");
    let fitted = desk.table("model/rows.csv");
    desk.write(
        "new.csv",
        Vec::from_iter(blobs(150).lines().take(3)).join("\n") + "\nnew,1,2,3,ant,other\n",
    );
    assert!(
        desk.ok("apply model new.csv -o out")
            .contains("categories that the model was not fitted on: \"other\"")
    );
    assert_eq!(desk.table("out/rows.csv")[1]["distance"], fitted[1]["distance"]);

    let line = |row: usize| {
        format!(
            "{{\"u\": [{row}.5, 1], \"v\": [{}.5, 2, {}], \"n\": {row}}}\n",
            row % 2 * 90,
            row % 7
        )
    };
    desk.write("t.jsonl", String::from_iter((0..90).map(line)));
    desk.ok("cluster t.jsonl -o model --columns v --tables-only");
    desk.ok("apply model t.jsonl -o out");
    let [fitted, applied] =
        ["model", "out"].map(|folder| desk.table(&format!("{folder}/rows.csv")));
    assert!(fitted.iter().zip(&applied).all(|(old, new)| {
        old.iter().all(|(name, cell)| crate::OF_FITS.contains(&&**name) || new[name] == *cell)
    }));
    assert_eq!((&*applied[3]["n"], &*applied[3]["u"]), ("3", "[3.5, 1]"));
}

#[test]
fn a_config_takes_every_flag_for_reading() {
    let desk = split();
    let help = desk.ok("cluster --help");
    let flags = help
        .split("Input:")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.ends_with(':'))
        .filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    // A config's steps have the metric. It embeds nothing, since its tables must be the same on every CPU.
    // And its numbers are plain, with no trends.
    let flags = flags.filter(|flag| {
        !["metric", "embed", "model", "kind", "missing-codes", "batch", "time", "period"]
            .contains(flag)
    });
    let keys = Vec::from_iter(flags.map(|flag| flag.replace('-', "_")));
    assert!(keys.len() >= 19, "{keys:?}");
    for key in keys {
        desk.write(
            "c.toml",
            format!("title = \"T\"\n[data.d]\nsource = \"t.csv\"\n{key} = {{ no = 1 }}\n"),
        );
        let said = desk.error("run c.toml -o out");
        assert!(said.contains("line 4") && !said.contains("unknown key"), "{said}");
    }
    desk.ok("cluster t.csv -o earlier --tables-only");
    desk.write(
        "gaps.csv",
        String::from_utf8(desk.read("ids.csv")).unwrap().replace(',', "\t") + "r150\t1\t\t2\n",
    );
    let checksum = |data: &str| {
        desk.write("c.toml", format!("title = \"T\"\n[data.d]\n{data}\n[pca.p]\ninput = \"d\"\n[table.t]\nof = \"p\"\nmeasures = [\"continuity\"]\n"));
        desk.ok("run c.toml -o out");
        let manifest = String::from_utf8(desk.read("out/manifest.json")).unwrap();
        manifest.lines().find(|line| line.contains("sha256")).unwrap().to_owned()
    };
    let whole = checksum("source = \"t.csv\"");
    assert_eq!(checksum("source = \"v.csv\"\nmetadata = \"m.csv\""), whole);
    assert_eq!(
        checksum("source = \"gaps.csv\"\ndelimiter = \"tab\"\nmissing = \"drop\""),
        checksum("source = \"v.csv\"")
    );
    assert_eq!(checksum("source = \"v.csv\"\nids = \"m.csv\"\nlabels = \"m.csv\""), whole);
    assert_ne!(checksum("source = \"t.csv\"\nwithin = \"earlier/rows.csv:0\""), whole);
}

#[test]
fn a_single_column_of_sentences_is_not_split() {
    let desk = Desk::new();
    let odd_ones = [
        ("wake me at 7 please", 50),
        ("order 12 is late", 1),
        ("route 66", 50),
        ("this; or | that", 50),
    ];
    for (odd, every) in odd_ones {
        let text = |row: usize| {
            if row % every == every / 2 { odd } else { ["hello", "where is my card"][row % 2] }
        };
        let texts = Vec::from_iter((0..150).map(text));
        desk.write("texts.csv", format!("text\n{}\n", texts.join("\n")));
        desk.ok("cluster t.csv --metadata texts.csv -o out --tables-only");
        let rows = desk.table("out/rows.csv");
        assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["text"])), texts, "{odd}");
    }
}
