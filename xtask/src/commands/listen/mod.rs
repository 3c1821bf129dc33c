//! `listen`: a problem for each page that the Competitive Companion browser extension sends.

mod companion;
mod receive;
mod resent;

use crate::build::{Builder, solver_libraries, source};
use crate::report::{Status, Terminal, visible};
use crate::workspace::{Workspace, examples};
use anyhow::Result;
use companion::{CompanionProblem, HttpError};
use std::net::TcpListener;
use std::sync::mpsc::{self, Sender};
use std::thread;
use xtask_runner::interrupt::{self, InterruptGuard};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

/// What the other threads have for the one that stores and prints.
#[derive(Debug)]
enum Message {
    /// The guard makes Ctrl-C wait until the problem is stored.
    Arrived(Box<CompanionProblem>, InterruptGuard),
    Refused(HttpError),
    /// These crates of this judge are ready.
    Built {
        judge: String,
        crates: String,
    },
    BuildFailed(anyhow::Error),
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    // The extension waits only half a second, so replies do not wait for the work.
    let (sender, messages) = mpsc::channel();
    let mut addresses = Vec::new();
    for listener in companion::bind(args.port)? {
        addresses.push(listener.local_addr()?.to_string());
        let sender = sender.clone();
        thread::spawn(move || accept(&listener, &sender));
    }
    let addresses = addresses.join(" and ");
    terminal
        .good("Listening", format_args!("on {addresses} for Competitive Companion; Ctrl-C stops"));
    thread::spawn(move || {
        if let Err(error) = build_template_crates(&workspace, &sender) {
            sender.send(Message::BuildFailed(error)).ok();
        }
    });

    for message in messages {
        match message {
            Message::Arrived(sent, _guard) => {
                if let Err(error) = receive::store(&sent, terminal) {
                    let title = visible(&sent.name);
                    terminal.error(
                        &error.context(format!(
                            "{title} was not stored; mend this and send it again"
                        )),
                    );
                }
            }
            Message::Refused(refusal) => {
                terminal.warn("Refused", format_args!("a request: {}", visible(refusal.reason)));
            }
            Message::Built { judge, crates } => {
                terminal.good("Built", format_args!("{crates} for {judge}"))
            }
            Message::BuildFailed(error) => terminal.error(&error),
        }
    }
    Ok(Status::Passed)
}

/// Builds the crates that each judge has and its template names, so that no `test` waits for them.
fn build_template_crates(workspace: &Workspace, sender: &Sender<Message>) -> Result<()> {
    let builder = Builder::new(workspace)?;
    for judge in workspace.profiles.iter() {
        let crates =
            source::judge_crates_named(judge, &examples::template(workspace, &judge.name)?);
        if !crates.is_empty() {
            solver_libraries::prebuild(&builder, judge, &crates)?;
            let crates = solver_libraries::names(&crates);
            sender.send(Message::Built { judge: judge.name.clone(), crates }).ok();
        }
    }
    Ok(())
}

fn accept(listener: &TcpListener, sender: &Sender<Message>) {
    let deliver = |request| {
        let message = match request {
            Ok(sent) => Message::Arrived(Box::new(sent), interrupt::defer()),
            Err(refusal) => Message::Refused(refusal),
        };
        sender.send(message).ok();
    };
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(|| companion::serve(stream, deliver));
        }
    });
}
