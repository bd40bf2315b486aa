"""A Pydantic AI agent whose tools ask Hallpass first. Run it as `python agent.py MODEL PROMPT`."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen, run
from typing import Any

from pydantic_ai import Agent
from pydantic_ai.models import Model


def chat(model: Model | str, prompt: str, ask: Callable[[str], str] = input) -> str:
    def call(method: str, **params: object) -> Any:
        assert server.stdin
        assert server.stdout
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
        response = json.loads(server.stdout.readline())
        if "error" in response:
            raise RuntimeError(response["error"]["message"])
        for notice in response["result"].get("notices", []):
            print(notice, file=sys.stderr)
        return response["result"]

    def refusal(**request: object) -> str | None:
        """What to tell the model, or None if the request may run."""
        result = call("decide", **request)
        if question := result.get("question"):
            menu = [f"{choice['id']}: {choice['label']}" for choice in question["choices"]]
            choice = ask("\n".join([question["text"], *menu, "> "]))
            result = call("answer", question=question["id"], choice=choice)
        return None if result["decision"] == "allow" else str(result["envelope"])

    agent = Agent(model)

    @agent.tool_plain(sequential=True)
    def shell(command: str) -> str:
        """Run a shell command."""
        return refusal(command=command) or run(["bash", "-c", command], stdout=PIPE, stderr=STDOUT, text=True).stdout

    @agent.tool_plain(sequential=True)
    def clear_outbox(confirm_token: str = "") -> str:
        """Delete the unsent mail. The first call gives a preview and a token."""
        mail = sorted(str(path) for path in Path("outbox").iterdir())
        arguments, risk = {"confirm_token": confirm_token}, {"destructive": True}
        if denial := refusal(tool={"name": "clear_outbox", "arguments": arguments, "risk": risk, "preview": mail}):
            return denial
        for path in mail:
            Path(path).unlink()
        return "cleared"

    with Popen(["hallpass", "serve"], stdin=PIPE, stdout=PIPE, encoding="utf-8", bufsize=1) as server:
        return agent.run_sync(prompt).output


if __name__ == "__main__":
    print(chat(sys.argv[1], sys.argv[2]))
