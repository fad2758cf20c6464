//! All of gridproof that deals with other processes: their supervision, engines in a child, outside
//! solvers and their formats, VeriPB and Slurm.
//!
//! This crate is internal. Depend on `gridproof`, which promises compatibility.

pub mod export;
pub mod isolate;
pub mod outside;
pub mod slurm;
pub mod supervisor;
pub mod veripb;
