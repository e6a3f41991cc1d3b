use anyhow::Result;

use super::gas;
use crate::analysis::Placement;
use crate::args::ApplyArgs;
use crate::console::Console;
use crate::files::{self, Folder};
use crate::input::Input;
use crate::model::Model;

pub(crate) fn apply(args: &ApplyArgs, console: &Console) -> Result<()> {
    let model = Model::read(&args.model)?;
    let mut read = args.input.files();
    read.push(model.path.clone());
    let folder = Folder::new(&args.output.output, &read)?;
    let input = Input::like(&model, &args.input, console)?;
    folder.create()?;
    let stage = console.stage("Applying the model");
    let placement = model
        .fitted
        .place(&input.prepared.matrix)?
        .map(|positions| Placement { positions, is_lattice: false });
    let analysis = gas::analyse("apply", &args.input, &input, &model.fitted, placement)?;
    drop(stage);
    files::write_applied(folder, &analysis, args.output.tables_only, console)
}
