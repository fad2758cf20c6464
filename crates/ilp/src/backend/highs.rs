//! HiGHS, which is C++. good_lp builds the model, and a callback of the C interface listens and stops.

use std::ffi::{CStr, c_char, c_int, c_void};

use gridproof_program::{Limit, Request};
use highs_sys as sys;

use super::{Abort, Exchange, Job, Magnitude, Optimum};

/// With weights of 1 and 10⁷ side by side, HiGHS calls wrong solutions optimal, whatever its tolerances.
/// Its tolerance of 10⁻⁸ must stay far below 1 when summed over a row, yet above the cost's round-off,
/// as it is all the margin that a better node gets. A block past this goes to microlp.
pub(super) const LARGEST: Magnitude = Magnitude { number: 10_000, sum: 10_000_000 };
/// On a model below this size, the feasibility jump heuristic takes longer than all the rest.
const SMALL_MODEL: usize = 2000;

pub(super) fn version() -> String {
    // SAFETY: it returns a static string.
    format!("HiGHS {}", unsafe { CStr::from_ptr(sys::Highs_version()) }.to_string_lossy())
}

struct Session<'s, 'a, 'l> {
    exchange: &'s mut Exchange<'a, 'l>,
    request: &'s Request<'s>,
}

/// # Safety
/// `session` is a live [`Session`] that nothing else is using, and the rest is as HiGHS passes it.
unsafe extern "C" fn callback(
    kind: c_int,
    _message: *const c_char,
    out: *const sys::HighsCallbackDataOut,
    reply: *mut sys::HighsCallbackDataIn,
    session: *mut c_void,
) {
    // SAFETY: as above.
    let (session, out, reply) =
        unsafe { (&mut *session.cast::<Session<'_, '_, '_>>(), &*out, reply.as_mut()) };
    let width = session.exchange.model.width();
    if kind == sys::kHighsCallbackMipImprovingSolution {
        if out.mip_solution_size as usize >= width {
            // SAFETY: the solution has that many values.
            let values = unsafe { std::slice::from_raw_parts(out.mip_solution, width) };
            // Only the last solution has to hold exactly.
            let _ = session.exchange.round(values.iter().copied());
        }
        return;
    }
    if kind == sys::kHighsCallbackMipInterrupt {
        session.exchange.dual_bound(out.mip_dual_bound);
    }
    if let Some(reply) = reply {
        reply.user_interrupt = session.request.should_stop().into();
    }
}

pub(super) fn optimise(exchange: &mut Exchange<'_, '_>, job: &mut Job<'_>) -> Optimum {
    let failed = |cause: String| Abort::Failed(format!("HiGHS: {cause}"));
    let problem = exchange.formulate(good_lp::highs);
    let mut highs = problem.try_into_inner().map_err(|cause| failed(cause.to_string()))?;
    // The default gap can hide a whole piece.
    highs.set_option("mip_rel_gap", 0.0);
    highs.set_option("threads", 1);
    highs.set_option("random_seed", (job.request.seed % (1 << 31)) as i32);
    if !job.options.backend_presolve {
        highs.set_option("presolve", "off");
    }
    highs.set_option("mip_feasibility_tolerance", 1e-8);
    highs.set_option("mip_heuristic_run_feasibility_jump", exchange.model.size() >= SMALL_MODEL);
    if let Some(deadline) = job.request.deadline {
        let left = deadline.saturating_duration_since(std::time::Instant::now());
        highs.set_option("time_limit", left.as_secs_f64());
    }

    let mut session = Session { exchange, request: job.request };
    // SAFETY: the session outlives the solver, which calls back on this thread only while it runs.
    unsafe {
        sys::Highs_setCallback(highs.as_mut_ptr(), Some(callback), (&raw mut session).cast());
        sys::Highs_startCallback(highs.as_mut_ptr(), sys::kHighsCallbackMipImprovingSolution);
        sys::Highs_startCallback(highs.as_mut_ptr(), sys::kHighsCallbackMipInterrupt);
    }
    let solved = highs.try_solve().map_err(|status| failed(format!("{status:?}")))?;
    job.stats.add("nodes", solved.int_info_value(c"mip_node_count").map_or(0, |n| n.max(0) as u64));
    // SAFETY: the pointer is the live solver's.
    match unsafe { sys::Highs_getModelStatus(solved.as_ptr()) } {
        sys::MODEL_STATUS_OPTIMAL => {
            let cost = session.exchange.round(solved.get_solution().columns().iter().copied())?;
            session.exchange.conclude(cost)
        }
        sys::MODEL_STATUS_INFEASIBLE => Ok(None),
        sys::MODEL_STATUS_REACHED_TIME_LIMIT | sys::MODEL_STATUS_REACHED_INTERRUPT => {
            Err(Abort::Limit(Limit::Time))
        }
        sys::MODEL_STATUS_REACHED_MEMORY_LIMIT => Err(Abort::Limit(Limit::Memory)),
        _ => Err(failed(format!("{:?}", solved.status()))),
    }
}
