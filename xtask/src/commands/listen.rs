use crate::intake::companion::{self, CompanionProblem, HttpError};
use crate::intake::inbox::{self, Inbox};
use crate::intake::receive::receive;
use crate::pipeline::Status;
use crate::report::{IntakeEvent, Reporter};
use crate::workspace::Workspace;
use anyhow::Result;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use xtask_runner::interrupt::{self, InterruptGuard};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

/// A problem in the inbox, for which Ctrl-C waits, or a request that was refused.
type Arrival = Result<InterruptGuard, HttpError>;

pub fn run(args: &Args, reporter: &mut Reporter) -> Result<Status> {
    let inbox = Arc::new(Inbox::new(&Workspace::find()?));
    let listeners = companion::bind(args.port)?;
    let addresses = listeners.iter().map(TcpListener::local_addr).collect::<Result<Vec<_>, _>>()?;
    reporter.tell(IntakeEvent::Listening(&addresses));

    // The extension waits only half a second, so replies do not wait for the work.
    let (sender, arrivals) = mpsc::channel();
    for listener in listeners {
        let inbox = inbox.clone();
        let sender = sender.clone();
        thread::spawn(move || accept(&listener, &inbox, &sender));
    }
    empty(&inbox, reporter);
    for arrival in arrivals {
        match arrival {
            Ok(_guard) => empty(&inbox, reporter),
            Err(refusal) => reporter.tell(IntakeEvent::Refused(&refusal)),
        }
    }
    Ok(Status::Passed)
}

fn accept(listener: &TcpListener, inbox: &Inbox, arrivals: &Sender<Arrival>) {
    let keep = |task: Result<CompanionProblem, HttpError>| -> Arrival {
        let hold = interrupt::defer();
        inbox.put(&task?)?;
        Ok(hold)
    };
    let deliver = |task| {
        let arrival = keep(task);
        let reply = arrival.as_ref().map(|_| ()).map_err(HttpError::clone);
        arrivals.send(arrival).ok();
        reply
    };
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
