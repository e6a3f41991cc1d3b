use gasmap::{Dataset, Model, Report, Settings};

fn main() -> gasmap::Result<()> {
    let data = Dataset::read("configs/data/customers.csv")?; // or Dataset::from_slice(&values, columns)
    let fit = Settings::default().fit(&data)?;
    println!("{}", fit.analyze(&data)?.write("out")?); // the tables, the model and the report
    let answers = Model::load("out/model.safetensors")?.apply(&data)?;
    println!("The first row is in cluster {}", answers.clusters()[0]);
    Ok(())
}
