//! The report in Chromium, driven by `browser.js` and `layout.js`.

#[path = "../common/chromium.rs"]
mod chromium;

use serde_json::{Value, json};

use crate::Desk;
use crate::common::has_tool;
use crate::report::{save, usual_desk};

const TITLE: &str = "</script><img src=x> & <b>";

/// What a page's script left in its `output` element.
fn seen_in(desk: &Desk, page: &str) -> Value {
    let output = chromium::opening(&desk.path(page), &desk.path("profile"))
        .args(["--dump-dom", "--timeout=300000"])
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let seen = dom.rsplit_once("<output>").and_then(|(_, rest)| rest.split("</output>").next());
    let seen = seen.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&html_escape::decode_html_entities(seen)).unwrap()
}

/// Evaluates a script of `layout.js`'s functions on the report, sent alone, in windows of these widths.
pub fn in_windows(desk: &Desk, widths: &[u32], script: &str) -> Value {
    let report = desk.read("out/report.html");
    let report = html_escape::encode_double_quoted_attribute(&report);
    // Chromium's own window is never as narrow as a telephone.
    let frame = |width| format!("<iframe width={width} height=700 srcdoc=\"{report}\"></iframe>");
    let frames: String = widths.iter().map(frame).collect();
    let tools = include_str!("layout.js");
    let page = format!(
        "<meta charset=utf-8>{frames}<script>{tools}\ninEachWindow(() => ({script}))</script>"
    );
    desk.write("windows.html", page);
    seen_in(desk, "windows.html")
}

#[test]
fn the_page_sorts_filters_and_draws_without_a_network() {
    if !has_tool("chromium") {
        return;
    }
    let desk = usual_desk(&format!("title = '{TITLE}'"));
    let mut records = desk.records("out");
    let find = |seed: u64| {
        records
            .iter()
            .position(|run| run["rows"] == 3 && run["seed"] == seed && run["engine"] == "sat")
            .unwrap()
    };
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
    let seen = seen_in(&desk, "alone/page.html");

    let expected = json!({
        "errors": [],
        "title": TITLE,
        "injected": 0,
        "firstSection": "disagreements",
        "visiblePlots": 4,
        "ascending": ["1.00 s, wrong", "9.00 s", "10.0 s", "60.0 s, timeout"],
        "descending": ["60.0 s, timeout", "10.0 s", "9.00 s", "1.00 s, wrong"],
        "filtered": ["9.00 s"],
        "verdict": format!("optimal, value {}", shown["value"]),
        "walls": desk.read(&format!("out/boards/{}.txt", shown["board_hash"].as_str().unwrap())),
        "pieces": shown["value"],
        "opensAgain": true,
        "disputedMessage": TITLE,
    });
    assert_eq!(seen, expected);
}

#[test]
fn the_winners_come_first_and_nothing_is_hidden_in_any_window() {
    if !has_tool("chromium") {
        return;
    }
    let long =
        "crashes-with-a-name-that-goes-on-and-on-WWWWWWWWWWWWWWWW-and-on-for-more-than-a-line";
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat', 'backtrack', 'liar', '{long}']
        [[boards]]\nname = '数独'\nmodel = 'firenet'\nsizes = [2, 3, 5]\nseeds = {{ from = 1, to = 10 }}
        [[boards]]\nmodel = 'kings'\nsizes = [2, 3]\ndensities = [0]"
    ));
    desk.add_solver("liar", "echo s UNSATISFIABLE");
    desk.add_solver(long, "kill -SEGV $$");
    let mut records = desk.experiment(1);
    for run in &mut records {
        let is_ahead = (run["engine"] == "sat") == (run["model"] == "kings");
        let time = if run["engine"] == "liar" {
            1e-5
        } else if is_ahead {
            0.002
        } else {
            0.1
        };
        (run["ground_seconds"], run["solve_seconds"]) = (json!(0), json!(time));
    }
    save(&desk, &records);
    assert_eq!(desk.run("experiment report out").code, 1);

    let script = "{ winners: inView('#winners strong'), alarm: inView('#disagreements summary'),
        lost: lostOnScrolling(), text: badlyPlacedText(), titles: texts('figure text:first-of-type').slice(0, 2) }";
    let expected = json!({
        "winners": ["backtrack", "sat", "backtrack"],
        "alarm": ["Disagreements: 32. liar gave 32 wrong answers and is not ranked."],
        "lost": [],
        "text": [],
        "titles": ["数独: runs solved within a time", "数独: time by size"],
    });
    assert_eq!(in_windows(&desk, &[400, 700, 1300], script), json!([expected, expected, expected]));
}

