//! Rows that the gates and the rules imply together. They change no solution, and give the engines variables to reason with.
//!
//! Where a few cells anchor the questions, each gets a variable for every cell that its group may hold. If that group is
//! also small, rows and a graph that must be connected say all that its gates do, and take their place.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use gridproof_program::{Assignment, Demand, Gate, Graph, Literal, Question, Relation, Sense, Var};
use rustc_hash::FxHashMap;

use super::Pass;
use super::arithmetic::MOST_LEVELS;
use super::budget::Grounded;
use super::formula::{Formula, Truth};
use super::gates::Query;
use super::networks::Network;
use super::sums::Form;

/// The variables for what the groups of anchors hold are at most so many for each cell.
const MOST_MEMBERS_PER_CELL: usize = 100;

/// For each cell's node, its neighbours with what joins them.
type Links = Vec<Vec<(u32, Truth)>>;
/// For each anchor, the nodes that its group may hold with whether it does.
type Members = BTreeMap<u32, BTreeMap<u32, Truth>>;

/// One network while its rows are written.
struct Site {
    place: usize,
    network: Network,
    links: Links,
    queries: Vec<(Var, Query)>,
    /// The gates that a row of its own fixes.
    fixed: FxHashMap<Var, bool>,
}

fn is(var: Var) -> Truth {
    Truth::Open(Literal { var, value: true })
}

impl Site {
    fn present(&self, node: u32) -> Truth {
        self.network.nodes[node as usize].into()
    }

    fn gates(
        &self,
        measure: Option<usize>,
        question: Question,
    ) -> impl Iterator<Item = (Var, Gate)> + Clone {
        let own = self
            .queries
            .iter()
            .filter(move |it| (it.1.measure, it.1.gate.question) == (measure, question));
        own.map(|it| (it.0, it.1.gate))
    }

    /// The nodes within so many steps.
    fn ball(&self, centre: u32, radius: i64) -> BTreeSet<u32> {
        let (mut ball, mut open) = (BTreeSet::from([centre]), VecDeque::from([(centre, radius)]));
        while let Some((node, left)) = open.pop_front().filter(|it| it.1 > 0) {
            let new = self.links[node as usize].iter().filter(|link| ball.insert(link.0));
            open.extend(new.map(|link| (link.0, left - 1)));
        }
        ball
    }
}

