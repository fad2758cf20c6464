//! All of gridproof that deals with other processes: their supervision, engines in a child, outside
//! solvers and their formats, VeriPB, Slurm, and the folders that processes share.
//!
//! This crate is internal. Depend on `gridproof`, which promises compatibility.

pub mod batch;
pub mod export;
pub mod files;
pub mod isolate;
pub mod outside;
pub mod slurm;
pub mod supervisor;
pub mod veripb;
