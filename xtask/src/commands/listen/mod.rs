pub mod companion;
pub mod inbox;
pub mod receive;

use crate::build::{Rustc, offered};
use crate::commands::new::scaffold;
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::store::Store;
use crate::workspace::Workspace;
use anyhow::Result;
use companion::{CompanionProblem, HttpError};
use inbox::Inbox;
use receive::receive;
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

/// What the other threads have for the one that stores and reports.
#[derive(Debug)]
enum Message {
    /// A problem is in the inbox, and Ctrl-C waits for it.
    Arrived(InterruptGuard),
    Refused(HttpError),
    /// These crates of this judge are ready.
    Built {
        judge: String,
        crates: String,
    },
    BuildFailed(anyhow::Error),
}

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let workspace = Workspace::find()?;
    let inbox = Inbox::new(&workspace);
    let listeners = companion::bind(args.port)?;
    let addresses = listeners.iter().map(TcpListener::local_addr).collect::<Result<Vec<_>, _>>()?;
    reporter.tell(IntakeEvent::Listening(&addresses));

    // The extension waits only half a second, so replies do not wait for the work.
    let (sender, messages) = mpsc::channel();
    for listener in listeners {
        let inbox = inbox.clone();
        let sender = sender.clone();
        thread::spawn(move || accept(&listener, &inbox, &sender));
    }
    thread::spawn(move || {
        if let Err(error) = build_template_crates(&workspace, &sender) {
            sender.send(Message::BuildFailed(error)).ok();
        }
    });
    empty(&inbox, reporter);
    for message in messages {
        match message {
            Message::Arrived(_guard) => empty(&inbox, reporter),
            Message::Refused(refusal) => reporter.tell(IntakeEvent::Refused(&refusal)),
            Message::Built { judge, crates } => {
                reporter.tell(IntakeEvent::Built { judge: &judge, crates: &crates })
            }
            Message::BuildFailed(error) => reporter.error(&error),
        }
    }
    Ok(Status::Passed)
}

/// Builds the crates that each judge offers and its template names, so that no `test` waits for them.
fn build_template_crates(workspace: &Workspace, sender: &Sender<Message>) -> Result<()> {
    let store = Store::open(&workspace.target_dir)?;
    for judge in workspace.profiles.iter() {
        let crates = judge.crates.named_in(&scaffold::template(workspace, &judge.name)?);
        if !crates.is_empty() {
            offered::build(workspace, &store, &Rustc::find()?, &judge.name, &crates)?;
            sender
                .send(Message::Built { judge: judge.name.clone(), crates: offered::names(&crates) })
                .ok();
        }
    }
    Ok(())
}

fn accept(listener: &TcpListener, inbox: &Inbox, sender: &Sender<Message>) {
    let keep = |sent: Result<CompanionProblem, HttpError>| -> Result<(), HttpError> {
        let guard = interrupt::defer();
        inbox.put(&sent?)?;
        sender.send(Message::Arrived(guard)).ok();
        Ok(())
    };
    let deliver = |sent| keep(sent).inspect_err(|it| _ = sender.send(Message::Refused(it.clone())));
    thread::scope(|scope| {
        for stream in listener.incoming().flatten() {
            scope.spawn(|| companion::serve(stream, deliver));
        }
    });
}

fn empty(inbox: &Inbox, reporter: &mut Reporter) {
    for path in inbox.waiting() {
        match inbox::take(&path, receive) {
            Ok(received) => reporter.tell(IntakeEvent::Received(&received)),
            Err(error) => reporter.error(&error),
        }
    }
}
