// Forwards OpenClaw's hooks, tools and /reclaw to the reclaw command. Every rule is over there.
// `reclaw connect openclaw` writes this folder, and overwrites any change to it.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const { command, env, tools } = JSON.parse(readFileSync(new URL("./connection.json", import.meta.url), "utf8"));

// The hooks keep their own time limit. These only end a reclaw that cannot even start.
const PROMPT_MS = 2000;
const OTHER_MS = 120000;

// Never rejects.
function run(args, input, timeout) {
  return new Promise((resolve) => {
    const failed = (error) => resolve({ ok: false, out: "", err: `reclaw did not answer: ${error.message}` });
    try {
      const child = spawn(command[0], [...command.slice(1), ...args], {
        env: { ...process.env, ...env },
        signal: AbortSignal.timeout(timeout),
      });
      let out = "";
      let err = "";
      child.on("error", failed);
      child.on("close", (code) => resolve({ ok: code === 0, out: out.trim(), err: err.trim() }));
      child.stdout.setEncoding("utf8").on("data", (text) => (out += text));
      child.stderr.setEncoding("utf8").on("data", (text) => (err += text));
      child.stdin.on("error", () => {}).end(input);
    } catch (error) {
      failed(error);
    }
  });
}

// Leaves out the whole history, which some events carry, and the gateway's own objects.
const plain = (object) =>
  Object.fromEntries(Object.entries(object ?? {}).filter(([, value]) => typeof value === "string"));
const payload = (event, ctx) =>
  JSON.stringify({ event: { ...plain(event), message: event?.message }, ctx: plain(ctx) });
const sessionFlag = (ctx) => (ctx?.sessionKey ? [`--session=${ctx.sessionKey}`] : []);

// The last write of each session, so that its messages and its reset arrive in order.
const writes = new Map();

export default {
  id: "reclaw",
  name: "reclaw",
  register(api) {
    async function hook(name, input, timeout) {
      const { ok, out, err } = await run(["hook", name], input, timeout);
      try {
        if (ok) return JSON.parse(out);
      } catch {}
      api.logger.warn(`reclaw: ${name} failed, and was skipped. ${err.slice(-400)}`);
      return {};
    }

    // Returns at once: the agent never waits for a write.
    const enqueue = (name) => (event, ctx) => {
      const key = ctx?.sessionKey ?? event?.sessionKey;
      const input = payload(event, ctx);
      const write = Promise.resolve(writes.get(key)).then(() => hook(name, input, OTHER_MS));
      writes.set(key, write);
      write.then(() => writes.get(key) === write && writes.delete(key));
    };

    api.on("before_prompt_build", (event, ctx) => hook("before_prompt_build", payload(event, ctx), PROMPT_MS));
    api.on("before_message_write", enqueue("before_message_write"));
    api.on("before_reset", enqueue("before_reset"));

    for (const { name, description, inputSchema } of tools) {
      const tool = (ctx) => ({
        name: `reclaw_${name}`,
        label: `reclaw ${name}`,
        description,
        parameters: inputSchema,
        async execute(_id, params) {
          const input = JSON.stringify(params ?? {});
          const args = ["tool", name, ...sessionFlag(ctx), `--agent=${ctx?.agentId ?? ""}`];
          const { ok, out, err } = await run(args, input, OTHER_MS);
          if (!ok) throw new Error(err || out);
          return { content: [{ type: "text", text: out }], details: {} };
        },
      });
      api.registerTool(tool, { name: `reclaw_${name}` });
    }

    api.registerCommand({
      name: "reclaw",
      description: "Recall, capture and list sessions. Decisions are made in the reclaw console.",
      acceptsArgs: true,
      requireAuth: true,
      async handler(ctx) {
        await writes.get(ctx.sessionKey);
        const { out, err } = await run(["slash", ...sessionFlag(ctx)], ctx.args ?? "", OTHER_MS);
        return { text: [out, err].filter(Boolean).join("\n") || "Nothing to show." };
      },
    });
  },
};
