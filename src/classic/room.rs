//! Makes WebAssembly's memory grow in few steps.
//!
//! The allocator asks for no more than each allocation needs, and V8 answers each growth of a large
//! memory with a full garbage collection. Growing a block at a time cost more than training did.

/// Gives the allocator `bytes` that it can hand out without growing.
#[cfg(target_arch = "wasm32")]
pub fn make_room(bytes: usize) {
    const PAGE_BYTES: usize = 65_536;
    const MOST_SPARE_PAGES: usize = 1_024;
    // The allocator keeps what is freed. A failure is left to the allocations that follow.
    let reserve = |bytes| {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(bytes).ok();
        std::hint::black_box(&room);
    };
    let pages = core::arch::wasm32::memory_size::<0>;
    let before = pages();
    reserve(bytes);
    if pages() > before {
        // More models may follow, and a page takes no real memory until it is written to.
        reserve(bytes + (before / 2).min(MOST_SPARE_PAGES) * PAGE_BYTES);
    }
}

/// Other targets' allocators need no help.
#[cfg(not(target_arch = "wasm32"))]
pub fn make_room(_bytes: usize) {}
