//! The `dist` command: the binary and what its users need beside it, in one archive.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::write::GzEncoder;
use staging::StagedFile;

const CARRIED: [&str; 7] = [
    "README.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "docs",
    "configs",
    "crates/data/mnist/README.md",
    "crates/plots/FONT-LICENSE",
];
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "gasmap.bash"),
    ("zsh", "_gasmap"),
    ("fish", "gasmap.fish"),
    ("powershell", "_gasmap.ps1"),
];

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command
        .stderr(std::process::Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(output.stdout)
}

pub(crate) fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

fn build(root: &Path) -> Result<PathBuf> {
    output(cargo().current_dir(root).args(["build", "--release", "--locked", "--bin", "gasmap"]))?;
    // This program was built in the same profile, wherever the target folder is.
    Ok(std::env::current_exe()?.with_file_name(format!("gasmap{}", std::env::consts::EXE_SUFFIX)))
}

pub(crate) fn dist(root: &Path) -> Result<()> {
    use std::env::consts::{ARCH, OS};
    let (binary, name) =
        (build(root)?, format!("gasmap-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION")));
    let (top, path) = (Path::new(&name), root.join("target/dist").join(format!("{name}.tar.gz")));
    std::fs::create_dir_all(root.join("target/dist"))?;
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Default::default()));
    archive.mode(tar::HeaderMode::Deterministic);
    archive.append_path_with_name(&binary, top.join(binary.file_name().unwrap_or_default()))?;
    for carried in CARRIED {
        let (from, to) = (root.join(carried), top.join(carried));
        let added = if from.is_dir() {
            archive.append_dir_all(to, from)
        } else {
            archive.append_path_with_name(from, to)
        };
        added.with_context(|| format!("cannot add {carried}"))?;
    }
    for (shell, file) in COMPLETIONS {
        let (script, mut header) =
            (output(Command::new(&binary).args(["completions", shell]))?, tar::Header::new_gnu());
        header.set_size(script.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, top.join("completions").join(file), &script[..])?;
    }
    StagedFile::with_bytes(&path, &archive.into_inner()?.finish()?)?.commit()?;
    println!("wrote {}", path.display());
    Ok(())
}
