//! `mcp-example FOLDER` serves one tool over stdio, which deletes files in that folder.
//!
//! A dry run returns a preview and a token. The token runs that very call, once. It shows only
//! that the preview was fetched, so where the client can ask its user, the server has it ask.

mod consent;
mod plan;
mod server;

use anyhow::{Context, Result, ensure};
use rmcp::ServiceExt;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: mcp-example FOLDER")?;
    let folder = std::path::absolute(folder)?;
    ensure!(folder.is_dir(), "{} is not a folder", folder.display());
    server::Server::new(folder).serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}
