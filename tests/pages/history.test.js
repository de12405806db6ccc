import assert from "node:assert/strict";
import { test } from "node:test";
import { withEvent } from "../../api/static/core/connection/live.js";
import { readMessages } from "../../api/static/core/connection/stream.js";
import { Rewinds } from "../../api/static/core/rewinds.js";

const rewind = (type, version, ...versions) => ({ type, version, outcome: { versions }, amended_by: null });

test("messages are read however the stream is cut up", () => {
  const text = 'data: {"a":"event: x"}\nid: 4\n\n: ping\n\nevent: state\ndata: {"b":2}\n\n';
  for (let cut = 0; cut <= text.length; cut++) {
    const first = readMessages(text.slice(0, cut));
    const second = readMessages(first.rest + text.slice(cut));
    assert.deepEqual(
      [...first.messages, ...second.messages],
      [
        { name: "", data: { a: "event: x" } },
        { name: "state", data: { b: 2 } },
      ],
    );
  }
});

test("the log marks what is undone and redone, and takes an event once", () => {
  const undone = withEvent([{ version: 2 }, { version: 3 }], rewind("undone", 4, 2, 3));
  assert.deepEqual(
    undone.map((event) => event.undone_by?.version),
    [4, 4, undefined],
  );
  const redone = withEvent(withEvent(undone, rewind("redone", 5, 2)), rewind("redone", 5, 2));
  assert.deepEqual(
    redone.map((event) => Boolean(event.undone)),
    [false, true, false, false],
  );
});

test("a moment that was played over cannot be rewound to", () => {
  // 4 and 5 are played, 5 is undone, 7 is played over it, and then 4 and 7 are undone.
  const rewinds = new Rewinds([rewind("undone", 8, 4, 7), rewind("undone", 6, 5)]);
  const step = (version, undo) => rewinds.stepTo({ version, undo }, { version: 8, redo: 4 });
  assert.deepEqual(step(7, 7), { verb: "redo", event: 7 });
  assert.deepEqual(step(6, 4), { verb: "redo", event: 4 });
  assert.deepEqual(step(1, null), { verb: "undo", event: 2 });
  assert.equal(step(5, 5), null);
  assert.equal(step(3, 3), null);
  assert.deepEqual(rewinds.undoneStretches, [
    { first: 4, last: 5 },
    { first: 7, last: 7 },
  ]);
});

test("no rewind crosses publishing", () => {
  const rewinds = new Rewinds([{ type: "encounter_published", version: 4 }]);
  const now = { version: 6, redo: null };
  assert.equal(rewinds.stepTo({ version: 3, undo: 3 }, now), null);
  assert.deepEqual(rewinds.stepTo({ version: 4, undo: null }, now), { verb: "undo", event: 5 });
});
