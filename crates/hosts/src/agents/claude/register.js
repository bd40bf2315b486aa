// Hallpass's dialog for Claude Code. `hallpass setup claude` writes this file, and replaces any change to it.
//
// It only carries messages: the binary decides whether to ask, what to offer and what an answer means. If anything here
// throws, Claude Code skips the handler and shows its own dialog.

/** @typedef {{ decision: string, reason?: string }} Verdict */
/** @typedef {{ tool: string, input: unknown, approver?: string }} Check */
/** @typedef {{ question?: { text: string, labels: string[] }, verdict?: Verdict }} Reply */
/**
 * @typedef {object} Host
 * @property {{ run(words: string[], init: object): Promise<{ stdout: string }> }} process
 * @property {{ cwd(): Promise<string>, root(): Promise<string> }} session
 * @property {{ ask(text: string, choices: { header: string, options: string[] }): Promise<string> }} ui
 */

const HALLPASS = "hallpass";

/**
 * @param {Host} $
 * @param {object} message
 * @returns {Promise<Reply>}
 */
async function send($, message) {
  const init = {
    stdin: JSON.stringify({ ...message, hook_event_name: "PreToolUse", cwd: await $.session.cwd() }),
    env: { CLAUDE_PROJECT_DIR: await $.session.root() },
  };
  const { stdout } = await $.process.run([HALLPASS, "dialog", "claude"], init);
  return JSON.parse(stdout);
}

/**
 * @param {(event: string, handler: ($: Host, e: Check, next: (e: Check) => Promise<Verdict>) => Promise<Verdict>) => void} on
 */
export function register(on) {
  on("tool.check", async ($, e, next) => {
    const verdict = await next(e);
    if (verdict.decision !== "ask") return verdict;

    const call = { tool_name: e.tool, tool_input: e.input, approver: e.approver, verdict };
    let reply = await send($, call);
    while (reply.question) {
      const { question } = reply;
      // This fails if the person dismisses the dialog, or if there is no terminal to show it in.
      const picked = await $.ui.ask(question.text, { header: "Hallpass", options: question.labels }).catch(() => null);
      reply = await send($, { ...call, answer: { question, picked } });
    }
    return reply.verdict ?? verdict;
  });
}
