//! docs/gallery.md shows every embedded model.

use gridproof::Model;

use crate::common::{root, run};
use crate::docs::page;

#[test]
fn every_model_has_a_picture_and_an_example_with_the_answer_shown() {
    let gallery = page("gallery.md");
    for name in Model::embedded_names() {
        let link = format!("[`{name}`](../models/{name}.gp)");
        let row = gallery.lines().find(|row| row.contains(&link)).expect(name);
        let picture = format!("gallery/{name}.svg");
        assert!(row.contains(&picture) && page(&picture).contains("<svg"), "{name}");

        let example = row.split_once("(../examples/").unwrap().1.split_once(')').unwrap().0;
        let arguments = format!("solve {name} examples/{example} --require agreed --format json");
        let answer = run(&arguments, "").json().remove(0);
        let shown = match row.trim_end_matches([' ', '|']).rsplit(' ').next().unwrap() {
            "solved" => "0",
            value => value,
        };
        assert_eq!(answer["value"].to_string(), shown, "{name}");
        assert_eq!(answer["crosscheck"], "agreed", "{name}");
    }
    let files = std::fs::read_dir(root().join("docs/gallery")).unwrap();
    let pictures = files.filter(|file| file.as_ref().unwrap().path().extension().is_some());
    assert_eq!(pictures.count(), Model::embedded_names().count());
}
