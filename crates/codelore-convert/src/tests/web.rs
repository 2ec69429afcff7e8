use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::web::{Page, Url};

/// Starts a server on loopback that answers each request's head with headers and a body.
fn serve(reply: fn(&str) -> (&'static str, Vec<u8>)) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let (head, body) =
                reply(&lines.take_while(|it| !it.is_empty()).collect::<Vec<_>>().join("\n"));
            let head = format!(
                "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
                body.len()
            );
            let _ = stream.write_all(&[head.into_bytes(), body].concat());
        }
    });
    address
}

fn fetch(url: &str) -> Result<Page, String> {
    Url::parse(url).unwrap().fetch_within(Duration::from_secs(60), 1000)
}

#[test]
fn credentials_are_sent_and_never_shown() {
    let address = serve(|request| ("200 OK", request.into()));
    let url =
        format!("HTTP://ann:pass@{address}/a ü?page=2&access_token=abc&X-Amz-Date=1&keyword=k#top");
    assert_eq!(
        Url::parse(&url).unwrap().public(),
        format!("http://{address}/a ü?page=2&keyword=k")
    );
    let request = String::from_utf8(fetch(&url).unwrap().bytes).unwrap();
    assert!(request.starts_with("GET /a%20%C3%BC?page=2&access_token=abc&"), "{request}");
    assert!(request.contains("Basic YW5uOnBhc3M="), "{request}");
}

#[test]
fn redirects_are_followed_within_a_limit() {
    let address = serve(|request| match request.split(' ').nth(1) {
        Some("/old") => ("301 Moved\r\nLocation: /new.md", Vec::new()),
        Some("/new.md") => ("200 OK\r\nContent-Type: text/plain", "# New".into()),
        Some("/loop") => ("302 Found\r\nLocation: /loop", Vec::new()),
        _ => ("404 Not Found", "<p>Sorry".into()),
    });
    let page = fetch(&format!("http://{address}/old")).unwrap();
    assert_eq!((&*page.name, &*page.bytes), ("new.md", &b"# New"[..]));
    let error = |path| fetch(&format!("http://{address}/{path}")).err().unwrap();
    assert_eq!(error("loop"), "it redirects more than 10 times; check the address");
    assert_eq!(error("gone"), "the server answered 404 Not Found; check the address");
}

#[test]
fn the_size_is_limited_also_after_unpacking() {
    let plain = serve(|_| ("200 OK", vec![b'a'; 1001]));
    let packed = serve(|_| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&[b'a'; 100_000]).unwrap();
        ("200 OK\r\nContent-Encoding: gzip", encoder.finish().unwrap())
    });
    for address in [plain, packed] {
        assert!(
            fetch(&format!("http://{address}/")).err().unwrap().starts_with("it is larger than")
        );
    }
}

#[test]
fn a_silent_server_is_given_up() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = Url::parse(&format!("http://{}/", listener.local_addr().unwrap())).unwrap();
    let error = url.fetch_within(Duration::from_millis(20), 1000).err().unwrap();
    assert!(error.starts_with("the server took too long"), "{error}");
}

#[test]
fn https_has_its_cryptography() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        BufReader::new(listener.accept().unwrap().0).fill_buf().unwrap()[0]
    });
    assert!(fetch(&url).is_err());
    const TLS_HANDSHAKE: u8 = 22;
    assert_eq!(server.join().unwrap(), TLS_HANDSHAKE);
}

#[test]
fn only_the_web_is_fetched() {
    assert!(Url::parse("notes/a.md").is_none() && Url::parse("C://notes").is_none());
    assert!(fetch("file://notes/a.md").err().unwrap().starts_with("only http and https"));
}

#[test]
fn a_key_is_hidden_and_still_tells_pages_apart() {
    let public =
        |key| Url::parse(&format!("https://example.com/?key={key}")).unwrap().public().to_owned();
    assert!(public("DEPOT-1") != public("DEPOT-2") && !public("DEPOT-1").contains("DEPOT"));
}

#[test]
fn a_token_is_masked_anywhere_in_a_url_and_still_tells_pages_apart() {
    let public = |end: &str| {
        let token = ["ghp", "_", &"q7Zp2Lk9".repeat(4), end].concat();
        Url::parse(&format!("https://example.com/{token}/a?id={token}"))
            .unwrap()
            .public()
            .to_owned()
    };
    assert!(public("aB3d").starts_with("https://example.com/[masked]/a?id=[masked]#~"));
    assert_ne!(public("aB3d"), public("aB3e"));
    let keyed = Url::parse("https://example.com/?key=ABC-1").unwrap();
    assert_eq!(Url::parse(keyed.public()).unwrap().public(), keyed.public());
}
