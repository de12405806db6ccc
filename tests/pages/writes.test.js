import assert from "node:assert/strict";
import { test } from "node:test";
import { Intent } from "../../api/static/core/connection/intent.js";
import { Problem, unreachable } from "../../api/static/core/connection/server.js";

const QUICK = { answer: 1000, pauses: [1], giveUp: 1000 };
const HIDE = { label: "Hide", method: "POST", path: "/commands", body: {} };

function serverThat(...answers) {
  const keys = [];
  async function request(_method, _path, { headers }) {
    keys.push(headers["Idempotency-Key"]);
    const answer = answers.shift();
    if (answer instanceof Error) throw answer;
    return answer;
  }
  return { keys, request };
}

test("an intent is sent under one key until it is answered", async () => {
  const { keys, request } = serverThat(unreachable(), new Problem({ status: 504, detail: "Proxy" }), "stored");
  assert.equal(await new Intent(HIDE, "key").send(request, () => {}, QUICK), "stored");
  assert.deepEqual(keys, ["key", "key", "key"]);
});

test("being told to slow down is a refusal only if no earlier try went unanswered", async () => {
  const tooMany = new Problem({ status: 429, detail: "Slow down." });
  const send = (...answers) => new Intent(HIDE, "key").send(serverThat(...answers).request, () => {}, QUICK);
  await assert.rejects(send(tooMany, "stored"), /Slow down/);
  assert.equal(await send(unreachable(), tooMany, "stored"), "stored");
});

test("a refusal is not sent again", async () => {
  const { keys, request } = serverThat(new Problem({ status: 409, detail: "Not her turn." }));
  await assert.rejects(
    new Intent(HIDE, "key").send(request, () => {}, QUICK),
    /Not her turn/,
  );
  assert.equal(keys.length, 1);
});

test("an old intent waits to be tried again or forgotten", async () => {
  for (const [choice, sent] of [
    ["tryNow", 1],
    ["abandon", 0],
  ]) {
    const { keys, request } = serverThat("stored");
    const intent = new Intent(HIDE, "key", Date.now() - 5000);
    const fate = intent.send(request, () => {}, QUICK).catch((problem) => problem.message);
    assert.deepEqual([intent.status, keys.length], ["stalled", 0]);
    intent[choice]();
    assert.match(await fate, sent ? /stored/ : /may or may not/);
    assert.equal(keys.length, sent);
  }
});
