//! Small random programs in every format, each with what trying all assignments finds.

use fastrand::Rng;

/// In their natural order. The prover uses some of them for other variables.
pub const NAMES: [&str; 7] = ["a_b[2]", "a_b[10]", "x0", "x1", "x_1", "y0", "y1"];

/// A file, and the value of each assignment that it admits. Bit `i` of an assignment is variable `i + 1`.
pub struct Case {
    pub text: String,
    pub values: Vec<Option<i64>>,
    pub maximizes: bool,
}

impl Case {
    /// The formats take turns.
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let vars = rng.u32(1..=7);
        match seed % 8 {
            0..=2 => opb(rng, vars, false),
            6 => opb(rng, vars, true),
            7 => cnf(rng, vars),
            3 => wcnf(rng, vars),
            4 => graph(rng, vars),
            _ => hypergraph(rng, vars),
        }
    }

    fn of(text: String, vars: u32, value: impl Fn(u32) -> Option<i64>) -> Self {
        Self { text, values: (0..1 << vars).map(value).collect(), maximizes: false }
    }

    pub fn optimum(&self) -> Option<i64> {
        let values = self.values.iter().flatten().copied();
        if self.maximizes { values.max() } else { values.min() }
    }

    pub fn count(&self) -> usize {
        self.values.iter().filter(|&&value| value.is_some() && value == self.optimum()).count()
    }

    pub fn value_of(&self, true_variables: &[usize]) -> Option<i64> {
        self.values[true_variables.iter().map(|number| 1 << (number - 1)).sum::<usize>()]
    }
}

/// Some may be repeated, or opposite.
fn literals(rng: &mut Rng, vars: u32, least: usize) -> Vec<i32> {
    let literal = |rng: &mut Rng| rng.i32(1..=vars as i32) * if rng.bool() { 1 } else { -1 };
    (0..rng.usize(least..5)).map(|_| literal(rng)).collect()
}

fn holds(literal: i32, set: u32) -> bool {
    (set >> (literal.abs() - 1) & 1 == 1) == (literal > 0)
}

fn opb(rng: &mut Rng, vars: u32, has_names: bool) -> Case {
    let terms = |rng: &mut Rng| -> Vec<(i32, i64)> {
        literals(rng, vars, 0).into_iter().map(|literal| (literal, rng.i64(-4..=4))).collect()
    };
    let written = |terms: &[(i32, i64)]| -> String {
        let name = |literal: i32| match (if literal < 0 { "~" } else { "" }, literal.abs()) {
            (not, number) if has_names => format!("{not}{}", NAMES[number as usize - 1]),
            (not, number) => format!("{not}x{number}"),
        };
        terms.iter().map(|&(literal, weight)| format!("{weight:+} {} ", name(literal))).collect()
    };
    let sum = |terms: &[(i32, i64)], set| -> i64 {
        terms.iter().filter(|term| holds(term.0, set)).map(|term| term.1).sum()
    };
    let keyword = ["", "min: ", "min: ", "max: "][rng.usize(..4)];
    let objective = if keyword.is_empty() { Vec::new() } else { [terms(rng), terms(rng)].concat() };
    let row = |rng: &mut Rng| {
        let (terms, relation) = (terms(rng), [">=", ">=", "<=", "="][rng.usize(..4)]);
        let rhs = sum(&terms, rng.u32(..)) + i64::from(rng.usize(..8) == 0);
        (terms, relation, rhs)
    };
    let mut rows: Vec<_> = (0..rng.usize(..6)).map(|_| row(rng)).collect();
    // A name is a variable only if it occurs.
    rows.extend(has_names.then(|| ((1..=vars as i32).rev().map(|it| (it, 1)).collect(), ">=", 0)));

    let mut text = format!("* #variable= {vars} #constraint= {}\n", rows.len());
    text.extend((!keyword.is_empty()).then(|| format!("{keyword}{};\n", written(&objective))));
    text.extend(
        rows.iter().map(|(left, relation, rhs)| format!("{}{relation} {rhs} ;\n", written(left))),
    );
    let value = |set| {
        let is_met = rows.iter().all(|(left, relation, rhs)| match *relation {
            ">=" => sum(left, set) >= *rhs,
            "<=" => sum(left, set) <= *rhs,
            _ => sum(left, set) == *rhs,
        });
        is_met.then(|| sum(&objective, set))
    };
    Case { maximizes: keyword == "max: ", ..Case::of(text, vars, value) }
}

fn cnf(rng: &mut Rng, vars: u32) -> Case {
    let clauses: Vec<_> = (0..rng.usize(..16)).map(|_| literals(rng, vars, 1)).collect();
    let mut text = format!("p cnf {vars} {}\n", clauses.len());
    for literals in &clauses {
        text.extend(literals.iter().map(|literal| format!("{literal} ")));
        text += "0\n";
    }
    Case::of(text, vars, |set| {
        clauses.iter().all(|clause| clause.iter().any(|&literal| holds(literal, set))).then_some(0)
    })
}

fn wcnf(rng: &mut Rng, vars: u32) -> Case {
    let clause = |rng: &mut Rng| {
        let weight = (rng.usize(..3) > 0).then(|| rng.i64(0..6));
        (weight, literals(rng, vars, usize::from(weight.is_none())))
    };
    let mut clauses: Vec<_> = (0..rng.usize(..12)).map(|_| clause(rng)).collect();
    clauses.push((Some(1), vec![vars as i32]));
    let (mut text, hard) = match rng.bool() {
        true => (format!("p wcnf {vars} {} 100\n", clauses.len()), "100"),
        false => (String::new(), "h"),
    };
    for (weight, literals) in &clauses {
        text += &weight.map_or(hard.into(), |weight| weight.to_string());
        text.extend(literals.iter().map(|literal| format!(" {literal}")));
        text += " 0\n";
    }
    Case::of(text, vars, |set| {
        let is_false = |literals: &[i32]| !literals.iter().any(|&literal| holds(literal, set));
        clauses.iter().filter(|clause| is_false(&clause.1)).map(|clause| clause.0).sum()
    })
}

fn graph(rng: &mut Rng, vars: u32) -> Case {
    let edges: Vec<_> = (0..rng.usize(..9)).map(|_| (rng.u32(..vars), rng.u32(..vars))).collect();
    let mut text = format!("p ds {vars} {}\n", edges.len());
    text.extend(edges.iter().map(|(one, other)| format!("{} {}\n", one + 1, other + 1)));
    Case::of(text, vars, |set| {
        let reach =
            |&(one, other): &(u32, u32)| (set >> one & 1) << other | (set >> other & 1) << one;
        let dominated = edges.iter().map(reach).fold(set, |all, more| all | more);
        (dominated.count_ones() == vars).then_some(set.count_ones().into())
    })
}

fn hypergraph(rng: &mut Rng, vars: u32) -> Case {
    let sets: Vec<_> = (0..rng.usize(..9)).map(|_| literals(rng, vars, 1)).collect();
    let mut text = format!("p hs {vars} {}\n", sets.len());
    for members in &sets {
        text.extend(members.iter().map(|member| format!("{} ", member.abs())));
        text += "\n";
    }
    Case::of(text, vars, |set| {
        let is_hit = |members: &Vec<i32>| members.iter().any(|member| holds(member.abs(), set));
        sets.iter().all(is_hit).then_some(set.count_ones().into())
    })
}
