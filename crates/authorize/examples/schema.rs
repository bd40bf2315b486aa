//! Prints the JSON Schema of `settings.yaml` when given `settings`, and otherwise that of `hallpass serve`.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let is_of_settings = std::env::args().nth(1).is_some_and(|name| name == "settings");
    let schema = if is_of_settings { schemars::schema_for!(authorize::Document) } else { authorize::rpc::schema() };
    writeln!(io::stdout(), "{:#}", schema.as_value())
}
