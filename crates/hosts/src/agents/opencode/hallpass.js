// Hallpass's hook for opencode. `hallpass setup opencode` writes this file, and replaces any change to it.
//
// It only carries messages: the binary decides. To throw stops the call, so a binary that is missing or fails stops it too.

import { execFile } from "node:child_process";

const HALLPASS = "hallpass";

/** @typedef {{ decision?: string, reason?: string, args?: object, note?: string }} Answer */
/** @typedef {{ tool: string, sessionID: string, callID: string }} Call */

/**
 * @param {object} payload
 * @returns {Promise<Answer>}
 */
function ask(payload) {
  return new Promise((resolve, reject) => {
    const limits = { timeout: 10_000, maxBuffer: Infinity };
    const child = execFile(HALLPASS, ["hook", "opencode"], limits, (error, stdout) => {
      if (error) reject(new Error(`Hallpass could not judge this call; run \`hallpass doctor\`. ${error.message}`));
      else resolve(stdout);
    });
    child.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
  }).then(JSON.parse);
}

/** @param {{ directory: string }} session */
export const Hallpass = async ({ directory }) => {
  /** @type {Map<string, string>} What to tell the model about each call that was changed. */
  const notes = new Map();
  return {
    /** @type {(call: Call, output: { args: object }) => Promise<void>} */
    "tool.execute.before": async (call, output) => {
      const payload = { hook_event_name: "tool.execute.before", cwd: directory, session_id: call.sessionID };
      const answer = await ask({ ...payload, tool_name: call.tool, tool_input: output.args });
      if (answer.decision) throw new Error(answer.reason);
      Object.assign(output.args, answer.args);
      if (answer.note) notes.set(call.callID, answer.note);
    },
    /** @type {(call: Call, result: { output: string }) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const note = notes.get(call.callID);
      if (notes.delete(call.callID)) result.output += `\n\n${note}`;
    },
  };
};
