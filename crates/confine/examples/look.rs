//! Runs a command so that it can only look at the current folder, less its `.env`.
//!
//! ```sh
//! cargo run -p hallpass-confine --example look -- sh -c 'ls; touch new'
//! ```

use std::env;
use std::error::Error;

use confine::{Confinement, system_paths};

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = env::args_os().skip(1);
    let program = words.next().ok_or("usage: look PROGRAM [ARGUMENT]...")?;
    let here = env::current_dir()?;
    let confinement = Confinement::new().read(system_paths()).exclude([here.join(".env")]).read([here]);
    match confinement.exec(program, |command| command.args(words))? {}
}
