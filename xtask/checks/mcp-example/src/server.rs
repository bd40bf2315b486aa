//! Preview, confirm, ask, run.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitResult, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, RoleServer};
use rmcp::{ErrorData, ServerHandler};
use safety_tokens::{Confirmed, Risk, Token, TokenStore};
use serde_json::json;

use crate::consent::{self, Channel};
use crate::plan::{Arguments, Plan, TOOL};

pub(crate) struct Server {
    folder: PathBuf,
    risk: Risk,
    tokens: TokenStore,
}

impl Server {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, risk: Risk::new().with_destructive(true), tokens: TokenStore::new() }
    }

    async fn delete_files(
        &self,
        call: CallToolRequestParams,
        client: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse> {
        let arguments: Arguments =
            serde_json::from_value(call.arguments.unwrap_or_default().into()).context("the arguments are not valid")?;
        if arguments.dry_run {
            return self.preview(&arguments);
        }
        if let Some(state) = call.request_state {
            let answer = consent::answer_in(call.input_responses);
            return self.act_on_answer(&arguments, &state.into(), answer.as_ref());
        }
        let token = arguments.confirm_token.as_ref().context(
            "this tool is destructive; call it with dry_run: true, review the preview, \
             and call it again with the confirm_token",
        )?;
        let plan = self.plan(&arguments)?;
        // Redeeming comes first, so that nobody is asked about a call that cannot run.
        let proof = self.tokens.redeem(token, &plan.payload())?;
        let Some(channel) = Channel::offered_by(client) else {
            return run(plan, proof);
        };
        // People take time, and the folder may change meanwhile. A second token covers the wait.
        let state = self.tokens.issue(&plan.answer_payload())?.token;
        match channel {
            Channel::Retry => Ok(consent::input_required(&plan, &state).into()),
            Channel::Request => {
                let answer = client.peer.create_elicitation(consent::question(&plan)).await;
                self.act_on_answer(&arguments, &state, answer.ok().as_ref())
            }
        }
    }

    fn preview(&self, arguments: &Arguments) -> Result<CallToolResponse> {
        let plan = self.plan(arguments)?;
        let issued = self.tokens.issue(&plan.payload())?;
        let reply = json!({
            "would_delete": plan.files(),
            "confirm_token": issued.token,
            "expires_in_seconds": TokenStore::DEFAULT_LIFETIME.as_secs(),
        });
        Ok(CallToolResult::structured(reply).into())
    }

    fn act_on_answer(
        &self,
        arguments: &Arguments,
        state: &Token,
        answer: Option<&ElicitResult>,
    ) -> Result<CallToolResponse> {
        let plan = self.plan(arguments)?;
        // A refusal spends the state too, so it cannot be followed by a yes.
        let proof = self.tokens.redeem(state, &plan.answer_payload());
        ensure!(answer.is_some_and(consent::is_yes), "the user did not agree; nothing is deleted");
        run(plan, proof?)
    }

    fn plan(&self, arguments: &Arguments) -> Result<Plan<'_>> {
        Plan::new(&self.folder, &self.risk, arguments)
    }
}

fn run(plan: Plan<'_>, proof: Confirmed) -> Result<CallToolResponse> {
    Ok(CallToolResult::structured(json!({"deleted": plan.carry_out(proof)?})).into())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_BIN_NAME"), env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let description = "Deletes files by the end of their names. Needs a dry run first.";
        let tool = Tool::new(TOOL, description, JsonObject::new())
            .with_input_schema::<Arguments>()
            .annotate(ToolAnnotations::new().destructive(true).open_world(false));
        Ok(ListToolsResult::with_all_items(vec![tool]))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        client: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if call.name != TOOL {
            return Err(ErrorData::invalid_params(format!("the only tool is {TOOL}"), None));
        }
        // A refusal is a result, not a protocol error, so that the model reads what to do next.
        Ok(self
            .delete_files(call, &client)
            .await
            .unwrap_or_else(|refusal| CallToolResult::error(vec![ContentBlock::text(format!("{refusal:#}"))]).into()))
    }
}
