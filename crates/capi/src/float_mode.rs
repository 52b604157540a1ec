//! A C program may trap on floating-point exceptions, or round in another way. The engine computes infinities in lanes
//! that it then discards, and equal bits need rounding to the nearest.

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// MXCSR with every exception masked. Its lowest six bits only record them.
    pub const DEFAULT: u32 = 0x1F80;
    pub const CONTROLS: u32 = !0x3F;

    pub fn get() -> u32 {
        let mut mode = 0;
        // SAFETY: it writes four bytes there.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut mode, options(nostack)) };
        mode
    }

    pub fn set(mode: u32) {
        // SAFETY: the mode is the one that Rust assumes, or the caller's own as the call returns.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const mode, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// FPCR.
    pub const DEFAULT: u64 = 0;
    pub const CONTROLS: u64 = !0;

    pub fn get() -> u64 {
        let mode;
        // SAFETY: it only reads the register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
        mode
    }

    pub fn set(mode: u64) {
        // SAFETY: the mode is the one that Rust assumes, or the caller's own as the call returns.
        unsafe { asm!("msr fpcr, {}", in(reg) mode, options(nostack)) };
    }
}

/// Threads that `call` starts inherit the mode. It must not unwind.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn with_default_floats<T>(call: impl FnOnce() -> T) -> T {
    // The compiler may move arithmetic past a change of mode, but not out of a call.
    #[inline(never)]
    fn apart<T>(call: impl FnOnce() -> T) -> T {
        call()
    }

    let callers = register::get();
    let differs = callers & register::CONTROLS != register::DEFAULT;
    if differs {
        register::set(register::DEFAULT);
    }
    let result = apart(call);
    if differs {
        register::set(callers);
    }
    result
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn with_default_floats<T>(call: impl FnOnce() -> T) -> T {
    call()
}
