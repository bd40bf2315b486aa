"""Runs the example with a scripted model."""

import json
from pathlib import Path

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from agent import chat

BUILD = ("shell", {"command": "sh build.sh"})
CLEAR: tuple[str, dict[str, str]] = ("clear_outbox", {})


def play(calls: list[tuple[str, dict[str, str]]], choice: str) -> tuple[list[str], list[str]]:
    """Has a model make the calls, passing on any token that it gets. Returns their results, and the questions."""
    questions: list[str] = []

    def respond(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
        parts = [part for message in messages for part in message.parts]
        results = [str(part.content) for part in parts if isinstance(part, ToolReturnPart)]
        if len(results) == len(calls):
            return ModelResponse([TextPart(json.dumps(results))])
        name, arguments = calls[len(results)]
        if results and "confirm_token" in results[-1]:
            arguments = {"confirm_token": json.loads(results[-1])["confirm_token"]}
        return ModelResponse([ToolCallPart(name, arguments)])

    def ask(question: str) -> str:
        questions.append(question)
        return next(row for row in question.splitlines() if choice in row).split(":")[0]

    return json.loads(chat(FunctionModel(respond), "Go on.", ask)), questions


def test_a_saved_grant_spares_the_next_question() -> None:
    results, questions = play([BUILD], "c1: Always allow")
    assert (results, len(questions)) == (["built\n"], 1)
    assert play([BUILD], "Deny") == (["built\n"], [])


def test_a_refused_command_does_not_run() -> None:
    results, _ = play([BUILD], "Deny")
    assert json.loads(results[0])["denied_by"] == "user"
    assert not Path("build.log").exists()


def test_a_risky_call_runs_only_once_it_is_confirmed() -> None:
    play([CLEAR, CLEAR], "Deny")
    assert Path("outbox/draft").exists()
    (preview, result), (question,) = play([CLEAR, CLEAR], "c1: Allow once")
    assert json.loads(preview)["preview"] == ["outbox/draft"]
    assert "outbox/draft" in question
    assert result == "cleared"
    assert not Path("outbox/draft").exists()
