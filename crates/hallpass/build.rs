//! Agents start the binary before every tool call, so we link it in a way that makes it quick to load.
//!
//! Loading the C library takes a quarter of a hook call. Cargo has no setting with which a package could ask for a static
//! link, so this script arranges one where the system has the files for it. The binary is still placed at random.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Set this variable to link the C library dynamically all the same, as a distribution would.
const OPT_OUT: &str = "HALLPASS_DYNAMIC";

/// The shared libraries that Rust's standard library asks for.
const SHARED: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    let has = |key, value| env::var(key).is_ok_and(|values| values.split(',').any(|found| found == value));
    let is_glibc = has("CARGO_CFG_TARGET_OS", "linux") && has("CARGO_CFG_TARGET_ENV", "gnu");
    let is_native = env::var_os("HOST") == env::var_os("TARGET") && env::var_os("RUSTC_LINKER").is_none();
    let is_wanted = env::var_os(OPT_OUT).is_none() && !has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if !(is_glibc && is_native && is_wanted && ["libc.a", "libm.a", "rcrt1.o"].into_iter().all(is_installed)) {
        return Ok(());
    }
    // The linker looks in this folder first, and takes each of these scripts for the shared library of its name.
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    for name in SHARED {
        fs::write(folder.join(format!("lib{name}.so")), "GROUP(-l:libm.a -l:libc.a -l:libgcc.a -l:libgcc_eh.a)\n")?;
    }
    println!("cargo::rustc-link-arg-bins=-L{}", folder.display());
    println!("cargo::rustc-link-arg-bins=-static-pie");
    Ok(())
}

/// Whether the C compiler, which does the linking, can find `file`.
fn is_installed(file: &str) -> bool {
    let answer = Command::new("cc").arg(format!("-print-file-name={file}")).output();
    answer.is_ok_and(|answer| Path::new(String::from_utf8_lossy(&answer.stdout).trim()).is_absolute())
}
