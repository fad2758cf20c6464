//! Chromium without a window or a network, for the report's test and its benchmark.

use std::path::Path;
use std::process::Command;

/// The browser on a page, with its profile in a folder of the caller's.
pub fn opening(page: &Path, profile: &Path) -> Command {
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    browser.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    // SAFETY: the call has no arguments and cannot fail.
    if unsafe { libc::geteuid() } == 0 {
        // As root it refuses to start with its sandbox.
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", profile.display()));
    browser.arg(format!("file://{}", page.display()).replace('%', "%25"));
    browser
}
