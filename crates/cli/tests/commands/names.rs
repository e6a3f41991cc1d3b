//! What clusters are called, and why.

use numeric::Rng;

use crate::{Desk, Row};

const TOPICS: [&str; 4] = ["stolen card", "exchange rate", "late transfer", "crypto wallet"];
const FRAMES: [&str; 3] =
    ["What can you do about the {}?", "I have a {} and it is not what I want", "My {} again"];

/// Questions on these topics with their embeddings, whose labels say something else.
fn tickets(topics: &[usize], seed: u64) -> String {
    let mut rng = Rng::new(seed);
    let line = |(row, &topic): (usize, &usize)| {
        let values = (0..20)
            .map(|axis| format!("{:.3}", rng.normal() + if axis == topic { 20.0 } else { 0.0 }));
        let text = FRAMES[row / 4 % 3].replace("{}", TOPICS[topic]);
        format!("t{row},{text},secret of {topic},{}\n", Vec::from_iter(values).join(","))
    };
    let axes = Vec::from_iter((0..20).map(|axis| format!("e{axis}"))).join(",");
    format!("id,text,label,{axes}\n") + &String::from_iter(topics.iter().enumerate().map(line))
}

pub(crate) fn with_tickets() -> Desk {
    let desk = Desk::new();
    desk.write("q.csv", tickets(&[0, 0, 0, 0, 1, 1, 2].repeat(30), 1));
    desk
}

pub(crate) fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn texts_name_the_clusters_in_every_file() {
    let desk = with_tickets();
    let printed = desk.ok("map q.csv -o out");
    let clusters = desk.table("out/clusters.csv");
    assert_eq!(column(&clusters, "name"), TOPICS[..3]);
    let svg = String::from_utf8(desk.read("out/map.svg")).unwrap();
    for (cluster, topic) in clusters.iter().zip(TOPICS) {
        assert_eq!([&cluster["keywords"], &cluster["telling_columns"]], [topic, ""]);
        assert!(cluster["examples"].split(" | ").all(|example| example.contains(topic)));
        assert!(printed.contains(topic) && svg.contains(topic), "{printed}");
    }
    assert!(
        desk.table("out/rows.csv").iter().all(|row| row["text"].contains(&row["cluster_name"]))
    );
}

#[test]
fn neither_labels_nor_axes_name_a_cluster() {
    let desk = with_tickets();
    let without_texts = String::from_utf8(desk.read("q.csv")).unwrap();
    let lines = without_texts.lines().map(|line| line.splitn(3, ',').last().unwrap());
    desk.write("bare.csv", Vec::from_iter(lines).join("\n"));
    desk.ok("cluster bare.csv -o out --tables-only");
    let clusters = desk.table("out/clusters.csv");
    assert_eq!(column(&clusters, "name"), ["cluster 0", "cluster 1", "cluster 2"]);
    assert_eq!(column(&clusters, "keywords"), [""; 3]);
}

#[test]
fn a_table_is_named_by_its_columns_and_markers_are_plain_means() {
    let (desk, mut rng) = (Desk::new(), Rng::new(2));
    let groups = [0, 0, 0, 1, 1, 2].repeat(40);
    let masses = Vec::from_iter(groups.iter().map(|&group| 20.0 * f64::from(group) + rng.normal()));
    let genes =
        Vec::from_iter(groups.iter().map(|&group| f64::from(group == 2) + rng.normal() / 4.0));
    let line = |row: usize| {
        let island = if groups[row] == 0 { "Dream" } else { ["Biscoe", "Torgersen"][row / 6 % 2] };
        format!("{},{},{island}\n", masses[row], genes[row])
    };
    desk.write("p.csv", "mass,CD4,island\n".to_owned() + &String::from_iter((0..240).map(line)));
    desk.ok("cluster p.csv --columns mass -o out --tables-only");
    assert_eq!(
        column(&desk.table("out/clusters.csv"), "name"),
        [
            "mass -2.3 to 2.4, island: Dream",
            "mass 17.6–22.1, island: Biscoe or Torgersen",
            "mass 38.3–41.8, CD4 0.6–1.51"
        ]
    );

    let markers = desk.table("out/markers.csv");
    let shown = desk.json("out/summary.json")["level"].to_string();
    let marker = |name: &str, category: &str| {
        let key = [shown.as_str(), "2", name, category];
        let is_it =
            |row: &&Row| ["level", "cluster", "column", "category"].map(|at| &row[at]) == key;
        markers.iter().find(is_it).unwrap()
    };
    for (name, values, clustered) in [("mass", &masses, "1"), ("CD4", &genes, "0")] {
        for (figure, is_inside) in [("mean", true), ("mean_elsewhere", false)] {
            let own = (0..240).filter(|&row| (groups[row] == 2) == is_inside);
            let mean = own.clone().map(|row| values[row]).sum::<f64>() / own.count() as f64;
            let found: f64 = marker(name, "")[figure].parse().unwrap();
            assert!((found - mean).abs() < 1e-4, "{name}: {found} is not {mean}");
        }
        assert_eq!(marker(name, "")["clustered"], clustered);
    }
    assert_eq!(marker("island", "Biscoe")["mean"], "0.5");
}

