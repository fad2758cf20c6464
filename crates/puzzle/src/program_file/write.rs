//! A file's statements as plain text again. That of OPB is the formula of a certificate, and so a stored format.

use std::fmt::{self, Display};

use gridproof_program::{Relation, Sense};

use super::{ProgramFile, ProgramFormat, Role, Statement};

impl Display for ProgramFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (variables, constraints) = (self.num_vars, self.num_constraints());
        let soft_weight = |it: Statement<'_>| match it.role {
            Role::SoftClause(weight) => weight,
            _ => 0,
        };
        let top = 1 + self.statements().map(soft_weight).sum::<i64>();
        match self.format {
            ProgramFormat::Opb => return self.opb(&[], &|at| self.variable_name(at)).fmt(out),
            ProgramFormat::Cnf => writeln!(out, "p cnf {variables} {constraints}")?,
            ProgramFormat::Wcnf => writeln!(out, "p wcnf {variables} {constraints} {top}")?,
            ProgramFormat::DominatingSet => writeln!(out, "p ds {variables} {constraints}")?,
            ProgramFormat::HittingSet => writeln!(out, "p hs {variables} {constraints}")?,
        }
        let is_wcnf = self.format == ProgramFormat::Wcnf;
        let end = (!self.format.is_pace()).then_some(0);
        for statement in self.statements() {
            let weight = if statement.role == Role::Clause { top } else { soft_weight(statement) };
            let literals = statement.literals.iter().map(|literal| i64::from(literal.0));
            let numbers = is_wcnf.then_some(weight).into_iter().chain(literals);
            for (at, number) in numbers.chain(end).enumerate() {
                write!(out, "{}{number}", if at == 0 { "" } else { " " })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

impl ProgramFile {
    /// An OPB file, followed by constraints on its objective. `name` gives that of the variable at a position.
    pub fn opb<Name: Display>(
        &self,
        bounds: &[(Relation, i64)],
        name: &impl Fn(usize) -> Name,
    ) -> impl Display {
        fmt::from_fn(move |out| {
            let constraints = self.num_constraints() + bounds.len();
            writeln!(out, "* #variable= {} #constraint= {constraints}", self.num_vars)?;
            let objective = self.statements().find(|it| it.role == Role::Objective);
            let bounds = bounds.iter().filter_map(|&(relation, rhs)| {
                Some(Statement { role: Role::Constraint(relation, rhs), ..objective? })
            });
            self.statements().chain(bounds).try_for_each(|it| write_opb(it, self.sense, name, out))
        })
    }
}

fn write_opb<Name: Display>(
    statement: Statement<'_>,
    sense: Sense,
    name: impl Fn(usize) -> Name,
    out: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    if statement.role == Role::Objective {
        out.write_str(if sense == Sense::Maximize { "max: " } else { "min: " })?;
    }
    for (literal, weight) in statement.terms() {
        let negation = if literal.is_positive() { "" } else { "~" };
        write!(out, "{weight:+} {negation}{} ", name(literal.index()))?;
    }
    match statement.role {
        Role::Constraint(Relation::AtLeast, rhs) => writeln!(out, ">= {rhs} ;"),
        Role::Constraint(Relation::AtMost, rhs) => writeln!(out, "<= {rhs} ;"),
        Role::Constraint(Relation::Equal, rhs) => writeln!(out, "= {rhs} ;"),
        _ => writeln!(out, ";"),
    }
}
