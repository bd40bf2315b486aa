"""Checks the published schemas against what the binary reads and writes."""

import json
from pathlib import Path
from subprocess import PIPE, Popen, run
from typing import Any

import pytest
from jsonschema import Draft202012Validator


def validator(name: str) -> Draft202012Validator:
    return Draft202012Validator(json.loads((Path(__file__).parents[2] / f"schemas/{name}.json").read_text()))


def test_every_message_fits_the_protocol_schema(project: Path) -> None:
    protocol = validator("serve")
    with Popen(["hallpass", "serve", "--audit"], stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as server:

        def call(method: str, ending: str = "result", **params: object) -> Any:
            assert server.stdin
            assert server.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, **({"params": params} if params else {})}
            protocol.validate(message)
            print(json.dumps(message), file=server.stdin)
            while "id" not in (response := json.loads(server.stdout.readline())):
                protocol.validate(response)
            protocol.validate(response)
            return response[ending]

        call("decide", command="ls", run={"mode": "plan"})
        (project / ".env").write_text("KEY=1")
        assert call("decide", command="grep -r KEY .", run={"applies_mends": True})["mends"]
        call("decide", file={"read": "~/.ssh/id_rsa"})
        call("decide", tool={"name": "pay", "risk": {"labels": ["billing"]}})
        question = call("decide_batch", requests=[{"command": "make"}, {"web_fetch": "https://docs.rs"}])["question"]
        call("offers", question=question["id"])
        call("answer", question=call("store", question=question["id"])["stored"], choice="c1")
        call("cancel", question=question["id"])
        call("cancel", "error", question=question["id"])
        call("revoke", rule=call("rules")["rules"][0]["rule"])
        group = call("decide_each", requests=[{"delegate": {"writes": [str(project / "a")]}}])
        call("answer_each", group=group["group"], answers=[{"question": group["questions"][0]["id"], "choice": "c1"}])
        call("child_run", name="reader")
        call("start_in", cwd=str(project))
        call("new_turn")
    for params in [{}, {"command": 1}, {"command": "ls", "mod": "plan"}, {"command": "ls", "run": {"mod": "plan"}}]:
        assert not protocol.is_valid({"jsonrpc": "2.0", "id": 1, "method": "decide", "params": params})


@pytest.mark.parametrize(
    ("settings", "is_valid"),
    [
        ({"version": 1, "allow": ["make :*", {"subject": "read*", "path_scope": "~/notes"}], "ask": None}, True),
        ({"blocked_paths": ["*.pem"], "unguarded": ["lost-work"], "audit": "full", "open_read": True}, True),
        ({"alow": ["make"]}, False),
        ({"deny": [{"subject": "make", "path": "docs"}]}, False),
        ({"version": 2}, False),
    ],
)
def test_the_settings_schema_agrees_with_the_binary(project: Path, settings: Any, is_valid: bool) -> None:
    file = project.parent / ".config/hallpass/settings.yaml"
    file.parent.mkdir(parents=True)
    file.write_text(json.dumps(settings))
    assert validator("settings").is_valid(settings) == is_valid
    assert (run(["hallpass", "check", "ls"], capture_output=True, check=False).returncode == 0) == is_valid
