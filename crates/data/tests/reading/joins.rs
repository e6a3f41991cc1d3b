use gasmap_data::{Companions, Positions, ReadOptions, Source};
use numeric::Unobserved;

use crate::{npy, read};

const WITH_IDS: &str = "id,v\n=p,1\nq,2\nr,3\n";
const WITHOUT: &str = "v\n1\n2\n3\n";

fn with_file<T>(
    bytes: &[u8],
    work: impl FnOnce(&std::path::Path) -> gasmap_data::Result<T>,
) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("f"), bytes).unwrap();
    work(&folder.path().join("f")).map_err(|error| error.problem)
}

fn labels(table: &str, file: impl AsRef<[u8]>) -> Result<String, String> {
    let mut source = read(table).unwrap();
    with_file(file.as_ref(), |path| {
        let files = Companions { labels: Some(path.to_owned()), ..Companions::default() };
        files.join(&mut source, &ReadOptions::default(), &Unobserved)
    })?;
    Ok(source.label.unwrap().cells.join("|"))
}

fn places(source: &Source, rows: &[usize], file: &str) -> Result<Vec<f64>, String> {
    let read = |path: &std::path::Path| {
        Positions::read(path, &ReadOptions::default(), &Unobserved)?.of_rows(source, rows)
    };
    with_file(file.as_bytes(), read).map(|places| places.into_values())
}

#[test]
fn labels_come_in_order_or_by_id() {
    for file in [
        "class 1\nb\nc\n",
        "kind\nclass 1\nb\nc",
        "label,id\nc,r\nclass 1,'=p\nb,q\nz,other\n",
        "r;c\nq;b\n=p;class 1\n",
        ",0\n0,class 1\n1,b\n2,c\n",
    ] {
        assert_eq!(labels(WITH_IDS, file).as_deref(), Ok("class 1|b|c"), "{file}");
    }
    assert_eq!(labels(WITHOUT, npy("'|u1'", "False", "(3,)", &[7, 8, 7])).unwrap(), "7|8|7");
    let wide = ['é', 'a', 'b', '\0', 'c', '\0'].map(|c| u32::from(c).to_le_bytes()).concat();
    assert_eq!(labels(WITHOUT, npy("'<U2'", "False", "(3,)", &wide)).unwrap(), "éa|b|c");
    let list =
        |kind: &str, bytes: &[u8]| labels(WITHOUT, npy(kind, "False", "(3,)", bytes)).unwrap();
    let large = [(1i64 << 53) + 1, 1 << 53, i64::MIN];
    assert_eq!(
        list("'>i8'", &large.map(i64::to_be_bytes).concat()),
        "9007199254740993|9007199254740992|-9223372036854775808"
    );
    assert_eq!(
        list("'<u8'", &[u64::MAX, 0, 1].map(u64::to_le_bytes).concat()),
        "18446744073709551615|0|1"
    );
    assert_eq!(list("'<f4'", &[0.1, f32::NAN, 7.0].map(f32::to_le_bytes).concat()), "0.1||7");
    assert_eq!(
        list("'<f2'", &[0x2e66u16, 0x4700, 0xbe00].map(u16::to_le_bytes).concat()),
        "0.1|7|-1.5"
    );
    assert_eq!(labels(WITH_IDS, "{\"id\": \"q\", \"label\": 5}").unwrap(), "|5|");
    assert_eq!(labels(WITH_IDS, "id,label\nq,b\n").unwrap(), "|b|");
    assert_eq!(labels(WITH_IDS, "a\nb\n").unwrap_err(), "it has 2 rows, but t has 3");
    assert!(labels(WITH_IDS, "id,label\nq,b\nq,c\n").unwrap_err().contains("more than once"));
    assert!(labels(WITH_IDS, "id,label\nu,a\nv,b\nw,c\n").unwrap_err().contains("no label for 3"));
}

#[test]
fn layouts_join_by_id_where_both_files_have_one() {
    let (named, plain, expected) =
        (read(WITH_IDS).unwrap(), read(WITHOUT).unwrap(), vec![0.5, 1.0, 2.0, 3.0, 4.0, 5.0]);
    let shuffled = "id,cluster,x,y,note\nr,0,4,5,a\n'=p,1,0.5,1,7\nq,1,2,3,8\n";
    for (source, file) in [
        (&named, shuffled),
        (&named, "U1,U2,cluster\n0.5,1,0\n2,3,9\n4,5,0\n"),
        (&named, "0.5 1\n2 3\n4 5\n"),
        (&named, ",V1,V2\n1,0.5,1\n2,2,3\n3,4,5\n"),
        (&plain, "id,y,x\n2,5,4\n0,1,0.5\n1,3,2\n"),
        (&plain, "id,a,b\nu,0.5,1\nv,2,3\nw,4,5\n"),
    ] {
        assert_eq!(places(source, &[0, 1, 2], file), Ok(expected.clone()), "{file}");
    }
    for file in ["id,x,y\n=p,0.5,1\nq,,\nr,4,5\n", "0.5,1\n4,5\n"] {
        assert_eq!(places(&named, &[0, 2], file), Ok(vec![0.5, 1.0, 4.0, 5.0]));
    }
    let refused = [
        "id,x,y\n=p,0,1\nq,,\nr,4,5\n",
        "id,x,y\n=p,0,1\nr,4,5\n",
        &format!("{shuffled}s,0,1,1,9\n"),
        "0.5,1\n4,5\n",
        "a,b,c,d\n1,2,3,4\n",
    ];
    insta::assert_snapshot!(
        refused.map(|file| places(&named, &[0, 1, 2], file).unwrap_err()).join("\n")
    );
    assert!(
        places(&named, &[0, 2], "id,x,y\nr,0,1\nr,4,5\n").unwrap_err().contains("more than once")
    );
}

#[test]
fn likely_mistakes_are_warned_of() {
    let doubts = read("id,v,label\na,0,Cat\na,1,cat.\nb,2,x\nc,3,X\n").unwrap().doubts();
    let texts: Vec<&str> = doubts.iter().map(|note| note.text.as_str()).collect();
    assert_eq!(
        texts,
        [
            "the id \"a\" is there more than once",
            "the labels \"Cat\" and \"cat.\" count as different",
            "line 5 is the sum of the other rows, but is used as a row"
        ]
    );
}
