use std::io::{self, Read};

use super::ProgramFormat::{self, Cnf, DominatingSet, Opb, Wcnf};
use super::read;

fn plain(text: impl AsRef<[u8]>) -> String {
    read(text.as_ref(), None).unwrap().to_string()
}

const PLAIN: [&str; 6] = [
    "* #variable= 4 #constraint= 2\nmin: +2 x1 -3 ~x2 ;\n+1 x1 +1 x3 >= 1 ;\n-1 x2 +2 x3 = -1 ;\n",
    "p wcnf 3 3 8\n8 1 -2 0\n3 -1 0\n4 2 3 0\n",
    "p ds 4 2\n1 2\n3 2\n",
    "p hs 4 2\n1 2 4\n3\n",
    "p cnf 4 3\n1 -2 0\n0\n3 2 -1 0\n",
    "* #variable= 3 #constraint= 1\nmin: +2 x1 -3 ~x0 ;\n+1 a_b[3] +1 x1 >= 1 ;\n",
];

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in PLAIN {
        let comment = if text.starts_with('*') { "* caf\u{e9}\n" } else { "c caf\u{e9}\n" };
        let saved = [
            text.to_owned(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n  "),
            text.replace(' ', "\t"),
            text.trim_end().to_owned(),
            format!("\u{feff}{text}\u{1a}"),
            comment.to_owned() + &text.replace('\n', &format!("\n{comment}")),
        ];
        saved.iter().for_each(|saved| assert_eq!(plain(saved), text, "{saved:?}"));
        let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(plain(utf16.collect::<Vec<_>>()), text);
    }
}

#[test]
fn the_dialects_read_as_their_plain_forms() {
    let opb = "* #variable= 3 #constraint= 2\nmax: +2 x1 -3 ~x2 ;\n+1 x1 +1 x3 <= 1 ;\n>= -1 ;\n";
    assert_eq!(plain("max:2 x1 - 3 ~x2;1*x1\n+1 * x3<=+1; * note\n>=-1;"), opb);
    assert_eq!(plain("h 1 -2 0\n3 -1 0\n4 2 3 0"), PLAIN[1]);
    assert_eq!(
        plain("p wcnf 3 3 18446744073709551615\n18446744073709551615 1\n-2 0 3 -1 0 4 2 3 0"),
        PLAIN[1]
    );
    assert_eq!(plain("p wcnf 1 2\n5 1 0\n0 0"), "p wcnf 1 2 6\n5 1 0\n0 0\n");
    assert_eq!(read(&b"c nothing\n"[..], Some(Wcnf)).unwrap().num_vars(), 0);
    assert_eq!(plain("c SATLIB\np cnf 4  3 \n 1\n-2 0 0 3 2 -1 0\n%\n0\n\n"), PLAIN[4]);
    assert_eq!(read(PLAIN[1].as_bytes(), Some(Cnf)).unwrap().to_string(), PLAIN[1]);
}

#[test]
fn variables_are_numbered_unless_one_has_another_name() {
    let variables = |text: &str| {
        let file = read(text.as_bytes(), None).unwrap();
        let names =
            Vec::from_iter((0..file.num_vars()).map(|at| file.variable_name(at).to_string()));
        assert!(names.iter().enumerate().all(|(at, name)| file.variable_named(name) == Some(at)));
        names.join(" ")
    };
    assert_eq!(variables("+1 x3-2 x1- 1 x1-1*x4 >= 1 ;"), "x1 x2 x3 x4");
    assert_eq!(variables("+1 x10 +1 x2 +1 x0 +1 x02 >= 1 ;"), "x0 x2 x02 x10");
    assert_eq!(variables("* #variable= 9 #constraint= 1\n+1 x501 +1 v7 >= 1 ;"), "v7 x501");
    assert_eq!(variables("+1 x50000001 +1 a\n>= 1 ;"), "a x50000001");
    assert_eq!(variables("1 e-1-2 1 x1-2 -1 q(1,2)\n1 ~c{3}^2 >= 1;"), "c{3}^2 e-1-2 q(1,2) x1-2");
}

