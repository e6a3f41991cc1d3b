//! Every command in the docs is run: here if it is gasmap's, and else by a script in `.ci/`.
#![cfg(unix)]

use std::path::PathBuf;

use crate::{Desk, package};

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(package().join("../..").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect()
}

fn text(path: &PathBuf) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn every_command_in_the_docs_is_run() {
    let scripts: String = files(".ci").iter().map(text).collect();
    let mut commands = 0;
    // `.ci/release` adds the docs of the last release, whose commands must keep working.
    let released = std::env::var("GASMAP_RELEASED").ok();
    let pages = |root: &str| {
        let folders = ["docs", "docs/guides"].map(|own| format!("{root}/{own}"));
        let folders = folders.into_iter().filter(|own| package().join("../..").join(own).is_dir());
        Vec::from_iter(folders.flat_map(|own| files(&own)))
            .into_iter()
            .chain([package().join("../..").join(root).join("README.md")])
    };
    for page in pages(".").chain(released.iter().flat_map(|root| pages(root))) {
        let (desk, text) =
            (Desk::new(), if page.extension().unwrap() == "md" { text(&page) } else { continue });
        std::os::unix::fs::symlink(package().join("../../configs"), desk.path("configs")).unwrap();
        let blocks = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
        for line in blocks.flat_map(str::lines).map(|line| line.split("  #").next().unwrap().trim())
        {
            if ["cargo ", "npm ", "pip ", ".ci/", "benchmarks/"]
                .iter()
                .any(|start| line.starts_with(start))
            {
                assert!(
                    scripts.contains(line)
                        || line.starts_with(".ci/")
                        || released.iter().any(|root| page.starts_with(root)),
                    "{}: no script runs {line}",
                    page.display()
                );
            } else {
                let output = desk.shell(line);
                assert!(output.status.success(), "{}: {line}: {output:?}", page.display());
                commands += 1;
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn the_reference_has_every_flag() {
    let (desk, page) = (Desk::new(), text(&package().join("../../docs/command-line.md")));
    for command in ["map", "cluster", "apply", "edit", "score", "run"] {
        let help = desk.ok(&format!("{command} --help"));
        let flags = help
            .split([' ', '\n', ',', ']'])
            .filter(|word| word.starts_with("--") && *word != "--help");
        flags.for_each(|flag| assert!(page.contains(flag), "{flag}"));
    }
}
