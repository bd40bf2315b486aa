#![doc = include_str!("../README.md")]

mod confinement;
mod error;
#[cfg(target_os = "linux")]
mod linux;
// Tests build this part everywhere, so that a change made on Linux cannot leave it broken.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(not(target_os = "macos"), expect(dead_code))]
mod macos;
mod paths;
mod relay;
mod scratch;

pub use confinement::{Confined, Confinement, launch_test};
pub use error::Error;
pub use paths::system_paths;

#[cfg(target_os = "linux")]
use linux as platform;
#[cfg(target_os = "macos")]
use macos as platform;
