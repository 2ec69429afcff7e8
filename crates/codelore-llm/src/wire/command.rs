//! A model behind a program, which reads the prompt on stdin and prints the reply.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::Builder;
use std::time::{Duration, Instant};

use super::fault::shortened;
use super::http::timed_out;
use super::{Attempt, Fault, Finish, Received};
use crate::ErrorKind;

/// How often the deadline and the end of the run are looked at while the program is silent.
const TICK: Duration = Duration::from_millis(50);
const KEPT_COMPLAINT: usize = 500;
const METERED_BYTES: usize = 64;

enum Output {
    Reply(Vec<u8>),
    Complaint(Vec<u8>),
}

pub(crate) fn run_command(attempt: &Attempt<'_>, received: &mut Received<'_>) -> Result<(), Fault> {
    // In the repository, many programs would load its settings, hooks or modules.
    let folder = tempfile::tempdir().map_err(cannot_run)?;
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    // The usual quoting of arguments is not that of `cmd`.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(
        &mut command,
        format!("/S /C \"{}\"", attempt.settings.command),
    );
    #[cfg(not(windows))]
    command.args(["-c", &attempt.settings.command]);
    command.current_dir(folder.path());
    command.env("CODELORE_MODEL", &attempt.settings.model);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    let (status, complaint) = converse(&mut child, attempt, received).inspect_err(|_| {
        let _ = child.kill();
        let _ = child.wait();
    })?;
    if status.success() {
        received.has_begun = true;
        received.finish = Some(Finish::Complete);
        return Ok(());
    }
    // These are the shells' ways to say that there is no such program.
    let is_absent = matches!(status.code(), Some(126 | 127 | 9009));
    let words = if complaint.trim().is_empty() { &received.text } else { &complaint };
    let message = format!("the model command failed ({status}): {}", shortened(words));
    Err(Fault::new(if is_absent { ErrorKind::Command } else { ErrorKind::Failed }, message))
}

/// Gives how the program ended, and the end of its stderr.
fn converse(
    child: &mut Child,
    attempt: &Attempt<'_>,
    received: &mut Received<'_>,
) -> Result<(ExitStatus, String), Fault> {
    let (start, (sender, outputs)) = (Instant::now(), mpsc::sync_channel(16));
    let prompt = format!("{}\n\n{}\n", attempt.system(), attempt.request.user);
    // Each pipe has a thread, since a program may fill one while we wait on another.
    if let Some(mut stdin) = child.stdin.take() {
        Builder::new().spawn(move || stdin.write_all(prompt.as_bytes())).map_err(cannot_run)?;
    }
    forward(child.stdout.take(), sender.clone(), Output::Reply)?;
    forward(child.stderr.take(), sender, Output::Complaint)?;
    let (mut pending, mut complaint) = (Vec::new(), Vec::new());
    while start.elapsed() < attempt.settings.timeout {
        received.push("")?;
        match outputs.recv_timeout(TICK) {
            Ok(Output::Reply(bytes)) => {
                received.has_begun = true;
                pending.extend(bytes);
                let unfinished = pending.utf8_chunks().last().map_or(0, |it| it.invalid().len());
                let whole: Vec<u8> = pending.drain(..pending.len() - unfinished).collect();
                take(&String::from_utf8_lossy(&whole), received)?;
            }
            Ok(Output::Complaint(bytes)) => {
                complaint.extend(bytes);
                complaint.drain(..complaint.len().saturating_sub(KEPT_COMPLAINT));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => match child.try_wait().map_err(cannot_run)? {
                Some(status) => return Ok((status, String::from_utf8_lossy(&complaint).into())),
                None => std::thread::sleep(TICK / 10),
            },
        }
    }
    Err(timed_out(attempt.settings))
}

/// Under an allowance, a long burst is taken a little at a time, so as to stop where that ends.
fn take(mut text: &str, received: &mut Received<'_>) -> Result<(), Fault> {
    let step = if received.allowance.is_some() { METERED_BYTES } else { text.len() };
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.ceil_char_boundary(step));
        received.push(piece)?;
        received.check_length()?;
        text = rest;
    }
    Ok(())
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<Output>,
    label: fn(Vec<u8>) -> Output,
) -> Result<(), Fault> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    let copy = move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(label(buffer[..length].to_vec())).is_ok()
        {}
    };
    Builder::new().spawn(copy).map(drop).map_err(cannot_run)
}

fn cannot_run(error: io::Error) -> Fault {
    Fault::new(ErrorKind::Command, format!("cannot run the model command: {error}"))
}
