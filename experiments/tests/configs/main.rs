//! Whole experiments, through TOML alone.

mod folders;
mod fuzzing;
mod maps;
mod mistakes;
mod running;

use gasmap_experiments::{Experiment, Result, Results, Runner};

const SMALL: &str = r#"title = "Small"
seeds = [1, 2]

[data.moons]
source = "moons"
rows = 300

[gas.h]
input = "moons"
max_units = 12
insert_every = 100
steps = 3000

[gas.r]
input = { codes_of = "h" }
max_units = 3
steps = 3000

[table.networks]
of = ["h", "r"]
measures = ["units", "quantization_error", "nmi"]
"#;

fn run(config: &str, overrides: &[&str]) -> Result<Results> {
    let overrides: Vec<String> = overrides.iter().map(|&text| text.to_owned()).collect();
    Runner::default().run(&Experiment::parse(config, "small.toml".as_ref(), &overrides)?, &|_| ())
}

fn text<'a>(results: &'a Results, name: &str) -> &'a str {
    std::str::from_utf8(results.files().find(|file| file.0 == name).unwrap().1).unwrap()
}
