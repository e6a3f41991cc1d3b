//! `--device gpu`. The tests that need an adapter are ignored unless they are asked for.

use crate::{Desk, blobs};

const CONFIG: &str = r#"title = "T"
device = "gpu"
data.d = { source = "t.csv" }
elmvis.batched = { input = "d" }
elmvis.greedy = { input = "d", search = "greedy", max_tries = 100_000 }
atlas.a = { input = "d" }
table.t = { of = ["batched", "greedy", "a"], measures = "trustworthiness" }
"#;

#[test]
fn without_an_adapter_nothing_falls_back_to_the_cpu() {
    let desk = Desk::new();
    desk.write("c.toml", CONFIG);
    desk.ok("map t.csv -o out --tables-only");
    let lines = [
        "map t.csv -o new",
        "cluster t.csv -o new",
        "apply out t.csv -o new",
        "score t.csv out/rows.csv",
    ];
    for line in lines
        .map(|line| format!("{line} --device gpu"))
        .iter()
        .chain([&"run c.toml -o new".to_owned()])
    {
        // gasmap has no OpenGL.
        let output = desk.command(line).env("WGPU_BACKEND", "gl").output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1)
                && said.contains("no GPU was found")
                && said.contains(" to cpu"),
            "{line}: {said}"
        );
        assert!(!desk.path("new").exists(), "{line}");
    }
    assert!(
        desk.run("map t.csv -o new --method elmvis --search greedy --device gpu", 2)[1]
            .contains("--search greedy")
    );
}

#[test]
#[ignore = "needs an adapter"]
fn on_a_gpu_the_command_names_the_adapter_and_gives_the_same_scores() {
    let desk = Desk::new();
    desk.ok("map t.csv -o cpu");
    let (said, summary) = (desk.ok("map t.csv -o gpu --device gpu"), desk.json("gpu/summary.json"));
    let adapter = summary["settings"]["adapter"].as_str().unwrap();
    assert_eq!(said.matches(&format!("GPU: {adapter}\n")).count(), 1, "{said}");
    assert!(
        !adapter.contains("llvmpipe") || said.contains("warning: the GPU is a software adapter"),
        "{said}"
    );
    assert_eq!(summary["scores"], desk.json("cpu/summary.json")["scores"]);
    for name in ["rows.csv", "model.safetensors"] {
        assert_eq!(desk.read(&format!("gpu/{name}")), desk.read(&format!("cpu/{name}")));
    }
    let scores = |flags: &str| desk.run(&format!("score t.csv cpu/rows.csv --json {flags}"), 0);
    assert_eq!(scores("--device gpu")[0], scores("--device cpu")[0]);
    assert!(
        scores("--device gpu --measures dpq")[1]
            .contains("warning: the scores are taken on the CPU")
    );
    desk.ok("apply gpu t.csv -o new --device gpu");

    let output = desk
        .command("cluster t.csv -o x --device gpu")
        .env("WGPU_ADAPTER_NAME", "none such")
        .output()
        .unwrap();
    assert!(
        String::from_utf8(output.stderr)
            .unwrap()
            .contains("no GPU has \"none such\" in its name, only ")
    );
}

#[test]
#[ignore = "needs an adapter"]
fn on_a_gpu_elmvis_and_configs_repeat() {
    let desk = Desk::new();
    // Fewer rows would be swapped on the host.
    desk.write("t.csv", blobs(4200));
    for (folder, flags) in
        [("one", "--device gpu"), ("two", "--device gpu --threads 1"), ("cpu", "--device cpu")]
    {
        desk.ok(&format!("map t.csv -o {folder} --method elmvis {flags}"));
    }
    assert!(
        desk.files("one") == desk.files("two")
            && desk.read("one/rows.csv") != desk.read("cpu/rows.csv")
    );

    desk.write("c.toml", CONFIG);
    desk.ok("run c.toml -o on");
    desk.ok("run c.toml -o off --set device=cpu");
    assert!(
        desk.json("on/manifest.json")["adapter"].is_string()
            && desk.json("off/manifest.json").get("adapter").is_none()
    );
    let [on, off] = ["on", "off"].map(|folder| desk.table(&format!("{folder}/t.csv")));
    assert!(on[0] != off[0] && on[1..] == off[1..], "{on:?} {off:?}");
}
