//! The report in Chromium, driven by `browser.js`.

#[path = "../common/chromium.rs"]
mod chromium;

use serde_json::{Value, json};

use crate::common::has_tool;
use crate::report::{save, usual_desk};

const TITLE: &str = "</script><img src=x> & <b>";

#[test]
fn the_page_sorts_filters_and_draws_without_a_network() {
    if !has_tool("chromium") {
        return;
    }
    let desk = usual_desk(&format!("title = '{TITLE}'"));
    let mut records = desk.records("out");
    let find =
        |seed: u64| records.iter().position(|run| run["rows"] == 3 && run["seed"] == seed).unwrap();
    let (liar, shown) = (find(1), records[find(2)].clone());
    (records[liar]["value"], records[liar]["message"]) = (json!(0), json!(TITLE));
    save(&desk, &records);
    assert_eq!(desk.run("experiment report out").code, 1);

    // The page lies alone in its folder, so it can need no other file.
    let listener = "<script>const errors = []; for (const kind of ['error', 'securitypolicyviolation']) \
        addEventListener(kind, (event) => errors.push(event.message ?? kind), true);</script>";
    let page = desk.read("out/report.html").replace("<body>", &format!("<body>{listener}"));
    std::fs::create_dir(desk.path("alone")).unwrap();
    desk.write(
        "alone/page.html",
        page.replace("</body>", &format!("<script>{}</script>", include_str!("browser.js"))),
    );
    let output = chromium::opening(&desk.path("alone/page.html"), &desk.path("profile"))
        .args(["--dump-dom", "--timeout=300000"])
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.split("<output>").nth(1).and_then(|rest| rest.split("</output>").next());
    let seen = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    let seen: Value = serde_json::from_str(&html_escape::decode_html_entities(seen)).unwrap();

    let expected = json!({
        "errors": [],
        "title": TITLE,
        "injected": 0,
        "firstSection": "disagreements",
        "visiblePlots": 4,
        "ascending": ["1.00 s", "9.00 s", "10.0 s", "timeout"],
        "descending": ["timeout", "10.0 s", "9.00 s", "1.00 s"],
        "filtered": ["9.00 s"],
        "verdict": format!("optimal, value {}", shown["value"]),
        "walls": desk.read(&format!("out/boards/{}.txt", shown["board_hash"].as_str().unwrap())),
        "pieces": shown["value"],
        "opensAgain": true,
        "disputedMessage": TITLE,
    });
    assert_eq!(seen, expected);
}
