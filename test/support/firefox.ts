// An ordinary Firefox, driven by WebDriver BiDi. Playwright needs a build of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import which from "which";
import { folderWith } from "./command.js";

interface Evaluated {
  result?: { value?: unknown; sharedId?: string };
  exceptionDetails?: { text: string };
}

/** It looks up no host, so it contacts none. */
const PREFERENCES = 'user_pref("network.dns.disabled", true);\n';

async function startFirefox(): Promise<WebSocket> {
  const names = [process.env.FIREFOX, "firefox-esr", "firefox"];
  const path = names.map((name) => name && which.sync(name, { nothrow: true })).find(Boolean);
  if (!path) throw new Error("Install Firefox, or set FIREFOX to its path.");
  const profile = folderWith({ "user.js": PREFERENCES });
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
  const child = spawn(path, flags, { env: { ...process.env, HOME: profile } });
  const exited = once(child, "exit");
  onTestFinished(async () => void (child.kill(), await exited));
  const address = await new Promise<string>((resolve, reject) => {
    let said = "";
    child.stderr.on("data", (piece) => {
      const found = /ws:\/\/\S+(?=\s)/.exec((said += String(piece)));
      if (found) resolve(found[0]);
    });
    void exited.then(() => reject(new Error(`Firefox did not start: ${said}`)));
  });
  const socket = new WebSocket(`${address}/session`);
  await once(socket, "open");
  return socket;
}

/** Opens a page from disk. Firefox ends with the test. */
export async function openInFirefox(file: string) {
  const socket = await startFirefox();
  const errors: string[] = [];
  const waiting = new Map<number, (reply: { result?: unknown; message?: string }) => void>();
  socket.addEventListener("message", ({ data }) => {
    const reply = JSON.parse(String(data));
    if (reply.params?.level === "error") errors.push(reply.params.text);
    waiting.get(reply.id)?.(reply);
  });
  const send = <Result>(method: string, params: object) =>
    new Promise<Result>((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, message }) =>
        result ? resolve(result as Result) : reject(new Error(`${method}: ${message}`)),
      );
      socket.send(JSON.stringify({ id, method, params }));
    });

  await send("session.new", { capabilities: {} });
  const { context } = await send<{ context: string }>("browsingContext.create", { type: "tab" });
  await send("session.subscribe", { events: ["log.entryAdded"], contexts: [context] });
  await send("browsingContext.navigate", {
    context,
    url: pathToFileURL(file).href,
    wait: "complete",
  });
  const run = async (expression: string) => {
    const params = { expression, target: { context }, awaitPromise: true };
    const { result, exceptionDetails } = await send<Evaluated>("script.evaluate", params);
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result;
  };
  return {
    errors,
    /** The expression's value, if that is a number, a string or a boolean. */
    evaluate: async (expression: string) => (await run(expression))?.value,
    /** Gives these files to the input that the expression leads to. */
    setFiles: async (expression: string, files: string[]) =>
      send("input.setFiles", {
        context,
        element: { sharedId: (await run(expression))?.sharedId },
        files,
      }),
  };
}
