use gasmap_data::{ReadOptions, Source, spreadsheet_safe};
use numeric::Rng;

#[test]
fn no_way_of_splitting_finds_a_formula_and_reading_restores_the_text() {
    let (mut rng, letters) =
        (Rng::new(1), ['a', '1', '=', '+', '-', '@', ';', '\t', '\n', '\'', '"', ' ']);
    let text =
        |_| String::from_iter((0..6).map(|_| letters[rng.below(letters.len())])).trim().to_owned();
    let texts = Vec::from_iter((0..3000).map(text));
    let mut table = "value,text\n".to_owned();
    for safe in texts.iter().map(|text| spreadsheet_safe(text)) {
        for cell in safe.split([';', '\t', '\n']) {
            let runs = cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
            assert!(!runs || cell.trim().parse::<f64>().is_ok(), "{safe:?}");
        }
        table += &format!("1.5,\"{}\"\n", safe.replace('"', "\"\""));
    }
    let mut options = ReadOptions::default();
    (options.delimiter, options.text_columns) = (Some(b','), vec!["text".to_owned()]);
    let source = Source::from_reader(table.as_bytes(), "t".as_ref(), &options).unwrap();
    assert_eq!(source.texts[0].cells, texts);
}
