//! Damaged configs give an error or results, and never a panic.

use gasmap_experiments::{Experiment, Runner};

const TINY: &str = r#"title = "T"
seeds = [1]
data.d = { source = "blobs", rows = 20, image_size = [5, 2], scale = "standard" }
gas.h = { input = "d", max_units = 3, insert_every = 9, steps = 50, bins = 4, winner_rate = 0.1 }
som.s = { input = { codes_of = "h" }, size = [2, 2] }
elmvis.e = { input = "d", neurons = 4, tolerance = 0.0 }
atlas.a = { input = "d", quality = "fast", clusters = 2, units = 4, steps = 300, spare = 0.5, pins = [{ row = 1, x = 0, y = 1 }] }
table.g = { of = ["h"], measures = ["units"] }
table.m = { of = ["s", "e", "a"], k = [2], measures = ["continuity", "dpq"] }
claim = [{ says = "c", value = "g.h.units", at_most = { times = 2.0, of = "g.h.units" } }]
"#;

#[test]
fn damaged_configs_never_panic() {
    let committed = [
        include_str!("../../../configs/fig5.toml"),
        include_str!("../../../configs/atlas-units.toml"),
    ]
    .map(Vec::from);
    let parse =
        |bytes: &[u8]| Experiment::parse(&String::from_utf8_lossy(bytes), "t.toml".as_ref(), &[]);
    let refused =
        conformance::damaged_copies(&committed, 300).filter_map(|bytes| parse(&bytes).err());
    assert!(
        refused
            .inspect(|error| assert!(error.to_string().starts_with("t.toml"), "{error}"))
            .count()
            > 100
    );

    assert!(Runner::default().run(&parse(TINY.as_bytes()).unwrap(), &|_| ()).is_ok());
    let tiny = [TINY.into()];
    let runs = conformance::damaged_copies(&tiny, 1200).filter(|bytes| {
        let run = || {
            parse(bytes).and_then(|experiment| Runner::default().run(&experiment, &|_| ())).is_ok()
        };
        std::panic::catch_unwind(run)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(bytes)))
    });
    assert!(runs.count() > 20);
}
