//! Mistakes in a config are found, with their place, before any step runs.

use gasmap_experiments::{Experiment, Runner};

use crate::SMALL;

fn refuse(config: &str, overrides: &[String]) -> String {
    let experiment = Experiment::parse(config, "small.toml".as_ref(), overrides);
    experiment
        .and_then(|experiment| Runner::default().prepare(&experiment))
        .unwrap_err()
        .to_string()
}

#[test]
fn in_the_file() {
    let edits = [
        ("seeds =", "seed ="),
        ("[1, 2]", "[1, 1]"),
        ("[1, 2]", "[1, 2"),
        ("title = \"Small\"", ""),
        ("[gas.h]", "[gass.h]"),
        ("[gas.h]", "[gas]"),
        ("[gas.h]", "[gas.moons]"),
        ("[table.networks]", "[table.\"../x\"]"),
        ("max_units = 12", "max_unit = 12"),
        ("max_units = 12", "max_units = -3"),
        ("max_units = 12", "max_units = 500"),
        ("max_units = 12", "winner_rate = nan"),
        ("max_units = 12", "bins = 5"),
        ("max_units = 12", "metric = \"cosin\""),
        ("max_units = 12", "metric = { minkowski = 0.5 }"),
        ("input = \"moons\"", ""),
        ("input = \"moons\"", "input = \"moon\""),
        ("input = \"moons\"", "input = { codes_of = \"r\" }"),
        ("{ codes_of = \"h\" }", "\"h\""),
        ("codes_of = \"h\"", "code_of = \"h\""),
        ("codes_of = \"h\"", "codes_of = []"),
        ("source = \"moons\"", "source = \"mnist\""),
        ("source = \"moons\"", "source = \"mine.csv\""),
        ("source = \"moons\"", "source = \"disc\""),
        ("rows = 300", "label_column = \"kind\""),
        ("rows = 300", "image_size = [3, 3]"),
        ("\"nmi\"", "\"nim\""),
        ("[\"h\", \"r\"]", "[\"h\", \"rr\"]"),
    ];
    let messages =
        edits.map(|(old, new)| format!("{new}\n  {}", refuse(&SMALL.replacen(old, new, 1), &[])));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn in_sweeps_figures_and_claims() {
    let additions = [
        "[sweep]\n\"gas.h.max_unit\" = [4, 5]",
        "[sweep]\n\"gas.g.max_units\" = [4, 5]",
        "[sweep]\n\"gas.h.max_units\" = [4,\n1]",
        "[sweep]\n\"gas.h.max_units\" = 4",
        "[sweep]\nseeds = [4]",
        "[figure.f]\npanels = [{ grahp = \"h\" }]",
        "[figure.f]\npanels = [{ graph = \"h\", tiles_from = \"r\" }]",
        "[figure.f]\npanels = [{ graph = \"r\", positions = \"input\" }]",
        "[figure.f]\npanels = [{ graph = \"r\", circle = 3 }]",
        "[figure.f]\npanels = [{ entries = \"h\", unit = 0 }]",
        "[figure.f]\npanels = [{ curve = \"networks.nmi\", over = \"unit\" }]",
        "[figure.f]\npanel_size = [90000, 300]\npanels = [{ graph = \"h\" }]",
        "[[claim]]\nsays = \"\"\nvalue = \"networks.h.nmi\"",
        "[[claim]]\nsays = \"\"\nvalue = \"networks.h.ari\"\nabove = 0",
        "[[claim]]\nsays = \"\"\nvalue = \"networks.h.nmi\"\nabove = { of = \"networks.nmi\" }",
        "[[claim]]\nsays = \"\"\nvalue = \"networks.h.nmi\"\nabove = 0\nwhere = { units = 3 }",
    ];
    let messages = additions.map(|text| {
        format!("{}\n  {}", text.replace('\n', " "), refuse(&format!("{SMALL}{text}"), &[]))
    });
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn in_overrides() {
    let overrides = [
        "gas.h.step=5",
        "gas.g.steps=5",
        "gas.h.steps=many",
        "gas.h.steps",
        "title.x=1",
        "gas.r.bins=4",
    ];
    let swept = format!("{SMALL}[sweep]\n\"gas.r.bins\" = [2, 4]");
    let messages = overrides.map(|text| refuse(&swept, &["seeds=[3]".to_owned(), text.to_owned()]));
    insta::assert_snapshot!(messages.join("\n"));
}
