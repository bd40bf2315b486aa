//! The JSON object that an agent sends to its hook, and the trait that says how each agent's is read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use authorize::Mode;

use super::Gate;
use crate::json::Object;
use crate::tool::{InputError, Intent, KnownTool};

/// Looks up a variable in the environment of the hook.
pub(crate) type Variables = fn(&str) -> Option<OsString>;

/// How one agent talks to its hook.
pub(crate) trait Protocol: Sync {
    /// The gate of the agent's main event. It is used if a payload cannot be read or names no event.
    fn main_gate(&self) -> Gate;

    /// The gate at which this agent would send `payload`, and how sure it is that this agent sent it.
    ///
    /// Every agent is asked, because some agents also run the hooks in another's settings. `is_expected` says whether
    /// the hook was set up for this one.
    fn recognise(&self, payload: &Payload<'_>, is_expected: bool) -> Option<(Evidence, Gate)>;

    /// Whether this agent sent `payload`, whose event is not about a tool call. Only an agent that needs an answer
    /// even then has to say so.
    fn claims_other_event(&self, _payload: &Payload<'_>) -> bool {
        false
    }

    /// Whether the agent is about to ask a person a question that a [dialog](crate::dialog) of ours may take over.
    fn yields_its_question(&self, _message: &Payload<'_>) -> bool {
        false
    }

    /// The key of an answer under which the agent takes a message for the person, if it has one.
    fn message_key(&self) -> Option<&'static str> {
        None
    }

    /// Whether the agent skips a new or changed hook in silence, until the user has trusted it.
    fn skips_untrusted_hooks(&self) -> bool {
        false
    }

    /// What the agent's built-in tool with this name does.
    fn tool(&self, name: &str) -> Option<KnownTool>;

    /// What the call in `payload` would do.
    fn intent(&self, payload: &Payload<'_>) -> Result<Intent, InputError>;

    /// The project folder that the agent names, if it names one. `place` is where the call works.
    fn project(&self, _payload: &Payload<'_>, _place: Option<&Path>) -> serde_json::Result<Option<PathBuf>> {
        Ok(None)
    }
}

/// Why a payload seems to come from a certain agent. The agent with the strongest evidence, the greatest, is answered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// It has the agent's format, but other agents have copied that.
    SharedFormat,
    /// It has a field that the agent adds, with a name that others might use too, such as `timestamp`.
    CommonField,
    /// It has a field that is typical of the agent, or the hook was set up for the agent.
    Likely,
    /// It has a field or an event that no other agent has.
    Unique,
}

/// A payload, with the fields that most agents share already parsed.
pub(crate) struct Payload<'a> {
    pub(crate) fields: Object<'a>,
    pub(crate) event: Option<String>,
    pub(super) cwd: Option<PathBuf>,
    pub(crate) mode: Mode,
    variables: Option<Variables>,
}

impl<'a> Payload<'a> {
    pub(crate) fn parse(json: &'a [u8], variables: Option<Variables>) -> serde_json::Result<Self> {
        let fields: Object<'a> = serde_json::from_slice(json)?;
        let mode = match fields.get::<String>("permission_mode")?.as_deref() {
            // A permissive mode does not make us allow more. The agent itself lets through what its mode allows.
            None | Some("default" | "acceptEdits" | "auto" | "dontAsk" | "bypassPermissions") => Mode::Build,
            // A mode that we do not know is treated as the strictest one.
            Some(_) => Mode::Plan,
        };
        Ok(Self { event: fields.get("hook_event_name")?, cwd: fields.get("cwd")?, mode, fields, variables })
    }

    /// The environment variable `name`, as the agent set it for the hook.
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        self.variables?(name)
    }

    /// The string under `key`, which the call must have.
    pub(crate) fn text(&self, key: &'static str) -> Result<String, InputError> {
        self.fields.get(key)?.ok_or(InputError::Missing(key))
    }

    /// Reads the call in the usual fields, `tool_name` and `tool_input`.
    pub(crate) fn tool_call(&self, sender: &dyn Protocol) -> Result<Intent, InputError> {
        Intent::read(sender, &self.text("tool_name")?, self.fields.raw("tool_input"))
    }
}
