// Loaded before the command, to kill, fail or pause it at a chosen change to the disk.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const fault = JSON.parse(process.env.DISK_FAULT);
const CHANGES = ["appendFileSync", "mkdirSync", "renameSync", "rmSync", "rmdirSync"];
const ACTIONS = {
  kill: () => process.kill(process.pid, "SIGKILL"),
  fail() {
    throw Object.assign(new Error("busy"), { code: "EBUSY" });
  },
  pause() {
    fs.writeSync(2, "<paused>\n");
    fs.readSync(0, Buffer.alloc(1));
  },
};

let count = 0;
for (const name of fault.call ? [fault.call] : CHANGES) {
  const original = fs[name];
  fs[name] = (...parameters) => {
    if (++count === fault.count) ACTIONS[fault.action]();
    return original(...parameters);
  };
}
syncBuiltinESMExports();
