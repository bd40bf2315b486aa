//! Agents start the binary before every tool call, so it is linked to leave the loader little to do.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key, value| env::var(key).is_ok_and(|values| values.split(',').any(|found| found == value));
    let is_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    let is_static = has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if !is_glibc || is_static {
        return;
    }
    // As `gcc -static-libgcc` links them, so that `libgcc_s.so` is not loaded.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    println!("cargo::rustc-link-lib=static:-bundle=gcc");
}