#[test]
fn the_model_keeps_the_users_names() {
    let desk = with_tickets();
    desk.write("names.csv", "cluster,name\n1,=Rates & <fees>\n2,\n");
    desk.ok("map q.csv -o out --names names.csv");
    let wanted = ["stolen card", "'=Rates & <fees>", "late transfer"];
    assert_eq!(column(&desk.table("out/clusters.csv"), "name"), wanted);
    assert!(String::from_utf8(desk.read("out/map.svg")).unwrap().contains("&lt;fees&gt;"));

    // Other texts at the same places must not rename them.
    let other = tickets(&[0, 1, 2], 2).replace("stolen", "lovely");
    desk.write("new.csv", other);
    desk.ok("apply out new.csv -o new --tables-only");
    assert_eq!(column(&desk.table("new/rows.csv"), "cluster_name"), wanted);

    desk.ok("cluster q.csv -o again --names out/levels.csv --tables-only");
    desk.ok("cluster q.csv -o more --resume again --steps 30000 --tables-only");
    assert_eq!(column(&desk.table("more/clusters.csv"), "name"), wanted);
}

#[test]
fn a_faulty_table_of_names_is_refused() {
    let desk = Desk::new();
    let error = |table: &str| {
        desk.write("n.csv", table);
        desk.error("cluster t.csv -o out --names n.csv")
    };
    let tables = [
        "cluster,title\n0,a\n",
        "cluster,name\n0,a\nfirst,b\n",
        "cluster,name\n7,a\n",
        "level,cluster,name\n0,0,a\n",
        "cluster,name\n0,a\n1,b\n0,c\n",
        "cluster,name,size\n0,a,49\n",
    ];
    insta::assert_snapshot!(tables.map(error).concat());
}

#[test]
fn new_groups_are_named_and_grown_clusters_told() {
    let desk = with_tickets();
    desk.ok("map q.csv -o out --tables-only");
    desk.write("week.csv", tickets(&[0, 1, 2, 2, 2, 3].repeat(20), 3));
    let printed = desk.ok("apply out week.csv -o week");
    let group = &desk.table("week/novel_groups.csv")[0];
    assert_eq!([&group["name"], &group["size"]], ["crypto wallet", "20"]);
    assert!(printed.contains("crypto wallet"), "{printed}");
    assert!(printed.contains("cluster 2 (late transfer): from 14.3% to "), "{printed}");
    assert!(desk.names("week").contains("report.html"));
}

#[test]
fn a_cluster_that_stays_whole_keeps_its_name_at_every_level() {
    let desk = Desk::new();
    desk.write("names.csv", "cluster,name\n0,ants\n1,bees\n2,cats\n");
    desk.ok("cluster t.csv -o out --names names.csv --tables-only");
    let levels = desk.table("out/levels.csv");
    let whole = Vec::from_iter(levels.iter().filter(|cluster| cluster["size"] == "50"));
    assert!(whole.len() > 4);
    assert!(whole.iter().all(|cluster| cluster["name"] == format!("{}s", cluster["label"])));
}

#[test]
fn stop_words_come_from_a_list_or_a_file_and_stay_with_the_model() {
    let desk = with_tickets();
    desk.write("words.txt", "\u{feff}# ours\r\nCards\r\nrate, wallet\r\n");
    for words in ["Cards,rate,wallet", "words.txt"] {
        desk.ok(&format!("cluster q.csv -o out --tables-only --stop-words {words}"));
        let clusters = desk.table("out/clusters.csv");
        assert_eq!(column(&clusters, "name"), ["stolen", "exchange", "late transfer"]);
        assert_eq!(column(&clusters, "coverage"), ["1.000"; 3]);
    }
    desk.write("week.csv", tickets(&[0, 1, 2, 3].repeat(20), 3));
    desk.ok("apply out week.csv -o week --tables-only");
    assert_eq!(column(&desk.table("week/novel_groups.csv"), "name"), ["crypto"]);
    assert!(desk.error("cluster q.csv -o out --stop-words lost.txt").contains("lost.txt"));
}

#[test]
fn a_segment_is_named_by_what_was_clustered_on_and_not_by_its_places() {
    let (desk, mut rng) = (Desk::new(), Rng::new(3));
    let line = |row: usize| {
        let (passengers, payment) = [(1, "cash"), (1, "card"), (1, "cash"), (4, "card")][row % 4];
        let side = ["West", "East"][usize::from(row % 4 == 3 && rng.below(5) == 0)];
        let zone = format!("Upper {side} Village and Harbour {}", rng.below(90));
        format!(
            "{passengers},{:.2},{payment},{zone}\n",
            10.0 * f64::from(payment == "card") + rng.uniform()
        )
    };
    desk.write(
        "rides.csv",
        "passengers,tip_usd,payment,zone\n".to_owned() + &String::from_iter((0..600).map(line)),
    );
    let printed = desk.ok("cluster rides.csv -o out --tables-only --clusters 3");
    let mut names = Vec::from_iter(
        desk.table("out/clusters.csv")
            .iter()
            .map(|own| format!("{}: {}", own["name"], own["rule"])),
    );
    names.sort_unstable();
    insta::assert_snapshot!(names.join("\n"));
    assert!(!printed.contains("Village") && !printed.contains("one smooth cloud"), "{printed}");
}

#[test]
fn the_terminal_leads_with_the_findings_and_ends_with_what_to_do() {
    let printed = with_tickets().run("map q.csv -o out", 0)[0].replace('\\', "/");
    assert!(printed.starts_with("3 clusters") && printed.contains("stolen card  (100% of them)"));
    assert!(printed.contains("\nOpen out/report.html\nTry --level "), "{printed}");
    assert!(["mrre", "q_nx", "lcmc", "partition"].iter().all(|own| !printed.contains(own)));
}
