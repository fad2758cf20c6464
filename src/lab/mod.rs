//! Generated boards, experiments, their reports, and stress tests.
