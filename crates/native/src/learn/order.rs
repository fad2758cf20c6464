//! Orders the variables by how active they have been in recent conflicts.

const ABSENT: u32 = u32::MAX;

/// A binary heap whose keys can rise.
pub(super) struct Order {
    heap: Vec<u32>,
    places: Vec<u32>,
    activities: Vec<f64>,
    increment: f64,
}

impl Order {
    pub fn new(num_vars: usize) -> Self {
        let all = || (0..num_vars as u32).collect();
        Self { heap: all(), places: all(), activities: vec![0.0; num_vars], increment: 1.0 }
    }

    pub fn add_var(&mut self) {
        self.places.push(ABSENT);
        self.activities.push(0.0);
        self.insert(self.places.len() - 1);
    }

    pub fn bump(&mut self, var: usize) {
        self.activities[var] += self.increment;
        if self.places[var] != ABSENT {
            self.lift(self.places[var] as usize, var as u32);
        }
    }

    /// Makes later bumps count for more.
    pub fn decay(&mut self) {
        self.increment *= 1.05;
        if self.increment > 1e100 {
            self.activities.iter_mut().for_each(|activity| *activity *= 1e-100);
            self.increment *= 1e-100;
        }
    }

    pub fn insert(&mut self, var: usize) {
        if self.places[var] == ABSENT {
            self.heap.push(var as u32);
            self.lift(self.heap.len() - 1, var as u32);
        }
    }

    pub fn first(&self) -> Option<usize> {
        self.heap.first().map(|&var| var as usize)
    }

    pub fn pop(&mut self) {
        let (Some(top), Some(last)) = (self.heap.first().copied(), self.heap.pop()) else { return };
        if top != last {
            let mut hole = 0;
            while let Some(&left) = self.heap.get(2 * hole + 1) {
                let right = self.heap.get(2 * hole + 2);
                let go_right = right.is_some_and(|&right| self.is_above(right, left));
                let child = 2 * hole + 1 + usize::from(go_right);
                if !self.is_above(self.heap[child], last) {
                    break;
                }
                self.put(hole, self.heap[child]);
                hole = child;
            }
            self.put(hole, last);
        }
        self.places[top as usize] = ABSENT;
    }

    fn lift(&mut self, mut hole: usize, var: u32) {
        while hole > 0 && self.is_above(var, self.heap[(hole - 1) / 2]) {
            self.put(hole, self.heap[(hole - 1) / 2]);
            hole = (hole - 1) / 2;
        }
        self.put(hole, var);
    }

    pub fn is_above(&self, one: u32, other: u32) -> bool {
        self.activities[one as usize] > self.activities[other as usize]
    }

    fn put(&mut self, place: usize, var: u32) {
        self.heap[place] = var;
        self.places[var as usize] = place as u32;
    }
}
