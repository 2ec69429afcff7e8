//! The window and concurrency.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};

use codelore_llm::{ErrorKind, count_tokens, split_to_fit};

use super::*;

fn numbered(client: &Client, number: &usize) -> Result<String, Error> {
    client.text(&Request::new("query", "Repeat.", number.to_string()), |_| {})
}

#[test]
fn no_prompt_exceeds_the_window_even_with_a_retry() {
    let server = Server::new(|_| Response::text("no JSON ".repeat(500)));
    let client = testing::client(Settings { context_window: Some(2000), ..server.settings() });
    let with = |words| Request { user: " word".repeat(words), ..listing() };
    let room = client.room(&with(0));
    assert!(client.fits(&with(room)) && !client.fits(&with(room + 1)));
    let wordy = |_: Names| Err::<(), _>(String::new());
    assert_eq!(client.typed(&with(room), wordy).unwrap_err().kind, ErrorKind::Invalid);
    assert!(client.typed(&with(2000), wordy).unwrap_err().wants_less_input());
    let sizes: Vec<usize> = server.calls().iter().map(|call| count_tokens(call.user())).collect();
    assert!(sizes.len() == 2 && sizes[1] < 1200, "{sizes:?}");
}

#[test]
fn the_server_s_own_figures_shrink_later_prompts() {
    let error = json!({"type": "exceed_context_size_error", "code": 400, "n_ctx": 4096, "n_prompt_tokens": 6000});
    let server = Server::scripted([Response::raw(400, json!({"error": error}))]);
    let (client, request) = (server.client(), Request::new("query", "", " word".repeat(3000)));
    assert_eq!(client.text(&request, |_| {}).unwrap_err().kind, ErrorKind::Overflow);
    assert_eq!(client.context_window(), 4096);
    assert!((1200..1536).contains(&client.prompt_limit()), "{}", client.prompt_limit());
}

#[test]
fn a_text_is_split_and_never_cut() {
    let sections = "# Title\n\nSome words here. And more words.\n\n".repeat(30);
    assert!(split_to_fit(&sections, 40).iter().all(|part| part.starts_with("# Title")));
    for text in [sections, "重量🙂".repeat(200), "x".repeat(3000), " ".repeat(3000), String::new()]
    {
        for tokens in [0, 7, 100] {
            let parts = split_to_fit(&text, tokens);
            assert_eq!(parts.concat(), text);
            assert!(
                parts.iter().all(|it| count_tokens(it) <= tokens.max(1) || it.chars().count() == 1)
            );
        }
    }
}

#[test]
fn calls_run_at_once_up_to_the_limit_and_are_applied_in_order() {
    let (together, running) = (Barrier::new(3), AtomicUsize::new(0));
    let most = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&most);
    let server = Server::new(move |call| {
        seen.fetch_max(running.fetch_add(1, SeqCst) + 1, SeqCst);
        together.wait();
        running.fetch_sub(1, SeqCst);
        Response::text(call.user())
    });
    let client = testing::client(Settings { concurrency: 3, ..server.settings() });
    let numbers: Vec<usize> = (0..12).collect();
    let replies = client
        .each(&numbers, |number| numbered(&client, number).unwrap().parse::<usize>().unwrap());
    assert_eq!((replies, most.load(SeqCst)), (numbers, 3));
}

#[test]
fn a_failure_to_apply_ends_the_results() {
    let client = testing::client(Settings { concurrency: 4, ..Server::scripted([]).settings() });
    let mut applied = Vec::new();
    let outcome = client.each_in_order(
        &[1, 2, 3, 4, 5],
        |it| it * 10,
        |_, result| {
            applied.push(result);
            if result == 30 { Err("full") } else { Ok(()) }
        },
    );
    assert_eq!((outcome, applied), (Err("full"), vec![10, 20, 30]));
}

#[test]
fn a_fatal_error_starts_no_more_calls() {
    let server = Server::new(|_| Response::error(401, "no"));
    let client = testing::client(Settings { concurrency: 3, ..server.settings() });
    let results = client.each(&[0; 40], |number| numbered(&client, number));
    assert!(results.iter().all(|result| result.as_ref().is_err_and(Error::is_fatal)));
    assert!(server.calls().len() <= 3);
}
