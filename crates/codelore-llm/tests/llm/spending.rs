//! The spending limit, and how a run that it stopped goes on.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use codelore_llm::ErrorKind;
use codelore_llm::testing::Call;

use super::*;

fn words(count: usize) -> String {
    " word".repeat(count)
}

fn ask(client: &Client, number: usize) -> Result<String, Error> {
    client.text(&Request::new("query", "Go on.", format!("{number}{}", words(300))), |_| {})
}

/// A server that heeds caps, and the sum of what it has billed.
fn billing(
    factor: f64,
    reply: impl Fn(&Call) -> Response + Send + Sync + 'static,
) -> (Server, Arc<AtomicUsize>) {
    let total = Arc::new(AtomicUsize::new(0));
    let shared = Arc::clone(&total);
    let server = Server::new(move |call| {
        let (response, tokens) = reply(call).billed(call, factor);
        shared.fetch_add(tokens, SeqCst);
        response
    });
    (server, total)
}

fn limited(server: &Server, limit: usize) -> Settings {
    Settings { max_spend: Some(limit), ..server.settings() }
}

fn resumable(settings: Settings, folder: &Path) -> Client {
    testing::client(settings).with_checkpoint(Some(folder.to_owned()), "run")
}

/// The limit that an error asks for.
fn needed(error: &Error) -> usize {
    error.message.split("may take ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_bill_stays_within_the_limit() {
    for (factor, concurrency, stream) in [(1.0, 1, true), (1.9, 8, true), (1.9, 8, false)] {
        for limit in [1500, 2500, 4000, 9000, 20_000] {
            // Most replies are short, and now and then one would go on for long.
            let length = |call: &Call| if call.user().starts_with('7') { 9000 } else { 150 };
            let (server, billed) = billing(factor, move |call| Response::text(words(length(call))));
            let max_tokens = Some(1000);
            let settings = Settings { concurrency, stream, max_tokens, ..limited(&server, limit) };
            let client = testing::client(settings);
            client.each(&(0..60).collect::<Vec<_>>(), |&number| ask(&client, number));
            let (billed, case) = (billed.load(SeqCst), format!("{factor} {concurrency} {limit}"));
            assert!(billed <= limit && billed > limit / 4, "{billed} in {case}");
            assert!(client.spending().tokens() <= limit, "{case}");
            assert!(client.stopped().unwrap().is_of_limit(), "{case}");
        }
    }
}

#[test]
fn a_server_that_counts_more_than_the_margin_widens_it() {
    let (server, billed) = billing(3.5, |_| Response::text("Yes."));
    let client = testing::client(limited(&server, 6000));
    let ask = |count| client.text(&Request::new("query", "", words(count)), |_| {});
    ask(300).unwrap();
    assert_eq!(ask(1800).unwrap_err().kind, ErrorKind::SpendingLimit);
    assert!(billed.load(SeqCst) < 1200);
}

#[test]
fn every_provider_gets_the_cap_and_without_a_limit_only_anthropic() {
    for provider in [Provider::OpenAi, Provider::OpenRouter, Provider::Ollama, Provider::Anthropic]
    {
        let server = Server::scripted([]);
        for max_spend in [Some(1000), Some(900_000), None] {
            text(&testing::client(Settings { max_spend, ..settings(&server, provider) }))
                .unwrap_err();
        }
        let caps: Vec<_> = server.calls().iter().map(Call::cap).collect();
        assert!(caps[0].is_some_and(|cap| (512..900).contains(&cap)), "{caps:?}");
        assert_eq!(caps[1..], [Some(8192), (provider == Provider::Anthropic).then_some(8192)]);
    }
}

#[test]
fn a_reply_that_the_limit_cuts_is_no_failure_of_the_model() {
    let server = Server::new(|_| Response::cut_off("So"));
    let error = names(&testing::client(limited(&server, 2000))).unwrap_err();
    assert!(error.is_of_limit() && !error.wants_less_input(), "{error}");
    assert_eq!(server.calls().len(), 1);
    let error = names(&testing::client(limited(&server, 900_000))).unwrap_err();
    assert_eq!(error.kind, ErrorKind::CutOff);
}

#[test]
fn a_stream_is_left_at_the_limit_if_the_server_ignores_or_refuses_the_cap() {
    let thinking = || {
        let event = json!({"choices": [{"delta": {"reasoning_content": " hm"}}]});
        Response::events(std::iter::repeat_n(event, 5000))
    };
    let refusing = |call: &Call| match call.cap() {
        Some(_) => Response::error(400, "neither max_tokens nor max_completion_tokens is known"),
        None => Response::text(words(5000)),
    };
    let ignoring = Server::new(|_| Response::text(words(5000)));
    for server in [ignoring, Server::new(move |_| thinking()), Server::new(refusing)] {
        let client = testing::client(limited(&server, 2000));
        assert!(text(&client).unwrap_err().is_of_limit());
        assert!((700..1100).contains(&client.spending().tokens()), "{}", client.spending());
    }
}

#[test]
fn with_neither_a_cap_nor_a_stream_the_whole_window_is_reserved() {
    let server = Server::new(|call| match call.cap() {
        Some(_) => Response::error(400, "neither max_tokens nor max_completion_tokens is known"),
        None => Response::text("Four."),
    });
    let whole = |limit| testing::client(Settings { stream: false, ..limited(&server, limit) });
    let error = text(&whole(20_000)).unwrap_err();
    assert_eq!((error.kind, needed(&error)), (ErrorKind::LimitTooLow, 32_768));
    assert!(server.calls().iter().all(|call| call.cap().is_some()));
    assert_eq!(text(&whole(32_768)).unwrap(), "Four.");
}

#[test]
fn a_server_that_has_passed_its_cap_unseen_is_not_trusted_again() {
    let choice = json!({"message": {"content": "Four."}, "finish_reason": "stop"});
    let usage = json!({"prompt_tokens": 20, "completion_tokens": 900});
    let body = json!({"choices": [choice], "usage": usage});
    let server = Server::new(move |_| Response::raw(200, &body));
    let client = testing::client(Settings { max_tokens: Some(100), ..limited(&server, 9000) });
    assert_eq!(text(&client).unwrap(), "Four.");
    assert!(text(&client).unwrap_err().is_of_limit());
}

#[test]
fn an_attempt_that_was_lost_counts_as_all_that_it_may_have_used() {
    let server = Server::new(|_| Response::HangUp);
    let client = testing::client(Settings { max_tokens: Some(1000), ..limited(&server, 2500) });
    assert_eq!(text(&client).unwrap_err().kind, ErrorKind::SpendingLimit);
    assert_eq!(server.calls().len(), 2);
}

#[cfg(unix)]
#[test]
fn a_command_is_stopped_at_the_limit() {
    let command = "exec yes word".to_owned();
    let settings = Settings::new(Provider::Command, "");
    let client = Client::new(Settings { command, max_spend: Some(2000), ..settings });
    assert!(text(&client).unwrap_err().is_of_limit());
    assert!((700..1100).contains(&client.spending().tokens()), "{}", client.spending());
}

#[test]
fn a_limit_that_is_too_low_names_one_that_gets_further() {
    let (server, _) = billing(1.0, |_| Response::text(words(900)));
    let folder = tempfile::tempdir().unwrap();
    let run = |limit| ask(&resumable(limited(&server, limit), folder.path()), 0);
    let refused = run(50).unwrap_err();
    assert_eq!((refused.kind, server.calls().len()), (ErrorKind::LimitTooLow, 0));
    let cut = run(needed(&refused)).unwrap_err();
    assert_eq!((cut.kind, server.calls().len()), (ErrorKind::LimitTooLow, 1));
    // What was too little once is not paid for again.
    assert_eq!(needed(&run(needed(&refused)).unwrap_err()), needed(&cut));
    assert_eq!((run(needed(&cut)).is_ok(), server.calls().len()), (true, 2));
}

#[test]
fn a_run_goes_on_after_a_rejected_reply_and_a_failed_call() {
    let (server, _) = billing(1.0, |call| match call.user() {
        user if user.starts_with('1') && user.contains("failed") => good(),
        _ => Response::text(words(200)),
    });
    let folder = tempfile::tempdir().unwrap();
    let run = || {
        let client = resumable(limited(&server, 2000), folder.path()).fresh(true);
        let results = client.each(&[0, 1], |number| {
            let request = Request { user: format!("{number}{}", words(350)), ..listing() };
            client.typed(&request, |_: Names| Ok(())).map_err(|error| error.kind)
        });
        client.end(client.stopped().is_none()).unwrap();
        client.stopped().is_none().then_some(results)
    };
    assert_eq!(run(), None);
    assert_eq!((0..4).find_map(|_| run()).unwrap(), [Err(ErrorKind::Invalid), Ok(())]);
    assert_eq!(server.calls().len(), 4);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn after_a_failure_only_what_failed_is_asked_again() {
    let server = Server::scripted([
        Response::text("Four."),
        Response::text("?"),
        Response::text("?"),
        good(),
    ]);
    let folder = tempfile::tempdir().unwrap();
    for is_resumed in [false, true] {
        let client = resumable(server.settings(), folder.path());
        assert_eq!(client.resumed_from().is_some(), is_resumed);
        assert_eq!(client.recall::<u8>(&"page"), is_resumed.then_some(7));
        client.remember(&"page", &7);
        assert_eq!(text(&client).unwrap(), "Four.");
        assert_eq!(names(&client).is_ok(), is_resumed);
        client.end(false).unwrap();
    }
    let other = Settings { model: "other".to_owned(), ..server.settings() };
    assert!(resumable(other, folder.path()).resumed_from().is_none());
}
