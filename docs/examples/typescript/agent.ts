// An agent on the Vercel AI SDK whose tools ask Hallpass first. `ask` shows a question, and gives a choice's id.
import { spawn, spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { generateText, type LanguageModel, stepCountIs, tool } from "ai";
import { z } from "zod";

export type Question = { id: string; text: string; choices: { id: string; label: string }[] };
type Result = { decision: "allow" } | { decision: "deny"; envelope: string } | { decision: "ask"; question: Question };
type Response = { result: Result & { notices?: string[] } } | { error: { message: string } };

export async function chat(model: LanguageModel, prompt: string, ask: (question: Question) => Promise<string>) {
  const server = spawn("hallpass", ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();

  // Responses come in the order of the calls, so tools that run in parallel each get their own.
  async function call(method: string, params: object): Promise<Result> {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
    const response: Response = JSON.parse((await lines.next()).value);
    if ("error" in response) throw new Error(response.error.message);
    for (const notice of response.result.notices ?? []) console.warn(notice);
    return response.result;
  }

  async function permitted(request: object, run: () => string): Promise<string> {
    let result = await call("decide", request);
    while (result.decision === "ask") {
      result = await call("answer", { question: result.question.id, choice: await ask(result.question) });
    }
    return result.decision === "allow" ? run() : result.envelope;
  }

  const shell = tool({
    description: "Run a shell command.",
    inputSchema: z.object({ command: z.string() }),
    execute: ({ command }) => permitted({ command }, () => spawnSync("bash", ["-c", command]).output.join("")),
  });
  const clear_outbox = tool({
    description: "Delete the unsent mail. The first call gives a preview and a token.",
    inputSchema: z.object({ confirm_token: z.string().optional() }),
    execute: (input) => {
      const preview = readdirSync("outbox").map((name) => `outbox/${name}`);
      const request = { tool: { name: "clear_outbox", arguments: input, risk: { destructive: true }, preview } };
      return permitted(request, () => {
        for (const path of preview) rmSync(path);
        return "cleared";
      });
    },
  });
  const tools = { shell, clear_outbox };
  return generateText({ model, prompt, tools, stopWhen: stepCountIs(20) }).finally(() => server.stdin.end());
}
