//! Progress on standard error: a bar on a terminal once a run is long, and git's finished steps in a log. Each download
//! gets a line.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use skf_audit::report::printable;
use skf_audit::{Progress, SourceOptions};

use super::terminal;

/// A shorter run shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// Clears the bar when dropped.
pub(crate) struct Meter(ProgressBar);

impl Meter {
    pub(crate) fn attach(options: &mut SourceOptions) -> Self {
        let style =
            ProgressStyle::with_template("{bar:30} {wide_msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::hidden().with_style(style);
        let (meter, started, is_terminal) = (Self(bar.clone()), Instant::now(), std::io::stderr().is_terminal());
        options.on_progress(move |progress| {
            if is_terminal && started.elapsed() > PATIENCE && bar.is_hidden() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            match progress {
                Progress::Fetching(line) if is_terminal => bar.set_message(printable(line).into_owned()),
                Progress::Fetching(line) if line.contains("done") => {
                    terminal::log(&format!("fetch: {}", printable(line.trim())))
                }
                Progress::Downloading(release) => bar.suspend(|| terminal::log(&format!("download: {release}"))),
                Progress::Resolving(package) => bar.suspend(|| terminal::log(&format!("resolve: {package}"))),
                Progress::Bisecting { release, read, earlier } => bar.suspend(|| {
                    terminal::log(&format!("history: {release} ({read} read of {earlier} earlier releases)"))
                }),
                Progress::Parsed { total } if is_terminal => {
                    bar.update(|state| {
                        state.set_pos(state.pos() % total as u64 + 1);
                        state.set_len(total as u64);
                    });
                    bar.set_message(format!("parsing {total} files"));
                }
                _ => {}
            }
        });
        meter
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
