//! The files of an output folder, and the summary on the terminal.

mod codes;
mod folder;
mod graphml;
mod pictures;
mod summary;
mod tables;

use anyhow::Result;

pub(crate) use self::folder::{Folder, Staged, check_not_input};
use self::summary::Findings;
pub(crate) use self::tables::number;
use crate::analysis::{Analysis, Placement};
use crate::console::Console;
use crate::profile::Profile;
use crate::{model, report};

/// The files that any command writes for each row.
fn write_rows(folder: &mut Folder, analysis: &Analysis<'_>) -> Result<()> {
    folder.add("rows.csv", |out| tables::rows(out, analysis))?;
    analysis
        .atlas()
        .map_or(Ok(()), |atlas| folder.add("codes.npz", |out| codes::write(out, analysis, atlas)))
}

fn finish(
    mut folder: Folder,
    analysis: &Analysis<'_>,
    findings: &Findings,
    console: &Console,
) -> Result<()> {
    let names = [folder.names(), vec![folder::SUMMARY]].concat();
    let summary = summary::to_json(analysis, findings, &names, console.warnings());
    folder.add(folder::SUMMARY, |out| Ok(writeln!(out, "{summary:#}")?))?;
    let path = folder.commit()?;
    console.summary(summary::to_text(analysis, findings, &path, &names))
}

pub(crate) fn write_applied(
    mut folder: Folder,
    analysis: &Analysis<'_>,
    tables_only: bool,
    console: &Console,
) -> Result<()> {
    write_rows(&mut folder, analysis)?;
    let clusters = if tables_only { Vec::new() } else { analysis.score_clusters() };
    finish(folder, analysis, &Findings { map: None, clusters }, console)
}

pub(crate) fn write_fit(
    mut folder: Folder,
    analysis: &Analysis<'_>,
    tables_only: bool,
    console: &Console,
) -> Result<()> {
    let (input, stage) = (analysis.input, console.stage("Writing tables"));
    write_rows(&mut folder, analysis)?;
    folder.add_bytes(
        model::FILE_NAME,
        &analysis.fitted.to_bytes(&input.settings, &input.prepared.preprocessing)?,
    )?;
    let profile =
        Profile::new(input, analysis.atlas().map(|atlas| (atlas, &analysis.descriptions[..])))?;
    if let Some(atlas) = analysis.atlas() {
        folder.add("clusters.csv", |out| tables::clusters(out, input, &profile))?;
        folder.add("gas.graphml", |out| graphml::write(out, analysis, atlas))?;
    }
    drop(stage);
    if tables_only {
        return finish(folder, analysis, &Findings { map: None, clusters: Vec::new() }, console);
    }

    // Without a map, the pictures and the report show the free layout.
    let stage = analysis.placement.is_none().then(|| console.stage("Laying out the rows"));
    let free = analysis
        .atlas()
        .filter(|_| analysis.placement.is_none())
        .map(|atlas| atlas.free_layout(&input.prepared.matrix));
    let free = free.transpose()?.map(|positions| Placement { positions, is_lattice: false });
    drop(stage);
    let shown = analysis.placement.as_ref().or(free.as_ref()).expect("there is a map or an atlas");
    let (map, clusters) = (analysis.score_map(shown, console)?, analysis.score_clusters());

    let stage = console.stage("Drawing");
    for (name, bytes) in pictures::draw(analysis)? {
        folder.add_bytes(name, &bytes)?;
    }
    drop(stage);
    let page = report::page(analysis, shown, &profile, map.as_ref(), &clusters, console)?;
    folder.add_bytes("report.html", page.as_bytes())?;
    finish(folder, analysis, &Findings { map: map.filter(|_| free.is_none()), clusters }, console)
}
