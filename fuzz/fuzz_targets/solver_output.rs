//! Any bytes as an outside solver's output, and as the file that defines such solvers.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for num_vars in [0, 4] {
        gridproof::engine::read_as_solver_output(bytes, num_vars);
    }
});
