//! Agents start the binary before every tool call, so we link it in a way that makes it quick to load.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key, value| env::var(key).is_ok_and(|values| values.split(',').any(|found| found == value));
    let is_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    let is_static = has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if !is_glibc || is_static {
        return;
    }
    // Link these statically, as `gcc -static-libgcc` does, so that `libgcc_s.so` need not be loaded.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    println!("cargo::rustc-link-lib=static:-bundle=gcc");
}
