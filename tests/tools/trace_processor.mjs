// usage: node trace_processor.mjs UI_FOLDER < requests > replies
// Runs the trace processor of a Perfetto UI, which is built as a web worker, as a filter.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { runInThisContext } from "node:vm";

const fileOfUi = (name) => readFileSync(join(process.argv[2], name));

globalThis.self = globalThis;
globalThis.location = { href: "" };
globalThis.importScripts = () => {};
globalThis.XMLHttpRequest = class {
  open(method, name) {
    this.name = name;
  }

  send() {
    this.response = fileOfUi(this.name);
  }
};
console.log = console.error;

runInThisContext(fileOfUi("engine_bundle.js").toString());
await setImmediate();
const port = { postMessage: (reply) => process.stdout.write(reply) };
globalThis.onmessage({ data: port });
port.onmessage({ data: readFileSync(0) });
