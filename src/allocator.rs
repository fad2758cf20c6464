//! The binary's allocator: the system's, asked to back large blocks with huge pages. On a board of a
//! million cells, faults on small pages are a large share of the time.
//!
//! As `gridproof veripb` it is mimalloc instead, as in VeriPB's own binary.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;
const PAGE: usize = 4 << 10;
/// Smaller blocks come from the heap, where a later block can reuse their pages.
const OWN_MAPPING: usize = 32 << 20;
/// The heap grows in such steps, and is advised that far ahead: advice comes too late for a page in use.
const HEAP_STEP: usize = 16 << 20;
const KEPT_FREE: usize = 128 << 20;

/// Makes the system's allocator keep large blocks side by side.
pub fn prepare() {
    let settings = [
        (libc::M_MMAP_THRESHOLD, OWN_MAPPING),
        (libc::M_TOP_PAD, HEAP_STEP),
        (libc::M_TRIM_THRESHOLD, KEPT_FREE),
    ];
    let space = rustix::process::getrlimit(rustix::process::Resource::As).current;
    // Each thread's own arena would reserve 64 MB of what `ulimit -v` allows.
    let one_arena = space.map(|_| (libc::M_ARENA_MAX, 1));
    for (setting, bytes) in settings.into_iter().chain(one_arena) {
        // SAFETY: these settings may change at any time.
        unsafe { libc::mallopt(setting, bytes as libc::c_int) };
    }
}

struct HugePages;

#[cfg(not(feature = "veripb"))]
#[global_allocator]
static ALLOCATOR: HugePages = HugePages;

#[cfg(feature = "veripb")]
mod by_command {
    use std::alloc::{GlobalAlloc, Layout};
    use std::ffi::{CStr, c_char, c_int};
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use mimalloc::MiMalloc;

    use super::HugePages;

    static IS_CHECKER: AtomicBool = AtomicBool::new(false);

    /// glibc calls it with the arguments before `main`, and so before anything is allocated.
    #[used]
    #[unsafe(link_section = ".init_array")]
    static CHOOSE: extern "C" fn(c_int, *const *const c_char) = choose;

    extern "C" fn choose(count: c_int, arguments: *const *const c_char) {
        // SAFETY: there are `count` arguments, each a C string.
        IS_CHECKER
            .store(count > 1 && unsafe { CStr::from_ptr(*arguments.add(1)) } == c"veripb", Relaxed);
    }

    struct ByCommand;

    #[global_allocator]
    static ALLOCATOR: ByCommand = ByCommand;

    macro_rules! chosen {
        ($($call:tt)*) => {
            unsafe { if IS_CHECKER.load(Relaxed) { MiMalloc.$($call)* } else { HugePages.$($call)* } }
        };
    }

    // SAFETY: the choice never changes, so each block goes back to the allocator that it came from.
    unsafe impl GlobalAlloc for ByCommand {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            chosen!(alloc(layout))
        }

        unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
            chosen!(alloc_zeroed(layout))
        }

        unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
            chosen!(realloc(block, layout, size))
        }

        unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
            chosen!(dealloc(block, layout))
        }
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        let lead = block.addr() % PAGE;
        let span = lead + size + if size < OWN_MAPPING { HEAP_STEP } else { 0 };
        // SAFETY: the advice changes no contents, and where the kernel refuses it nothing happens.
        unsafe { libc::madvise(block.wrapping_sub(lead).cast(), span, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: each call goes to `System` as it came, and its result is returned as it is.
unsafe impl GlobalAlloc for HugePages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
