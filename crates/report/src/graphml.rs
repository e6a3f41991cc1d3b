//! gas.graphml: the units and their edges.

use std::io::{Result, Write};

use atlas::Atlas;
use pipeline::Analysis;

use crate::text::{escaped, number, rounded};
use crate::thumbnails::unit_members;

const KEYS: [(&str, &str, &str); 8] = [
    ("node", "cluster", "int"),
    ("node", "rows", "int"),
    ("node", "x", "double"),
    ("node", "y", "double"),
    ("node", "label", "string"),
    ("edge", "strength", "double"),
    ("edge", "length", "double"),
    ("edge", "histogram", "string"),
];

fn data(pairs: impl IntoIterator<Item = (&'static str, String)>) -> String {
    pairs.into_iter().map(|(key, value)| format!(r#"<data key="{key}">{value}</data>"#)).collect()
}

pub(crate) fn write(out: &mut dyn Write, analysis: &Analysis<'_>, atlas: &Atlas) -> Result<()> {
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for (owner, name, kind) in KEYS {
        writeln!(
            out,
            r#"  <key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
        )?;
    }
    writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
    let input = &analysis.input;
    for (unit, rows) in unit_members(analysis, atlas).iter().enumerate() {
        let place = atlas.unit_positions().row(unit);
        let label = input.common_label(rows).map(|(name, _)| ("label", escaped(name)));
        let values = [
            ("cluster", atlas.unit_clusters()[unit].to_string()),
            ("rows", rows.len().to_string()),
            ("x", number(place[0])),
            ("y", number(place[1])),
        ];
        writeln!(out, r#"    <node id="{unit}">{}</node>"#, data(values.into_iter().chain(label)))?;
    }
    let scale = atlas.reduction().unit() * input.prepared.recipe.unit;
    for edge in atlas.graph().edges() {
        let values = [
            ("strength", rounded(edge.histogram.strength())),
            (
                "length",
                rounded(f64::from(atlas.graph().prototypes().distance(edge.a, edge.b)) * scale),
            ),
            (
                "histogram",
                Vec::from_iter(edge.histogram.counts().iter().map(u64::to_string)).join(" "),
            ),
        ];
        writeln!(
            out,
            r#"    <edge source="{}" target="{}">{}</edge>"#,
            edge.a,
            edge.b,
            data(values)
        )?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}
