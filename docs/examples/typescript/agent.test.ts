// Runs the example with a scripted model.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { MockLanguageModelV3 } from "ai/test";
import { chat } from "./agent.js";

type Call = { toolName: string; input: object };
const BUILD: Call = { toolName: "shell", input: { command: "sh build.sh" } };
const CLEAR: Call = { toolName: "clear_outbox", input: {} };
const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};
let home: string;

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "hallpass-"));
  for (const folder of [".git", "outbox"]) mkdirSync(join(home, "project", folder), { recursive: true });
  process.chdir(join(home, "project"));
  writeFileSync("outbox/draft", "Dear all");
  writeFileSync("build.sh", "echo built | tee -a build.log");
  process.env.HOME = home;
  delete process.env.XDG_CONFIG_HOME;
  delete process.env.XDG_DATA_HOME;
});
afterEach(() => rmSync(home, { recursive: true }));

/** Has a model make the calls, passing on any token that it gets. Gives their results, and the questions. */
async function play(calls: Call[], choice: string): Promise<{ results: string[]; questions: string[] }> {
  let results: string[] = [];
  const questions: string[] = [];
  const model = new MockLanguageModelV3({
    doGenerate: async ({ prompt }) => {
      results = prompt
        .flatMap((message) => (message.role === "tool" ? message.content : []))
        .flatMap((part) => (part.type === "tool-result" && part.output.type === "text" ? [part.output.value] : []));
      const [call, last] = [calls[results.length], results.at(-1)];
      if (!call) return { content: [], finishReason: { unified: "stop", raw: undefined }, usage, warnings: [] };
      const input = last?.includes("confirm_token") ? { confirm_token: JSON.parse(last).confirm_token } : call.input;
      return {
        content: [{ ...call, type: "tool-call", toolCallId: `${results.length}`, input: JSON.stringify(input) }],
        finishReason: { unified: "tool-calls", raw: undefined },
        usage,
        warnings: [],
      };
    },
  });
  await chat(model, "Go on.", async ({ text, choices }) => {
    questions.push(text);
    return choices.find(({ id, label }) => `${id}: ${label}`.includes(choice))?.id ?? assert.fail(choice);
  });
  return { results, questions };
}

test("a saved grant spares the next question", async () => {
  const { results, questions } = await play([BUILD], "c1: Always allow");
  assert.deepEqual([results, questions.length], [["built\n"], 1]);
  assert.deepEqual(await play([BUILD], "Deny"), { results: ["built\n"], questions: [] });
});

test("a refused command does not run", async () => {
  const { results } = await play([BUILD], "Deny");
  assert.match(results.join(), /"denied_by":"user"/);
  assert.ok(!existsSync("build.log"));
});

test("a risky call runs only once it is confirmed", async () => {
  await play([CLEAR, CLEAR], "Deny");
  assert.ok(existsSync("outbox/draft"));
  const { results, questions } = await play([CLEAR, CLEAR], "c1: Allow once");
  assert.match(results.join(), /"preview":\["outbox\/draft"\].*,cleared$/);
  assert.match(questions.join(), /outbox\/draft/);
  assert.ok(!existsSync("outbox/draft"));
});
