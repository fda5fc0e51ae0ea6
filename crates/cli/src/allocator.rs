//! The allocator. Each step of a model takes large buffers, which the system's would map afresh.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Stops returning freed memory to the system, for work that will need it all again at once.
pub fn keep_freed_memory() {
    // mimalloc's `mi_option_purge_delay`, which its bindings do not name.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    const NEVER: std::ffi::c_long = -1;
    // SAFETY: it stores one number, and the other threads are idle.
    #[allow(unsafe_code)]
    unsafe {
        libmimalloc_sys::mi_option_set(PURGE_DELAY, NEVER);
    }
}
