// Hallpass's dialog for Claude Code. `hallpass setup claude` writes this file, and replaces any change to it.
//
// It only carries messages: the binary decides whether to ask, what to offer and what an answer means. If anything here
// throws, Claude Code skips the handler and shows its own dialog.

/** @typedef {{ decision: string, reason?: string }} Verdict */
/** @typedef {{ tool: string, input: unknown, tool_use_id?: string, approver?: string }} Check */
/** @typedef {{ tool_use_id: string }} Call */
/** @typedef {{ permission_mode?: string, agent_id?: string }} Report */
/** @typedef {{ deny?: string, context?: string[] }} Result */
/** @typedef {{ input: object, note: string }} Rerun */
/** @typedef {{ question?: { text: string, labels: string[] }, verdict?: Verdict, rerun?: Rerun }} Reply */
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
 * @template E, R
 * @typedef {($: Host, e: E, next: (e: E) => Promise<R>) => Promise<R>} Handler
 */

/**
 * @typedef {{
 *   (event: "tool.check", handler: Handler<Check, Verdict>): void,
 *   (event: "tool.call", handler: Handler<Call, Result>): void,
 *   (event: `classic.${string}`, handler: Handler<Report, unknown>): void,
 * }} On
 */

/** @param {On} on */
export function register(on) {
  /**
   * The calls that are to be made again with another input, by their ids.
   * @type {Map<string | undefined, Rerun>}
   */
  const reruns = new Map();

  /**
   * No event of a call that is still to be decided names the mode, so it is taken from the last one that does.
   * @type {string | undefined}
   */
  let mode;
  /** @param {Report} e */
  const noted = (e) => {
    if (!e.agent_id) mode = e.permission_mode;
    return e;
  };
  on("classic.UserPromptSubmit", (_$, e, next) => next(noted(e)));
  on("classic.PostToolUse", (_$, e, next) => next(noted(e)));
  on("classic.PostToolUseFailure", (_$, e, next) => next(noted(e)));

  on("tool.call", async (_$, e, next) => {
    try {
      const first = await next(e);
      const rerun = reruns.get(e.tool_use_id);
      if (!rerun) return first;
      const result = await next({ ...e, ...rerun.input });
      return result.deny === undefined ? { ...result, context: [...(result.context ?? []), rerun.note] } : result;
    } finally {
      reruns.delete(e.tool_use_id);
    }
  });

  on("tool.check", async ($, e, next) => {
    const verdict = await next(e);
    if (verdict.decision !== "ask") return verdict;

    const approved = reruns.get(e.tool_use_id)?.input;
    const call = {
      tool_name: e.tool,
      tool_input: e.input,
      approver: e.approver,
      permission_mode: mode,
      verdict,
      approved,
    };
    let reply = await send($, call);
    while (reply.question) {
      const { question } = reply;
      // This fails if the person dismisses the dialog, or if there is no terminal to show it in.
      const picked = await $.ui.ask(question.text, { header: "Hallpass", options: question.labels }).catch(() => null);
      reply = await send($, { ...call, answer: { question, picked } });
    }
    if (reply.rerun && e.tool_use_id) {
      reruns.set(e.tool_use_id, reply.rerun);
      return { decision: "deny", reason: "Hallpass makes this call again, confined." };
    }
    return reply.verdict ?? verdict;
  });
}