#[test]
fn a_fault_is_refused_with_its_line_and_cause() {
    let faults: &[(Option<ProgramFormat>, &str, usize, &str)] = &[
        (None, "", 1, "holds no program"),
        (Some(Wcnf), "\n", 1, "holds no program"),
        (None, "c only this", 1, "holds no program"),
        (None, "..#\n...", 1, "begins no OPB"),
        (None, "c\np edge 2 1\ne 1 2", 2, "not read"),
        (Some(Wcnf), "p cnf 1 1\n1 0", 1, "the name ends in .wcnf"),
        (Some(Cnf), "1 2 0", 1, "expected the header `p cnf"),
        (None, "p cnf 2 2\n1 2 0", 1, "cut short"),
        (None, "p cnf 2 1\n1 2\n%\n0", 2, "does not end with 0"),
        (None, "p cnf 2 1\n1 2 0\n%\n1 0", 4, "follows the `%`"),
        (None, "p cnf 2 1\n1 3 0", 2, "no variable 3"),
        (None, "p cnf 2 1\nx1 2 0", 2, "`x1` is no literal"),
        (None, "c1: +1 x1 >= 1 ;\n+1 x2 >= 1 ;", 1, "`c1:` is no variable"),
        (Some(Opb), "p ds 1 0", 1, "the name ends in .opb"),
        (None, "min: +1 x1 ;\n+1 x1 x2 >= 1 ;", 2, "only linear"),
        (None, "min: +1 x1*x2 ;", 1, "only linear"),
        (None, "soft: 3 ;\n[2] +1 x1 >= 1 ;", 1, "begins no OPB"),
        (Some(Opb), "soft: 3 ;", 1, "WBO"),
        (None, "+1.5 x1 >= 1 ;", 1, "`+1.5` is no whole number"),
        (None, "+1 x1 >= 1e3 ;", 1, "no whole number"),
        (None, "+1 x1 + x2 >= 1 ;", 1, "no whole number"),
        (None, "+1 x1 > 0 ;", 1, "the relations"),
        (None, "+1 x1, +1 x2 >= 1 ;", 1, "`x1,` is no variable"),
        (None, "+1 a[1 >= 1 ;", 1, "`a[1` is no variable"),
        (None, "+1 ~ >= 1 ;", 1, "`~` is no variable"),
        (None, "+1 e-1 e-2 >= 1 ;", 1, "only linear"),
        (None, "* #variable= 1 #constraint= 1\n+1 x1 +1 y1 >= 1 ;", 1, "has 2 names"),
        (None, "+1 x1 >= 1\n+1 x2 >= 1 ;", 2, "begins on line 1"),
        (None, "min: +1 x1\n+1 x2 >= 1 ;", 2, "begins on line 1"),
        (None, "+1 x1 >= 1 ;\n+1 x2 >= 1", 2, "does not end with `;`"),
        (None, "min: +1 x1 ;\nmax: +1 x1 ;", 2, "second objective"),
        (None, "* #variable= 1 #constraint= 2\n+1 x1 >= 1 ;", 1, "cut short"),
        (None, "* #variable= 1 #constraint= 1\n+1 x2 >= 1 ;", 2, "no variable 2"),
        (None, "+1 x1 >= 1 ;\n* #variable= 1 #constraint= 1", 2, "two files"),
        (None, "+1 x50000001 >= 1 ;", 1, "the limit of 50,000,000 variables"),
        (None, "+600000000000000000 x1 >= 600000000000000000 ;", 1, "limit of 10^18"),
        (None, "h 1 2\nh 3 0", 1, "does not end with 0"),
        (None, "h 1 0 2 0", 1, "follows the 0"),
        (None, "h 1 -0 0", 1, "no variable 0"),
        (None, "h 1 0\n-1 2 0", 2, "weight"),
        (None, "h 1 0\n0.5 2 0", 2, "weight"),
        (None, "1000000000000000000 1 0\n1 1 0", 2, "limit of 10^18"),
        (None, "p wcnf 3 2 3\n3 1 2\n1 2 0", 1, "announces 2 clauses, but the file has 1"),
        (None, "p wcnf 2 1 3\n3 1 2", 2, "does not end with 0"),
        (None, "p wcnf 2", 1, "the header is"),
        (Some(DominatingSet), "1 2\n2 3", 1, "expected the header"),
        (None, "p ds 3 1\n1 2 3", 2, "two vertices"),
        (None, "p ds 3 1\n0 2", 2, "count from 1"),
        (None, "p ds 3 1\n1 4", 2, "no vertex 4"),
        (None, "p ds 3 1\n1 2\n2 3", 1, "correct the header"),
        (None, "p ds 3 1\n1 2\np ds 3 1", 3, "two files"),
        (None, "p hs 3 1\n1,2", 2, "`1,2` is not the number"),
        (None, "p hs 3 2\n1 2\n\n", 1, "cut short"),
        (None, "p hs 99999999999999999999999999999999999999999999 1", 1, "the limit of"),
        (None, "p hs 3 100000001", 1, "the limit of 100,000,000 sets"),
    ];
    for &(promised, text, line, cause) in faults {
        let fault = read(text.as_bytes(), promised).expect_err(text);
        assert!(fault.line == line && fault.cause.contains(cause), "{text:?}: {fault}");
    }
}

#[test]
fn a_line_without_end_is_refused() {
    let fault = read(b"p hs 1 1\n".chain(io::repeat(b' ')), None).unwrap_err();
    assert!(fault.line == 2 && fault.cause.contains("past the limit"), "{fault}");
}

#[test]
fn whatever_is_read_of_a_damaged_file_is_written_so_that_it_reads_again() {
    let mut dice = crate::dice::Dice::new(1);
    let bytes = b"0123456789 \n-+~x;*=<>hcp:\xff\0";
    for round in 0..20_000 {
        let mut text = PLAIN[round % PLAIN.len()].as_bytes().to_vec();
        for _ in 0..=dice.below(3) {
            let (at, byte) = (dice.below(text.len()), bytes[dice.below(bytes.len())]);
            let inserted = (dice.below(3) > 0).then_some(byte);
            text.splice(at..at + dice.below(2), inserted);
        }
        if let Ok(file) = read(&text[..], None) {
            assert_eq!(plain(file.to_string()), file.to_string());
        }
    }
}
