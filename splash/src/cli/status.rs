//! `splash status`: what a running screen is waiting for.

use std::{
    io::{self, Write},
    time::Duration,
};

use loader::{Error, Splash, Status};

use super::options::SocketOption;
use crate::{logger::printable, os::Exit, transition::percent};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    socket: SocketOption,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let Some(socket) = args.socket.get() else {
        return Exit::Usage.because("give --socket PATH, or set SPLASH_SOCKET");
    };
    let splash = Splash::builder().socket(&socket).connect_only(Duration::ZERO).start();
    match splash.status(ANSWER_TIMEOUT) {
        Ok(status) => {
            let lines = if args.json { vec![json(&status)] } else { text(&status) };
            // A reader that has gone wants no more.
            let _ = lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"));
            Exit::Done
        }
        Err(error @ Error::Unreachable { .. }) => Exit::CouldNotStart.because(error),
        Err(error) => {
            let why = match error {
                Error::Unresponsive => "it is frozen".into(),
                other => other.to_string(),
            };
            Exit::CouldNotStart
                .because(format_args!("no loading screen answers at {}: {why}", socket.display()))
        }
    }
}

fn json(status: &Status) -> String {
    let Status { phase, name, progress, status, clients, holds, .. } = status;
    // By way of its text, or 0.4 would come out as 0.4000000059604645.
    let progress = progress.and_then(|progress| progress.to_string().parse::<f64>().ok());
    let phase = phase.to_string();
    serde_json::json!({ "phase": phase, "name": name, "progress": progress, "status": status, "clients": clients, "holds": holds })
        .to_string()
}

fn text(status: &Status) -> Vec<String> {
    let progress =
        status.progress.map_or("none yet".into(), |progress| format!("{}%", percent(progress)));
    let mut rows = vec![("phase", status.phase.to_string())];
    rows.extend(status.name.clone().map(|name| ("name", name)));
    rows.extend([("progress", progress), ("status", status.status.clone())]);
    for client in &status.clients {
        let role = if client.driver { "driver" } else { "helper" };
        let pid = client.pid.map_or(String::new(), |pid| format!(", process {pid}"));
        let (id, silent) = (client.id.0, client.silent.as_secs_f32());
        rows.push(("client", format!("{id}: {role}{pid}, silent for {silent:.1} s")));
    }
    for hold in &status.holds {
        let holder =
            hold.client.map_or("the screen".into(), |client| format!("client {}", client.0));
        let (gate, owner, age) = (hold.gate, &hold.owner, hold.age.as_secs_f32());
        rows.push(("hold", format!("{gate}: {owner}, by {holder}, for {age:.1} s")));
    }
    rows.into_iter().map(|(topic, text)| printable(&format!("{topic:<9} {text}"))).collect()
}
