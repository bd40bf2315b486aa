//! The least of each maker's model API that its agent accepts.

use serde_json::{Value, json};

/// A format in which an agent talks to its model.
#[derive(Clone, Copy)]
pub(super) enum Api {
    Messages,
    Responses,
    ChatCompletions,
    Gemini,
}

/// What the model says next.
pub(super) enum Reply {
    Call { number: usize, tool: &'static str, arguments: Value },
    Text(&'static str),
}

impl Api {
    /// The results of the tool calls in a request.
    pub(super) fn results(self, request: &Value) -> Vec<String> {
        let found: Vec<&Value> = match self {
            Self::Messages => {
                let blocks = items(&request["messages"]).flat_map(|message| items(&message["content"]));
                blocks.filter(|block| block["type"] == "tool_result").map(|block| &block["content"]).collect()
            }
            Self::Responses => items(&request["input"])
                .filter(|item| item["type"] == "function_call_output")
                .map(|item| &item["output"])
                .collect(),
            Self::ChatCompletions => items(&request["messages"])
                .filter(|message| message["role"] == "tool")
                .map(|message| &message["content"])
                .collect(),
            Self::Gemini => {
                let parts = items(&request["contents"]).flat_map(|content| items(&content["parts"]));
                parts.filter_map(|part| part.get("functionResponse")).map(|call| &call["response"]).collect()
            }
        };
        found.into_iter().map(|result| result.as_str().map_or_else(|| result.to_string(), str::to_owned)).collect()
    }

    /// The content type and the body that answer `request`, which was sent to `url`.
    pub(super) fn write(self, url: &str, request: &Value, reply: &Reply) -> (&'static str, String) {
        let events = match self {
            Self::Messages => messages(reply),
            Self::Responses => responses(reply),
            Self::ChatCompletions => chat_completions(reply),
            Self::Gemini => vec![gemini(reply)],
        };
        if request["stream"] != true && !url.contains("alt=sse") {
            let whole = if matches!(self, Self::Gemini) { gemini(reply) } else { json!({}) };
            return ("application/json", whole.to_string());
        }
        let write = |event: &Value| match event["type"].as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        let end = matches!(self, Self::ChatCompletions).then(|| "data: [DONE]\n\n".to_owned());
        ("text/event-stream", events.iter().map(write).chain(end).collect())
    }
}

fn messages(reply: &Reply) -> Vec<Value> {
    let (id, block, delta, stop) = match reply {
        Reply::Call { number, tool, arguments } => (
            format!("msg_{number}"),
            json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": tool, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            "tool_use",
        ),
        Reply::Text(text) => (
            "msg_end".to_owned(),
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message =
        json!({"id": id, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(reply: &Reply) -> Vec<Value> {
    let item = match reply {
        Reply::Call { number, tool, arguments } => {
            json!({"type": "function_call", "call_id": format!("call_{number}"), "name": tool, "arguments": arguments.to_string()})
        }
        Reply::Text(text) => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
    };
    vec![
        json!({"type": "response.created", "response": {"id": "r"}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "r"}}),
    ]
}

fn chat_completions(reply: &Reply) -> Vec<Value> {
    let (delta, finish) = match reply {
        Reply::Call { number, tool, arguments } => {
            let function = json!({"name": tool, "arguments": arguments.to_string()});
            let call = json!({"index": 0, "id": format!("call_{number}"), "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
        Reply::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
    };
    let chunk = |delta, finish: Option<&str>| {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
        json!({"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "scripted", "choices": [choice]})
    };
    vec![chunk(delta, None), chunk(json!({}), Some(finish))]
}

fn gemini(reply: &Reply) -> Value {
    let part = match reply {
        Reply::Call { tool, arguments, .. } => json!({"functionCall": {"name": tool, "args": arguments}}),
        Reply::Text(text) => json!({"text": text}),
    };
    json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]})
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
