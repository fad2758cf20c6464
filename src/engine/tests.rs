//! The registry.

use super::by_name;

fn refusal(spec: &str) -> String {
    by_name(spec).err().unwrap().to_string()
}

#[test]
fn a_wrong_name_or_option_is_refused_with_a_way_out() {
    assert!(refusal("stat").ends_with("did you mean `sat`?"));
    assert!(refusal("HiGHS").ends_with("did you mean `highs`?"));
    assert!(refusal("simulated-annealing").contains("gridproof engines"));
    assert!(refusal("sat:search=binary").contains("core, linear"));
    assert!(refusal("scip:gap=1").contains("no options"));
    #[cfg(not(feature = "highs"))]
    assert!(refusal("ilp-highs:parts=off").contains("--features highs"));
}
