//! `focalis serve`, over plain sockets so that a request can be held half sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::{Value, json};

use crate::{Desk, ROOT};

struct Server {
    process: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(options: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_focalis"));
        command.args(["serve", "--port", "0"]).args(options.split_whitespace());
        let mut process =
            command.env_remove("FOCALIS_TOKEN").stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(process.stderr.take().unwrap());
        let mut server = Self { process, log, address: String::new() };
        server.address = server.next_line().strip_prefix("listening on http://").unwrap().into();
        assert!(server.address.starts_with("127.0.0.1:"));
        server
    }

    fn next_line(&mut self) -> String {
        self.log.by_ref().lines().next().unwrap().unwrap()
    }

    /// Sends the head of a request. `headers` are whole lines.
    fn begin(&self, call: &str, headers: &str) -> TcpStream {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        write!(socket, "{call} HTTP/1.1\r\n{host}Connection: close\r\n{headers}\r\n").unwrap();
        socket
    }

    /// A post that has its place in the queue, and waits for `length` bytes.
    fn hold(&self, length: usize) -> TcpStream {
        let headers = format!("Content-Length: {length}\r\nExpect: 100-continue\r\n");
        let mut socket = self.begin("POST /annotate", &headers);
        let mut go_on = [0; "HTTP/1.1 100 Continue\r\n\r\n".len()];
        socket.read_exact(&mut go_on).unwrap();
        assert!(go_on.starts_with(b"HTTP/1.1 100"));
        socket
    }

    fn ask(&self, call: &str, headers: &str, body: &str) -> Answer {
        Answer::to(self.begin(call, &format!("{headers}Content-Length: {}\r\n", body.len())), body)
    }