#[test]
fn a_table_that_scrolls_says_so_and_keeps_the_focus_in_sight() {
    if !has_tool("chromium") {
        return;
    }
    let desk = Desk::with_experiment(
        "engines = ['sat', 'sat:amo=ladder', 'sat:amo=pairwise', 'backtrack', 'ilp']
        [[boards]]\nmodel = 'firenet'\nsizes = [2]\nseeds = { from = 1, to = 30 }",
    );
    desk.experiment(0);
    desk.run("experiment report out");
    let script = "{ hints: scrollHints(), hidden: hiddenOnFocus() }";
    let hints = ["Scroll for more columns →", "← Scroll for more columns"];
    let expected =
        json!([{ "hints": [hints, hints], "hidden": [] }, { "hints": [], "hidden": [] }]);
    assert_eq!(in_windows(&desk, &[360, 1300], script), expected);
}

#[test]
fn the_files_download_from_the_page_itself() {
    if !has_tool("chromium") {
        return;
    }
    let desk = usual_desk("");
    desk.run("experiment report out");
    let seen = in_windows(&desk, &[1000], "downloads()");
    let files = seen[0].as_object().unwrap();
    assert_eq!(files.len(), 4 + 2, "{files:?}");
    for (name, text) in files {
        let text = text.as_str().unwrap();
        match name.rsplit('.').next().unwrap() {
            "txt" => assert_eq!(text, desk.read(&format!("out/boards/{name}"))),
            "json" => assert_eq!(text, desk.read(&format!("out/solutions/{name}"))),
            _ => assert!(text.starts_with("<svg") && desk.path("out/plots").join(name).exists()),
        }
    }
}

#[test]
fn the_filter_finds_the_rows_that_a_person_means() {
    if !has_tool("chromium") {
        return;
    }
    let table = "[[boards]]\nmodel = 'firenet'\ndensities = [0]";
    let desk = Desk::with_experiment(&format!(
        "engines = ['sat']
        {table}\nsizes = [1, 11]\nseeds = [1, 12]
        {table}\nsizes = [3]\nseeds = [21]\nengines = ['ilp', 'sat:amo=ladder']
        {table}\nsizes = [3]\nseeds = [21]\nengines = ['ilp']\ntime_limit = 0.5"
    ));
    let mut records = desk.experiment(0);
    for run in &mut records {
        let time = if run["engine"] == "ilp" && run["time_limit"] != 0.5 { 0.000_691 } else { 2.0 };
        (run["ground_seconds"], run["solve_seconds"]) = (json!(0), json!(time));
        run["outcome"] = json!(if run["time_limit"] == 0.5 { "timeout" } else { "solved" });
    }
    save(&desk, &records);
    desk.run("experiment report out");
    // Each row as its size, seed and limit. An empty board of side n has the optimum n.
    let (brief, patient) = ("3x3 21 0.5 s", "3x3 21 10 s");
    let expected = json!({
        "seed 1": ["1x1 1 10 s", "11x11 1 10 s"],
        "Seed=12, 1×1": ["1x1 12 10 s"],
        "seed 11": [],
        "value 11": ["11x11 1 10 s", "11x11 12 10 s"],
        "11": ["11x11 1 10 s", "11x11 12 10 s"],
        "691": [patient],
        "ilp": [brief, patient],
        "ilp timeout": [brief],
        "sat timeout": [],
        "sat:amo=ladder": [patient],
        "ladd": [patient],
        "limit 0.50": [brief],
    });
    let script = format!(
        "Object.fromEntries(Object.keys({expected}).map((query) => [query, found(query)]))"
    );
    assert_eq!(in_windows(&desk, &[1300], &script)[0], expected);
}
