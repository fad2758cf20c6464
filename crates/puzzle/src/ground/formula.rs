//! Conditions once the board has had its say: comparisons of linear forms with 0, under "all" and "any".

use std::ops::Not;

use gridproof_program::{Literal, Node, Var};

use super::sums::Form;

#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// `form <= 0`. One that was written as the opposite of another shares that one's variable.
    Inequality {
        form: Form,
        is_opposite: bool,
    },
    /// `form == 0` has this truth value. The form can be above 0, and below.
    Equation {
        form: Form,
        value: bool,
    },
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

/// What an inequality asks of its [`literals`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Always,
    Never,
    All,
    Any,
    Weighted,
}

pub(super) fn shape(form: &Form) -> Shape {
    let (least, most) = form.range();
    let lightest = form.terms.iter().map(|(_, weight)| weight.abs()).min().unwrap_or(0);
    match () {
        () if most <= 0 => Shape::Always,
        () if least > 0 => Shape::Never,
        () if least + lightest > 0 => Shape::All,
        () if most - lightest <= 0 => Shape::Any,
        () => Shape::Weighted,
    }
}

/// The literals that make a form smaller.
pub(super) fn literals(form: &Form) -> impl Iterator<Item = Literal> + '_ {
    form.terms.iter().map(|&(var, weight)| Literal { var, value: weight < 0 })
}

/// A literal, or what the board has decided in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth {
    Known(bool),
    Open(Literal),
}

impl Truth {
    pub fn literal(self) -> Option<Literal> {
        if let Self::Open(literal) = self { Some(literal) } else { None }
    }
}

impl From<Node> for Truth {
    fn from(node: Node) -> Self {
        node.map_or(Self::Known(true), Self::Open)
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Open(literal) => Self::Open(!literal),
        }
    }
}

impl From<bool> for Formula {
    fn from(value: bool) -> Self {
        if value { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }
}

impl From<Truth> for Formula {
    fn from(truth: Truth) -> Self {
        match truth {
            Truth::Known(value) => value.into(),
            Truth::Open(Literal { var, value: true }) => Self::some_of([var]),
            Truth::Open(Literal { var, value: false }) => Self::at_most(0, [var]),
        }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        let negated = |parts: Vec<Self>| parts.into_iter().map(Not::not).collect();
        match self {
            Self::Inequality { form, is_opposite } => {
                Self::Inequality { form: form.opposite(), is_opposite: !is_opposite }
            }
            Self::Equation { form, value } => Self::Equation { form, value: !value },
            Self::All(parts) => Self::Any(negated(parts)),
            Self::Any(parts) => Self::All(negated(parts)),
        }
    }
}

impl Formula {
    pub fn inequality(form: Form) -> Self {
        Self::Inequality { form, is_opposite: false }
    }

    /// The variables are in ascending order, here and in the next.
    pub fn at_most(most: i64, vars: impl IntoIterator<Item = Var>) -> Self {
        Self::inequality(Form {
            terms: vars.into_iter().map(|var| (var, 1)).collect(),
            constant: -most,
        })
    }

    pub fn some_of(vars: impl IntoIterator<Item = Var>) -> Self {
        Self::inequality(Form {
            terms: vars.into_iter().map(|var| (var, -1)).collect(),
            constant: 1,
        })
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(true.into(), Self::and)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(false.into(), Self::or)
    }

    pub fn and(self, other: Self) -> Self {
        self.joined(other, true)
    }

    pub fn or(self, other: Self) -> Self {
        self.joined(other, false)
    }

    /// `neutral` is the truth value that changes nothing: true for "and", and false for "or".
    fn joined(self, other: Self, neutral: bool) -> Self {
        let parts = |formula: Self| match (formula, neutral) {
            (Self::All(parts), true) | (Self::Any(parts), false) => parts,
            (other, _) => vec![other],
        };
        match (self.known(), other.known()) {
            (Some(known), _) | (_, Some(known)) if known != neutral => known.into(),
            (Some(_), _) => other,
            (_, Some(_)) => self,
            _ => {
                let mut all = parts(self);
                all.extend(parts(other));
                if neutral { Self::All(all) } else { Self::Any(all) }
            }
        }
    }

    /// Its truth value, if that is the same for all placements.
    #[inline]
    pub fn known(&self) -> Option<bool> {
        match self {
            Self::Inequality { form, .. } => {
                let (least, most) = form.range();
                (most <= 0 || least > 0).then_some(most <= 0)
            }
            Self::Equation { .. } => None,
            Self::All(parts) => parts.is_empty().then_some(true),
            Self::Any(parts) => parts.is_empty().then_some(false),
        }
    }

    /// Its form, if it is one comparison.
    pub fn form(&self) -> Option<&Form> {
        if let Self::Inequality { form, .. } | Self::Equation { form, .. } = self {
            Some(form)
        } else {
            None
        }
    }

    /// Its form, if it says that one of the form's literals is true.
    pub fn as_clause(&self) -> Option<&Form> {
        let Self::Inequality { form, .. } = self else { return None };
        matches!((shape(form), form.terms.len()), (Shape::Any, _) | (Shape::All, 1)).then_some(form)
    }

    pub fn num_terms(&self) -> usize {
        match self {
            Self::Inequality { form, .. } | Self::Equation { form, .. } => form.terms.len(),
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::num_terms).sum(),
        }
    }
}

/// `form <= 0` and `form >= 0`.
pub(super) fn both_sides(form: &Form) -> [Formula; 2] {
    let mut lower = form.clone();
    lower.negate();
    [form.clone(), lower].map(Formula::inequality)
}
