//! `--namer`, against a mock of a chat API.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use serde_json::json;

use crate::names::{column, with_tickets};

/// Gives the replies in turn, and passes on each request. Returns its port.
fn server(replies: Vec<(u16, &'static str)>) -> (u16, Receiver<String>) {
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for (status, text) in replies {
            let (mut stream, mut head) =
                (BufReader::new(listener.accept().unwrap().0), String::new());
            while !head.ends_with("\r\n\r\n") {
                stream.read_line(&mut head).unwrap();
            }
            let length = head.lines().find_map(|own| own.strip_prefix("content-length: ")).unwrap();
            let mut body = vec![0; length.parse().unwrap()];
            stream.read_exact(&mut body).unwrap();
            sender.send(head + &String::from_utf8(body).unwrap()).unwrap();
            let reply = json!({ "choices": [{ "message": { "content": text } }] }).to_string();
            let head = format!(
                "HTTP/1.1 {status} X\r\nConnection: close\r\nLocation: /elsewhere\r\nContent-Length: {}",
                reply.len()
            );
            write!(stream.get_mut(), "{head}\r\n\r\n{reply}").unwrap();
        }
    });
    (port, requests)
}

#[test]
fn a_namer_gets_keywords_and_examples_and_its_replies_stay_text() {
    let (desk, replies) = (with_tickets(), ["\"Card theft\"", "=1+1 <b>", "card THEFT", "Money"]);
    let (port, requests) = server(replies.map(|own| (200, own)).into());
    let line =
        format!("map q.csv -o out --namer http://127.0.0.1:{port}/v1?key=hush --namer-model tiny");
    let output = desk
        .command(&line)
        .env("GASMAP_NAMER_KEY", "mine")
        .env("OPENAI_API_KEY", "other")
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains("the starts of three texts")
            && said.contains(&format!("to 127.0.0.1:{port}\n")),
        "{said}"
    );
    let first = requests.recv().unwrap();
    assert!(
        first.starts_with("POST /v1/chat/completions?key=hush ") && first.contains("Bearer mine")
    );
    assert!(
        first.contains("\"model\":\"tiny\"") && first.contains("Keywords: stolen card"),
        "{first}"
    );
    assert!(first.contains("My stolen card again") && !first.contains("secret"), "{first}");

    let wanted = ["Card theft", "'=1+1 <b>", "late transfer"];
    assert_eq!(column(&desk.table("out/clusters.csv"), "name"), wanted);
    for (name, bytes) in desk.files("out") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            !text.contains("key=hush")
                && (!text.contains("+1 <b>") || !name.ends_with("html") && !name.ends_with("svg")),
            "{name}"
        );
    }
    desk.ok("apply out q.csv -o new --tables-only");
    assert_eq!(desk.table("new/rows.csv")[0]["cluster_name"], "Card theft");
}

#[test]
fn a_failing_server_leaves_the_found_names() {
    let desk = with_tickets();
    for (status, cause) in [(500, "answered 500"), (401, "GASMAP_NAMER_KEY"), (307, "answered 307")]
    {
        let (port, requests) = server(vec![(status, "No"), (200, "Never asked")]);
        let said =
            desk.ok(&format!("cluster q.csv -o out --tables-only --namer http://127.0.0.1:{port}"));
        assert!(said.contains("warning: the namer worded 0 of") && said.contains(cause), "{said}");
        assert_eq!(desk.table("out/clusters.csv")[0]["name"], "stolen card");
        assert_eq!(requests.try_iter().count(), 1);
    }
    assert!(desk.run("cluster q.csv -o out --namer localhost:80", 2)[1].contains("whole address"));
}
