//! Asking the user, through elicitation.

use rmcp::model::{
    ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationCapability, ElicitationSchema,
    InputRequest, InputRequiredResult, InputResponses, ProtocolVersion,
};
use rmcp::service::{RequestContext, RoleServer};
use safety_tokens::Token;

use crate::plan::Plan;

/// Names both the question and its one field.
const DELETE: &str = "delete";

/// How a client can be made to ask its user.
pub(crate) enum Channel {
    /// The server returns the question, and the client repeats the call with the answer.
    Retry,
    /// Before protocol 2026-07-28, the server sends a request of its own and waits.
    Request,
}

impl Channel {
    pub(crate) fn offered_by(client: &RequestContext<RoleServer>) -> Option<Self> {
        client.client_capabilities()?.elicitation.filter(ElicitationCapability::supports_form)?;
        let retries = client.protocol_version() >= Some(ProtocolVersion::V_2026_07_28);
        Some(if retries { Self::Retry } else { Self::Request })
    }
}

pub(crate) fn question(plan: &Plan<'_>) -> ElicitRequestParams {
    // Quoting keeps a name with control characters from passing as part of the question.
    let names: Vec<_> = plan.files().iter().map(|file| &file.name).collect();
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: format!("Delete these files for good? {names:?}"),
        requested_schema: ElicitationSchema::builder().required_bool(DELETE).build_unchecked(),
    }
}

/// The client sends `state` back with the answer.
pub(crate) fn input_required(plan: &Plan<'_>, state: &Token) -> InputRequiredResult {
    let request = InputRequest::Elicitation(ElicitRequest::new(question(plan)));
    InputRequiredResult::new(Some([(DELETE.into(), request)].into()), Some(state.expose().into()))
}

pub(crate) fn answer_in(responses: Option<InputResponses>) -> Option<ElicitResult> {
    serde_json::from_value(responses?.remove(DELETE)?).ok()
}

pub(crate) fn is_yes(answer: &ElicitResult) -> bool {
    answer.action == ElicitationAction::Accept && answer.content.as_ref().is_some_and(|form| form[DELETE] == true)
}
