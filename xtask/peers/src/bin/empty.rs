//! The least that a hook in Rust can do: read its payload and exit.

fn main() -> std::io::Result<()> {
    std::io::read_to_string(std::io::stdin()).map(drop)
}