impl Pass<'_> {
    pub fn write_implied_rows(&mut self) -> Grounded {
        if self.model.sense() != Sense::Satisfy {
            self.bound_forests()?;
        }
        let mut fixed = FxHashMap::default();
        let none = Assignment::all_false(self.program.num_vars());
        for row in self.program.rows().filter(|row| row.vars().len() == 1) {
            let (var, weight) = row.terms().next().expect("it has a term");
            let is_met_by_one = (weight <= row.rhs() || row.relation() == Relation::AtLeast)
                && (weight >= row.rhs() || row.relation() == Relation::AtMost);
            fixed.extend((is_met_by_one != row.holds(&none)).then_some((var, is_met_by_one)));
        }
        let mut by_network = BTreeMap::<usize, Vec<_>>::new();
        self.tables
            .groups
            .queries
            .iter()
            .for_each(|&it| by_network.entry(it.1.network).or_default().push(it));
        for (place, queries) in by_network {
            let network = self.tables.groups.networks[place].clone();
            let Some(links) = links(&network) else { continue };
            let fixed = queries.iter().filter_map(|it| Some((it.0, *fixed.get(&it.0)?))).collect();
            let site = Site { place, network, links, queries, fixed };
            let measures = BTreeSet::from_iter(site.queries.iter().filter_map(|it| it.1.measure));
            let members = self.small_groups(&site, &measures)?;
            for measure in measures {
                if !self.restate_measure(&site, measure, &members)? {
                    self.relate_thresholds(&site, measure)?;
                }
            }
            self.relate_pairs(&site)?;
        }
        Ok(())
    }

    /// A forest has fewer edges than nodes, and an absent node takes at most its own edges along. That bounds the objective.
    fn bound_forests(&mut self) -> Grounded {
        let forests = self.program.graphs().iter().filter(|it| it.demand() == Demand::Acyclic);
        for graph in Vec::from_iter(forests.cloned()) {
            let (nodes, edges) = (graph.nodes().len() as i64, graph.edges().count() as i64);
            let mut surplus = Form { constant: edges - nodes + edges.min(1), ..self.new_form() };
            for (node, &present) in (0..).zip(graph.nodes()) {
                surplus
                    .add_truth(!Truth::from(present), 1 - graph.neighbours(node).len() as i64)?;
            }
            surplus.merge()?;
            self.demand_if(&[], &surplus)?;
        }
        Ok(())
    }

    fn any_of<const N: usize>(&mut self, truths: [Truth; N]) -> Grounded {
        self.some_of(&truths)
    }

    fn some_of(&mut self, truths: &[Truth]) -> Grounded {
        match truths.contains(&Truth::Known(true)) {
            true => Ok(()),
            false => self.clause(truths.iter().filter_map(|it| it.literal())),
        }
    }

    /// Gives members to the anchors whose size the rules limit, unless most cells are such.
    fn small_groups(&mut self, site: &Site, measures: &BTreeSet<usize>) -> Grounded<Members> {
        let (mut limits, num_cells) = (BTreeMap::<u32, i64>::new(), site.network.cells.len());
        for &size in measures.iter().filter(|&&it| self.tables.groups.measures[it].noun == "size") {
            if site.gates(Some(size), Question::Heavier).next().is_some() {
                return Ok(Members::new());
            }
            for (_, gate) in site
                .gates(Some(size), Question::AtLeast)
                .filter(|it| site.fixed.get(&it.0) == Some(&false))
            {
                let limit = limits.entry(gate.node).or_insert(i64::MAX);
                *limit = (gate.number - 1).min(*limit);
            }
        }
        let (mut balls, mut room) = (Vec::new(), MOST_MEMBERS_PER_CELL * num_cells);
        for (&anchor, &limit) in limits.iter().filter(|_| 2 * limits.len() <= num_cells) {
            let ball = site.ball(anchor, limit - 1);
            self.budget.spend(32 * ball.len())?;
            let Some(left) = room.checked_sub(ball.len()) else { return Ok(Members::new()) };
            room = left;
            balls.push((anchor, ball));
        }
        let mut members = Members::new();
        for (anchor, ball) in balls {
            let own = self.members(site, anchor, &ball)?;
            self.connect_members(site, &own)?;
            // A gate between two anchors is defined by either.
            let gates = own.iter().filter(|it| *it.0 != anchor).filter_map(|it| it.1.literal());
            self.tables.groups.restated.extend(gates.map(|it| it.var));
            members.insert(anchor, own);
        }
        Ok(members)
    }

    /// Whether the anchor's group holds each of these nodes, given that it holds no other.
    fn members(
        &mut self,
        site: &Site,
        anchor: u32,
        nodes: &BTreeSet<u32>,
    ) -> Grounded<BTreeMap<u32, Truth>> {
        let holds = |&node| Ok((node, self.joined(site.place, anchor, node)?));
        let members: BTreeMap<_, _> = nodes.iter().map(holds).collect::<Grounded<_>>()?;
        for (&node, &holds) in &members {
            let mut supports = vec![!holds];
            for &(next, link) in &site.links[node as usize] {
                let holds_next = members.get(&next).copied().unwrap_or(Truth::Known(false));
                self.any_of([!holds, !link, !site.present(next), holds_next])?;
                supports.push(holds_next);
            }
            if node != anchor {
                self.some_of(&supports)?;
                self.any_of([!holds, site.present(node)])?;
                self.any_of([!holds, site.present(anchor)])?;
            }
        }
        Ok(members)
    }

    fn connect_members(&mut self, site: &Site, members: &BTreeMap<u32, Truth>) -> Grounded {
        let cells = members.keys().map(|&node| site.network.cells[node as usize]).collect();
        let mut own = Network {
            cells,
            nodes: members.values().map(|it| it.literal()).collect(),
            edges: Vec::new(),
        };
        for (at, (&node, &holds)) in (0..).zip(members) {
            for &(next, link) in site.links[node as usize].iter().filter(|link| link.0 > node) {
                let Some(other) = own.node_of(site.network.cells[next as usize]) else { continue };
                if link == Truth::Known(true) {
                    own.edges.push((at, other));
                } else {
                    let joins = self
                        .truth(&Formula::all([holds, members[&next], link].map(Formula::from)))?;
                    own.attach(joins.literal(), [at, other]);
                }
            }
        }
        let cells = own.homes();
        self.add_graph(Graph::new(own.nodes, own.edges), cells)
    }

    /// Says by rows what the thresholds of a measure do, if the members of small groups tell each weight.
    fn restate_measure(
        &mut self,
        site: &Site,
        measure: usize,
        members: &Members,
    ) -> Grounded<bool> {
        let terms = self.tables.groups.measures[measure].terms.clone();
        let weights: FxHashMap<_, _> = terms.iter().map(|term| (term.0, term.2)).collect();
        let gates = site.gates(Some(measure), Question::AtLeast);
        let weighs_anchors = terms.iter().all(|term| members.contains_key(&term.0));
        if terms.iter().any(|term| term.1.is_some())
            || !weighs_anchors && !gates.clone().all(|it| members.contains_key(&it.1.node))
        {
            return Ok(false);
        }
        // For each node, the weighted nodes that its group may hold.
        let mut held = vec![Vec::new(); site.network.cells.len()];
        for (&anchor, own) in members {
            for (&node, &holds) in own {
                let (at, other) = if weighs_anchors { (node, anchor) } else { (anchor, node) };
                held[at as usize].extend(weights.get(&other).map(|&weight| (holds, weight)));
            }
        }
        for (var, gate) in gates {
            let mut lack = Form { constant: gate.number, ..self.new_form() };
            held[gate.node as usize]
                .iter()
                .try_for_each(|&(holds, weight)| lack.add_truth(holds, -weight))?;
            lack.merge()?;
            for (value, form) in [(true, lack.clone()), (false, lack.opposite())] {
                match site.fixed.get(&var) {
                    None => self.demand_if(&[Literal { var, value }], &form)?,
                    Some(&fixed) if fixed == value => self.demand_if(&[], &form)?,
                    Some(_) => {}
                }
            }
            self.tables.groups.restated.insert(var);
        }
        Ok(true)
    }

    /// Orders each node's thresholds, and passes them along the edges and through the comparisons of two weights.
    fn relate_thresholds(&mut self, site: &Site, measure: usize) -> Grounded {
        let mut levels = BTreeMap::<u32, BTreeMap<i64, Truth>>::new();
        for (var, gate) in site.gates(Some(measure), Question::AtLeast) {
            levels
                .entry(gate.node)
                .or_default()
                .insert(gate.number, site.fixed.get(&var).map_or(is(var), |&it| Truth::Known(it)));
        }
        let highest = levels
            .values()
            .filter_map(|own| own.keys().last())
            .max()
            .map_or(0, |&it| it.min(MOST_LEVELS));
        for (var, Gate { node, other, number, .. }) in site.gates(Some(measure), Question::Heavier)
        {
            let mut reaches = |pass: &mut Self, node, level| match level {
                ..1 => Ok(Some(Truth::Known(true))),
                _ if level > highest => Ok(None),
                _ => {
                    let truth = pass.gate(
                        site.place,
                        Some(measure),
                        Gate::on(Question::AtLeast, node, level),
                    )?;
                    Ok(Some(*levels.entry(node).or_default().entry(level).or_insert(truth)))
                }
            };
            for level in (0..=highest).filter(|_| highest > 0) {
                // Either the first is heavier by so much, or the second by the rest.
                for (holds, heavy, light, by) in
                    [(is(var), node, other, number), (!is(var), other, node, 1 - number)]
                {
                    if let Some((given, reached)) =
                        reaches(self, light, level)?.zip(reaches(self, heavy, level + by)?)
                    {
                        self.any_of([!holds, !given, reached])?;
                    }
                }
            }
        }
        for (&node, own) in &levels {
            let mut lower = site.present(node);
            for (level, &reached) in own {
                self.any_of([!reached, std::mem::replace(&mut lower, reached)])?;
                for &(next, link) in &site.links[node as usize] {
                    let theirs = levels.get(&next).and_then(|theirs| theirs.get(level));
                    theirs.map_or(Ok(()), |&theirs| {
                        self.any_of([!reached, !link, !site.present(next), theirs])
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Neighbours are joined by their edge. Cells that are asked about others far away become anchors.
    fn relate_pairs(&mut self, site: &Site) -> Grounded {
        let (mut partners, num_cells) = (BTreeMap::<u32, Vec<_>>::new(), site.network.cells.len());
        let restated = &self.tables.groups.restated;
        for (var, gate) in Vec::from_iter(
            site.gates(None, Question::Joined).filter(|it| !restated.contains(&it.0)),
        ) {
            let (Gate { node, other, .. }, fixed) = (gate, site.fixed.get(&var).copied());
            let mut direct =
                site.links[node as usize].iter().filter(|link| link.0 == other).peekable();
            if direct.peek().is_none() || fixed.is_some() {
                [(node, other), (other, node)]
                    .into_iter()
                    .for_each(|it| partners.entry(it.0).or_default().push((it.1, fixed)));
            }
            direct.try_for_each(|link| {
                self.any_of([!site.present(node), !link.1, !site.present(other), is(var)])
            })?;
        }
        let (mut anchors, mut is_covered) = (Vec::new(), vec![false; num_cells]);
        let mut candidates = Vec::from_iter(&partners);
        candidates.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
        for (&node, own) in candidates {
            if !is_covered[node as usize] && own.iter().any(|it| !is_covered[it.0 as usize]) {
                anchors.push(node);
                let same = own.iter().filter(|it| it.1 == Some(true)).map(|it| it.0);
                same.chain([node]).for_each(|it| is_covered[it as usize] = true);
            }
        }
        if anchors.len() > MOST_MEMBERS_PER_CELL.min(num_cells / 4) {
            return Ok(());
        }
        let everywhere = BTreeSet::from_iter(0..num_cells as u32);
        let members = anchors
            .iter()
            .map(|&anchor| self.members(site, anchor, &everywhere))
            .collect::<Grounded<Vec<_>>>()?;
        let is_apart =
            |one: &u32, other: &u32| one == other || partners[one].contains(&(*other, Some(false)));
        if anchors.iter().all(|one| anchors.iter().all(|other| is_apart(one, other))) {
            for node in &everywhere {
                let mut surplus = Form { constant: -1, ..self.new_form() };
                members.iter().try_for_each(|own| surplus.add_truth(own[node], 1))?;
                surplus.merge()?;
                self.demand_if(&[], &surplus)?;
            }
        }
        Ok(())
    }
}

/// `None` if a placement joins more than two cells, whose pairs could be very many.
fn links(network: &Network) -> Option<Links> {
    let (num_cells, mut links) = (network.cells.len(), vec![Vec::new(); network.cells.len()]);
    let mut add = |a: u32, b: u32, link| {
        links[a as usize].push((b, link));
        links[b as usize].push((a, link));
    };
    for edges in network.edges.chunk_by(|a, b| a.1 == b.1 && a.1 as usize >= num_cells) {
        match *edges {
            [(a, b)] if a != b => add(a, b, Truth::Known(true)),
            [_] => {}
            [(a, middle), (b, _)] => add(a, b, network.nodes[middle as usize].into()),
            _ => return None,
        }
    }
    Some(links)
}