    fn post(&self, route: &str, body: impl ToString) -> Answer {
        self.ask(&format!("POST {route}"), "", &body.to_string())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Answer {
    fn to(mut socket: TcpStream, body: &str) -> Self {
        socket.write_all(body.as_bytes()).unwrap();
        let (mut socket, mut head) = (BufReader::new(socket), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(socket.read_line(&mut head).unwrap() > 0);
        }
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let body = std::io::read_to_string(socket.take(length.unwrap().parse().unwrap())).unwrap();
        Self { status: head[9..12].parse().unwrap(), head, body }
    }

    #[track_caller]
    fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    fn refused(&self, status: u16, cause: &str) {
        let body: Value = serde_json::from_str(&self.body).unwrap();
        assert!(self.status == status && body["error"].as_str().unwrap().contains(cause), "{body}");
    }
}

#[test]
fn clients_at_once_each_get_what_the_command_gives() {
    let (server, desk) = (Server::start(""), Desk::new());
    let documents = |client| {
        let text = |n| format!("{n} 𝛂 rats got breast and ovarian cancer from drug {client}.");
        Value::from_iter(
            (0..client * 25).map(|n| json!({"id": n, "text": text(n), "year": client})),
        )
    };
    let answers: Vec<_> = std::thread::scope(|threads| {
        let (server, documents) = (&server, &documents);
        let ask =
            |client| threads.spawn(move || server.post("/annotate", documents(client)).json());
        Vec::from_iter((0..5).map(ask)).into_iter().map(|done| done.join().unwrap()).collect()
    });
    for (client, answer) in answers.into_iter().enumerate() {
        let expected = desk.run_with("annotate - --from json", &documents(client).to_string());
        assert_eq!(answer, Value::from(expected.lines()));
    }
    let alone = server.post("/annotate", json!({"text": "Gout"})).json();
    assert_eq!([alone], *desk.run("annotate --text Gout").lines());
    let explained =
        server.post("/annotate?reasons=true", json!({"text": "Cisplatin harms."})).json();
    assert_eq!(explained["entities"][0]["focus_reason"]["sentence"], "Cisplatin harms.");
}

#[test]
fn bad_input_is_named_to_the_client_and_not_to_the_log() {
    let mut server = Server::start("--model none");
    server.post("/annotate", "{\"text\": \"secret").refused(400, "not JSON: EOF");
    server
        .post("/annotate", json!([{"text": "a"}, {"secret": 1}]))
        .refused(400, "document 2: there is no");
    server.post("/annotate", json!("secret")).refused(400, "a JSON object");
    server.post("/annotate?secret=1", "{}").refused(400, "unknown field");
    server.post("/convert?name=secret.xml", "<PubmedArticleSet>").refused(400, "secret.xml");
    server.post("/convert?to=brat", "secret").refused(400, "no single file");
    server.ask("GET /annotate", "", "").refused(405, "method");
    let log: Vec<_> = (0..7).map(|_| server.next_line()).collect();
    assert_eq!(log[0], "POST /annotate: 400 Bad Request");
    assert!(!log.concat().contains("secret"), "{log:?}");
}

#[test]
fn files_are_converted_with_their_losses_and_never_read_from_disk() {
    let (server, desk) = (Server::start("--model none"), Desk::new());
    let xml = std::fs::read_to_string(format!("{ROOT}/examples/abstracts.xml")).unwrap();
    let documents = server.post("/convert?name=a.xml", xml).json();
    assert_eq!(documents, Value::from(desk.run("convert @examples/abstracts.xml").lines()));
    let gapped = json!({"text": "a b c", "mentions": [{"type": "T", "spans": [[0, 1], [4, 5]]}]});
    let lossy = server.post("/convert?to=pubtator", gapped);
    assert!(lossy.head.contains("focalis-warnings: [\"discontinuous mentions flattened"));
    desk.write("private.txt", "Gout");
    let route = format!("/convert?name={}/private.ann", desk.path().display());
    server.post(&route, "T1\tD 0 4\tGout\n").refused(400, "is neither beside it");
}

#[test]
fn the_limits_refuse_at_once_and_the_health_route_still_answers() {
    let server = Server::start("--model none --request-limit 1 --queue-limit 1");
    let unsent = server.begin("POST /annotate", "Content-Length: 1000001\r\n");
    Answer::to(unsent, "").refused(413, "limit of 1 MB");
    server.post("/annotate", " ".repeat(5_000_000)).refused(413, "limit of 1 MB");
    let chunked = server.begin("POST /annotate", "Transfer-Encoding: chunked\r\n");
    let chunk = format!("100000\r\n{}\r\n0\r\n\r\n", " ".repeat(1 << 20));
    Answer::to(chunked, &chunk).refused(413, "limit of 1 MB");

    let held = server.hold(2);
    let refused = server.post("/annotate", "[]");
    refused.refused(503, "limit of 1 ");
    assert!(refused.head.contains("retry-after: 1"));
    assert_eq!(server.ask("GET /health", "", "").json()["status"], "ok");
    assert_eq!(Answer::to(held, "[]").json(), json!([]));
    assert_eq!(server.post("/annotate", "[]").json(), json!([]));
}

#[test]
fn foreign_hosts_sites_and_tokens_are_refused() {
    let server = Server::start("--model none --token s3");
    for host in ["example.test", "localhost.example.test", "127.0.0.1.example.test:80"] {
        server.ask("GET /health", &format!("Host: {host}\r\n"), "").refused(403, "Host");
    }
    for host in ["LOCALHOST:1", "127.0.0.1", "[::1]:8000"] {
        assert_eq!(server.ask("GET /", &format!("Host: {host}\r\n"), "").status, 200);
    }
    for route in ["POST /annotate", "POST /convert"] {
        for wrong in ["", "Authorization: Bearer s\r\n", "Authorization: Digest s3\r\n"] {
            server.ask(route, wrong, "[]").refused(401, "token");
        }
        let token = "Authorization: Bearer s3\r\n";
        assert_eq!(server.ask(route, token, "{\"text\":\"\"}").status, 200);
        let foreign = format!("{token}Sec-Fetch-Site: cross-site\r\n");
        server.ask(route, &foreign, "[]").refused(403, "other sites");
    }
}

#[cfg(unix)]
#[test]
fn a_connection_outlasts_a_refusal_whose_body_was_not_needed() {
    let server = Server::start("--model none");
    let mut socket = TcpStream::connect(&server.address).unwrap();
    for (call, status) in [("POST /absent", 404), ("PUT /annotate", 405), ("POST /annotate?x", 400)]
    {
        write!(socket, "{call} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n").unwrap();
        assert_eq!(Answer::to(socket.try_clone().unwrap(), "").status, status);
        socket.write_all(b"{}").unwrap();
    }
}

#[test]
fn sigterm_lets_open_requests_finish() {
    let mut server = Server::start("--model none");
    let body = "{\"text\":\"Gout\"}";
    let held = server.hold(body.len());
    let signal = format!("kill -TERM {}", server.process.id());
    assert!(Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert!(server.next_line().starts_with("finishing"));
    assert_eq!(Answer::to(held, body).json()["mentions"][0]["text"], "Gout");
    assert!(server.process.wait().unwrap().success());
}
