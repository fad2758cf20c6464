//! The rows of a program's file. Its variables keep their numbers, and the constraints of OPB their order, so that a
//! proof speaks of the file itself.

use gridproof_program::{Relation, RowId, Var, merge_terms};

use super::budget::{Grounded, Halt, Table, reserve};
use super::scope::Member;
use super::sums::check_magnitude;
use super::{Ground, Pass};
use crate::board::Cell;
use crate::limits::{MAX_ROWS, MAX_TERMS, MAX_VARIABLES};
use crate::program_file::{Literal, ProgramFile, ProgramFormat, Role, Statement};

/// Terms, each variable once and in order, and a constant.
type Sum = (Vec<(Var, i64)>, i64);

fn sum(terms: impl Iterator<Item = (Literal, i64)>) -> Sum {
    let mut constant = 0;
    let term = |(literal, weight): (Literal, i64)| {
        constant += if literal.is_positive() { 0 } else { weight };
        (Var::new(literal.index()), if literal.is_positive() { weight } else { -weight })
    };
    let mut terms: Vec<_> = terms.map(term).collect();
    merge_terms(&mut terms);
    (terms, constant)
}

/// A clause's literals, each once. `None` if it always holds.
fn distinct(literals: &[Literal]) -> Option<Vec<Literal>> {
    let mut literals = literals.to_vec();
    literals.sort_unstable_by_key(|literal| (literal.index(), literal.0));
    literals.dedup();
    literals.is_sorted_by(|one, next| one.index() < next.index()).then_some(literals)
}

fn negation(literal: Literal) -> Literal {
    Literal(-literal.0)
}

