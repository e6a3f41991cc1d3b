use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use gasmap::{
    ErrorKind, Layout, Message, Method, Model, Observer, Output, Quality, Reading, Report,
    Settings, Severity, Stage,
};

use crate::{files, values};

/// Writes down what it hears, and cancels once it has been asked `patience` times within `stage`.
#[derive(Default)]
struct Listener {
    heard: Mutex<Vec<String>>,
    stages: Mutex<Vec<Stage>>,
    stage: Option<Stage>,
    patience: usize,
    asked: AtomicUsize,
}

impl Observer for Listener {
    fn started(&self, stage: Stage) {
        self.stages.lock().unwrap().push(stage);
    }

    fn finished(&self, stage: Stage) {
        self.heard.lock().unwrap().push(format!("{stage}."));
    }

    fn note(&self, severity: Severity, message: &Message) {
        self.heard.lock().unwrap().push(format!("{severity:?}: {message}"));
    }

    fn is_cancelled(&self) -> bool {
        let within =
            self.stages.lock().unwrap().last() == self.stage.as_ref() && self.stage.is_some();
        self.asked.fetch_add(usize::from(within), Ordering::Relaxed) + usize::from(within)
            > self.patience
    }
}

fn run(settings: &Settings, folder: &Path, observer: &dyn Observer) -> gasmap::Result<()> {
    let table = String::from_iter(
        values(150).iter_rows().map(|row| format!("{},{},{}\n", row[0], row[1], row[2])),
    );
    let data = Reading::default()
        .read_supply(gasmap::Supply::Stream(&mut table.as_bytes(), "blobs".as_ref()), observer)?;
    let fit = settings.fit_observed(&data, observer)?;
    fit.model().apply_observed(&data, settings, observer)?;
    fit.analyze_observed(&data, observer)?.write_to(Output::open(folder, &[])?, observer).map(drop)
}

#[test]
fn an_observer_hears_each_stage_and_note_in_order() {
    let (folder, listener) = (tempfile::tempdir().unwrap(), Listener::default());
    run(&Settings::default().scale(gasmap::Scale::None).steps(500), folder.path(), &listener)
        .unwrap();
    insta::assert_snapshot!(listener.heard.lock().unwrap().join("\n"));
}

#[test]
fn every_stage_stops_when_asked_and_no_other_starts() {
    let (fast, folder) = (Settings::default().quality(Quality::Fast), tempfile::tempdir().unwrap());
    let kinds = [
        fast.clone(),
        fast.clone().layout(Layout::Free),
        fast.clusters_only(),
        Settings::default().method(Method::Elmvis),
    ];
    let mut stopped = Vec::new();
    for settings in kinds {
        let whole = Listener::default();
        run(&settings, folder.path(), &whole).unwrap();
        for stage in whole.stages.into_inner().unwrap() {
            // Each layout has code of its own, and the other stages are the same for all.
            if stage != Stage::Arranging && stopped.contains(&stage) {
                continue;
            }
            stopped.push(stage);
            for patience in std::iter::successors(Some(0), |last| Some(3 * last + 1)) {
                let listener = Listener { stage: Some(stage), patience, ..Listener::default() };
                let Err(error) = run(&settings, folder.path(), &listener) else {
                    assert!(patience > 0, "{stage} never asks");
                    break;
                };
                assert_eq!(
                    (error.kind(), listener.stages.lock().unwrap().last()),
                    (ErrorKind::Cancelled, Some(&stage))
                );
            }
        }
    }
    assert_eq!(stopped.len(), 13, "{stopped:?}");
}

#[test]
fn a_run_that_stops_while_drawing_keeps_its_fit_and_says_so() {
    let [folder, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (old, new) = (Settings::default(), Settings::default().clusters_only().seed(1));
    run(&old, folder.path(), &Listener::default()).unwrap();
    let before = files(folder.path());
    run(
        &new,
        folder.path(),
        &Listener { stage: Some(Stage::WritingTables), patience: 100, ..Listener::default() },
    )
    .unwrap_err();
    assert!(files(folder.path()) == before);

    run(&new, folder.path(), &Listener { stage: Some(Stage::Drawing), ..Listener::default() })
        .unwrap_err();
    run(&new, fresh.path(), &Listener::default()).unwrap();
    let (left, whole) = (files(folder.path()), files(fresh.path()));
    let tables = [
        "clusters.csv",
        "codes.npz",
        "gas.graphml",
        "levels.csv",
        "markers.csv",
        "model.safetensors",
        "rows.csv",
    ];
    assert_eq!(
        Vec::from_iter(left.keys()),
        [&["UNFINISHED.txt"], &tables[..], &["summary.json"]].concat()
    );
    assert!(tables.iter().all(|&name| left[name] == whole[name]) && Model::load(&folder).is_ok());
    insta::assert_snapshot!(String::from_utf8_lossy(&left["UNFINISHED.txt"]));

    run(&new, folder.path(), &Listener::default()).unwrap();
    assert!(files(folder.path()) == whole);
}
