include!("program.rs");

#[test]
fn the_readmes_program_writes_what_the_command_does() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let readme = std::fs::read_to_string(root.join("README.md")).unwrap();
    assert!(readme.contains(&format!("```rust\n{}```", include_str!("program.rs"))));

    let (desk, table) = (tempfile::tempdir().unwrap(), "configs/data/customers.csv");
    std::fs::create_dir_all(desk.path().join("configs/data")).unwrap();
    std::fs::copy(root.join(table), desk.path().join(table)).unwrap();
    // The other tests of this binary use absolute paths only.
    std::env::set_current_dir(&desk).unwrap();
    main().unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_gasmap"));
    assert!(command.args(["map", table, "-qo", "typed"]).status().unwrap().success());
    std::env::set_current_dir(root).unwrap();

    let [mut own, mut typed] = ["out", "typed"].map(|name| crate::files(&desk.path().join(name)));
    let page = String::from_utf8(typed["report.html"].clone()).unwrap();
    let page = page.replace(r#""gasmap map customers.csv -o DIR""#, "null");
    typed.insert("report.html".to_owned(), page.into_bytes());
    // The summary has the checksum of the page, which shows the command.
    for files in [&mut own, &mut typed] {
        let mut summary: serde_json::Value =
            serde_json::from_slice(&files["summary.json"]).unwrap();
        summary["checksums"]["report.html"].take();
        files.insert("summary.json".to_owned(), summary.to_string().into_bytes());
    }
    assert!(own.len() == 14 && own == typed);
}