impl Pass<'_> {
    pub fn program_file(&mut self, file: &ProgramFile) -> Grounded {
        let num_vars = file.num_vars();
        self.budget.hold(Table::Placements, num_vars * (size_of::<Cell>() + size_of::<i64>()))?;
        let list = &mut self.tables.placements.list;
        list.clear();
        reserve(&mut list.lone, num_vars)?;
        list.lone.extend((0..num_vars as u32).map(Cell));
        self.program.add_vars(num_vars);
        self.program.set_objective(file.sense(), 0);
        if file.format().is_pace() {
            self.program.set_common_cost(1);
        }
        if file.format() == ProgramFormat::DominatingSet {
            self.neighbourhoods(file)?;
        } else {
            for (at, statement) in file.statements().enumerate() {
                self.member = Member(at as u32);
                let place = || format!("line {}", statement.line);
                self.statement(statement).map_err(|halt| halt.within(&place()))?;
            }
        }
        let costs = self.program.costs().iter().copied();
        check_magnitude(costs.chain([self.program.objective().offset]))
            .map_err(|halt| halt.within("the objective"))?;
        self.bounds()
    }

    fn statement(&mut self, statement: Statement<'_>) -> Grounded {
        self.budget.spend(1 + statement.literals.len())?;
        match (statement.role, || distinct(statement.literals)) {
            (Role::Objective, _) => self.add_to_value(sum(statement.terms())),
            (Role::Constraint(relation, rhs), _) => {
                self.file_row(sum(statement.terms()), relation, rhs)
            }
            (Role::Clause, literals) => literals().map_or(Ok(()), |it| self.file_clause(it)),
            (Role::SoftClause(0) | Role::Edge, _) => Ok(()),
            (Role::SoftClause(weight), literals) => {
                literals().map_or(Ok(()), |it| self.soft_clause(it, weight))
            }
        }
    }

    fn file_clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> Grounded {
        self.file_row(sum(literals.into_iter().map(|it| (it, 1))), Relation::AtLeast, 1)
    }

    /// One of several literals gets a variable that is true exactly when they are all false.
    fn soft_clause(&mut self, literals: Vec<Literal>, weight: i64) -> Grounded {
        let is_false = match literals[..] {
            [] => return self.add_to_value((Vec::new(), weight)),
            [only] => negation(only),
            _ if self.program.num_vars() == MAX_VARIABLES => {
                return Err(Halt::past(MAX_VARIABLES, "variables"));
            }
            _ => {
                let is_false = Literal(self.program.add_vars(1).index() as i32 + 1);
                let first_row = self.program.num_rows() as u32;
                self.file_clause(literals.iter().copied().chain([is_false]))?;
                for literal in literals {
                    self.file_clause([literal, is_false].map(negation))?;
                }
                self.tables.definitions.push(first_row..self.program.num_rows() as u32);
                is_false
            }
        };
        self.add_to_value(sum([(is_false, weight)].into_iter()))
    }

    fn add_to_value(&mut self, (terms, constant): Sum) -> Grounded {
        let objective = self.program.objective();
        self.program.set_objective(objective.sense, objective.offset + constant);
        self.program.try_reserve_costs().map_err(|_| Halt::no_memory())?;
        let costs = self.program.costs_mut();
        terms.iter().for_each(|&(var, weight)| costs[var.index()] += objective.sign() * weight);
        Ok(())
    }

    /// For each vertex, that it or a neighbour is chosen.
    fn neighbourhoods(&mut self, file: &ProgramFile) -> Grounded {
        let count = file.num_vars() + 2 * file.statements().count();
        self.budget.hold(Table::Reached, count * size_of::<[i32; 2]>())?;
        let mut arcs = Vec::new();
        reserve(&mut arcs, count)?;
        arcs.extend((1..=file.num_vars() as i32).map(|vertex| [vertex; 2]));
        for edge in file.statements() {
            let (one, other) = (edge.literals[0].0, edge.literals[1].0);
            arcs.extend([[one, other], [other, one]]);
        }
        arcs.sort_unstable();
        arcs.dedup();
        for (vertex, arcs) in (0..).zip(arcs.chunk_by(|one, next| one[0] == next[0])) {
            self.member = Member(vertex);
            self.file_clause(arcs.iter().map(|arc| Literal(arc[1])))?;
        }
        Ok(())
    }

    fn bounds(&mut self) -> Grounded {
        let objective = self.program.objective();
        self.member = Member::NONE;
        for (relation, value) in self.model.bounds() {
            self.tables.first_rows.push(self.program.num_rows() as u32);
            let costs = self.program.costs().iter().enumerate().filter(|&(_, &cost)| cost != 0);
            let terms = costs.map(|(at, cost)| (Var::new(at), objective.sign() * cost)).collect();
            self.file_row((terms, objective.offset), relation, value)
                .map_err(|halt| halt.within("the bound"))?;
        }
        Ok(())
    }

    /// Unlike a rule's, it stays even if it is repeated or always true.
    fn file_row(&mut self, (terms, constant): Sum, relation: Relation, rhs: i64) -> Grounded {
        check_magnitude(terms.iter().map(|&(_, weight)| weight).chain([rhs - constant]))?;
        if self.program.num_rows() == MAX_ROWS {
            return Err(Halt::past(MAX_ROWS, "rows"));
        } else if self.program.num_terms() + terms.len() > MAX_TERMS {
            return Err(Halt::past(MAX_TERMS, "terms"));
        }
        self.budget.spend(1 + terms.len())?;
        let bytes = self.program.bytes_of_rows() + size_of_val(&self.tables.members[..]);
        self.budget.hold(Table::Rows, bytes + size_of_val(&terms[..]))?;
        reserve(&mut self.tables.members, 1)?;
        let room = self.program.try_reserve(1, terms.len());
        room.and(self.program.try_reserve_weights(terms.len())).map_err(|_| Halt::no_memory())?;
        self.tables.members.push(self.member);
        self.program.add_row(&terms, relation, rhs - constant);
        Ok(())
    }
}

impl Ground {
    /// Where a row stands in a program's file, unless it is that of a bound.
    pub fn place_in_file(&self, file: &ProgramFile, row: RowId) -> Option<String> {
        let member = Some(self.tables.members[row.index()]).filter(|&it| it != Member::NONE)?;
        Some(match file.format() {
            ProgramFormat::DominatingSet => format!("vertex {}", member.index() + 1),
            _ => format!("line {}", file.statement(member.index()).line),
        })
    }

    /// What an auxiliary variable of a program's file stands for. It must not depend on the file's comments.
    pub(super) fn soft_clause_meaning(&self, auxiliary: usize) -> String {
        let first_row = self.tables.definitions[auxiliary].start as usize;
        format!("clause {} is false", self.tables.members[first_row].index() + 1)
    }
}
