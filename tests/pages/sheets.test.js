import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { Problem } from "../../api/static/core/connection/server.js";
import { h } from "../../api/static/core/dom.js";
import { likeliest } from "../../api/static/core/identity.js";
import { inPlainWords, monogram, percent } from "../../api/static/core/wording.js";
import { bargain } from "../../api/static/games/exalted3-essence.js";
import { bill } from "../../api/static/games/selnalora-shop.js";
import { changesTo, phrasesOf } from "../../api/static/parts/describe.js";
import { pathToField } from "../../api/static/sheets/controls/problem-field.js";
import { facesIn, inputsFor, plan } from "../../api/static/sheets/rolls/roll-plan.js";

// These stand in for previews with `fit`. This attack is of three dice, and its damage shows once its result is known.
async function attack({ "kira.attack": given = {}, "kira.damage": _, ...others }) {
  if (given.stunt > 3) return new Problem({ detail: "Too much.", field: "rolls.kira.attack.stunt" });
  const hit = given.total || given.faces?.length === 3;
  const rolls = [{ key: "kira.attack", pool: 3 }, ...(hit ? [{ key: "kira.damage", pool: 7 }] : [])];
  return { rolls, ignored: Object.keys(others) };
}

const rowsOf = async (inputs, earlier) =>
  (await plan(attack, inputs, earlier)).rows.map(({ key, pool }) => `${key} ${pool}`);

test("inputs for rolls that are not made are not sent", async () => {
  const inputs = { "bram.attack": { stunt: 1 }, "kira.attack": {}, "kira.damage": { total: 3 } };
  const { rows, problem } = await plan(attack, inputs);
  assert.deepEqual([inputsFor(inputs, rows), problem], [{}, null]);
});

test("refused inputs leave the rows on show, and otherwise those of a preview without inputs", async () => {
  const inputs = { "kira.attack": { stunt: 4 } };
  const shown = [{ key: "kira.attack", pool: 5 }];
  assert.deepEqual((await plan(attack, inputs, {}, shown)).rows, shown);
  assert.deepEqual(await rowsOf(inputs), ["kira.attack 3"]);
});

test("an amendment's kept dice bring up the damage, and its inputs stay while the server takes them", async () => {
  assert.deepEqual(await rowsOf({}, { kept: [{ key: "kira.attack", faces: [7, 7, 7] }] }), [
    "kira.attack 3",
    "kira.damage 7",
  ]);
  const inputs = { "kira.damage": { dice: 2 }, "bram.attack": { dice: 1 } };
  assert.deepEqual(await rowsOf(inputs, { carried: Object.keys(inputs) }), ["kira.attack 3", "kira.damage undefined"]);
});

test("a 0 is a 10 only on a ten-sider", () => {
  assert.deepEqual([facesIn("0, 7 10", 10), facesIn("0 7", 8), facesIn(" ", 10)], [[10, 7, 10], [0, 7], undefined]);
});

test("a problem goes to the field that fits best", () => {
  const form = [
    h(
      "details",
      h(".pool", { "data-field": "rolls.kira.stealth" }, h(".dice", { "data-field": "rolls.kira.stealth.faces" })),
    ),
  ];
  const found = (field) => pathToField(form, field).map((part) => part.selector);
  assert.deepEqual(found("rolls.kira.stealth.faces.0"), ["details", ".pool", ".dice"]);
  assert.deepEqual(found("rolls.kira.stealth.total"), ["details", ".pool"]);
  assert.deepEqual(found("rolls.kira.stealthy"), []);
});

test("the shop pays in Stealth first, and never more Alertness than the cost", () => {
  const pay = (offered, on = true) =>
    bill({ bonus_ki: 5, reorder: 15 }, 12, { bonus_ki: { kira: "air" }, reorder: true }, offered, on);
  assert.deepEqual(pay(), { cost: 20, alertness: 8, left: 0 });
  assert.deepEqual(pay(50), { cost: 20, alertness: 20, left: 12 });
  assert.deepEqual(pay(50, false), { cost: 20, alertness: 0, left: -8 });
});

test("a player is told each thing that was changed", () => {
  const sent = { type: "attack", actor: "kira", target: "guard", rolls: { "kira.attack": { stunt: 2 } } };
  const changes = changesTo((id) => id.toUpperCase(), sent, { type: "attack", actor: "kira", target: "cook" });
  assert.deepEqual(changes, ["Target: GUARD → COOK", "Attack stunt: 2 → none"]);
});

test("a Difficulty that the storyteller hides is not said to be gone", () => {
  const sent = { type: "challenge", actor: "kira" };
  const changes = changesTo(String, { ...sent, difficulty: 10, end_turn: true }, sent);
  assert.deepEqual(changes, ["Difficulty: now kept by the storyteller", "End turn: yes → no"]);
});

test("a waiting action reads as words", () => {
  const rolls = {
    "kira.attack": { stunt: 2, willpower: true, excellency: 4, charms: ["Cut"] },
    "kira.damage": { faces: [] },
  };
  const attack = {
    type: "attack",
    actor: "kira",
    end_turn: true,
    flurry: false,
    target: "guard",
    kind: "decisive",
    rolls,
  };
  assert.deepEqual(
    phrasesOf((id) => id.toUpperCase(), attack),
    [
      "Against GUARD",
      "decisive",
      "Attack with stunt 2, Willpower, 4 motes of Excellency and Cut",
      "Damage with real dice to come",
      "then ends the turn",
    ],
  );
});

test("a refusal names rolls and commands as the page does", () => {
  const nameOf = (id) => (id === "c1f" ? "Old Beggar" : undefined);
  const said = inPlainWords("`c1f.join_battle` needs `join_battle`, not `soak`.", nameOf, {
    join_battle: { label: "Join Battle" },
  });
  assert.equal(said, "Old Beggar's Join battle needs “Join Battle”, not `soak`.");
});

test("odds never round to a certainty, and tokens tell guards apart", () => {
  assert.deepEqual([0, 0.004, 0.5, 0.995, 1].map(percent), ["0%", "under 1%", "50%", "over 99%", "100%"]);
  assert.deepEqual(["Kira", "Guard 12", "old beggar", "😀"].map(monogram), ["K", "G12", "OB", "😀"]);
});

test("a new tab is the owner, or else the storyteller of the campaign in its address", () => {
  const signIns = [
    ["player", "a"],
    ["storyteller", "a"],
    ["storyteller", "b"],
    ["owner", null],
  ].map(([role, campaign]) => ({ me: { role, campaign } }));
  assert.equal(likeliest(signIns, "/", "b"), signIns[3]);
  assert.equal(likeliest(signIns.slice(0, 3), "/", "b"), signIns[2]);
  assert.equal(likeliest(signIns, "/play"), signIns[0]);
  assert.equal(likeliest(signIns, "/screen"), undefined);
});

test("one preview settles remembered magic, and a roll to come takes nothing else", async () => {
  const options = { "kira.attack": { excellency: 2, charms: ["Soft Step"] }, "kira.damage": { excellency: 1 } };
  const strike = mock.fn(async () => ({ rolls: [{ key: "kira.attack", pool: 9 }], options }));
  const inputs = {
    "kira.attack": { excellency: 5, charms: ["Soft Step", "Forgotten"] },
    "kira.damage": { excellency: 5, dice: 2 },
  };
  const { rows } = await plan(strike, inputs);
  assert.deepEqual([strike.mock.callCount(), rows[1].toCome], [1, true]);
  assert.deepEqual(inputsFor(inputs, rows), {
    "kira.attack": { excellency: 2, charms: ["Soft Step"] },
    "kira.damage": { excellency: 1 },
  });
});

test("a total typed for a pool that is missing stays, though the preview does not reach it", async () => {
  const noWeapon = async (rolls) =>
    rolls["kira.damage"]?.total ? attack({}) : new Problem({ detail: "No damage listed.", roll: "kira.damage" });
  const inputs = { "kira.damage": { total: 3 } };
  const { rows, problem } = await plan(noWeapon, inputs);
  assert.deepEqual([inputsFor(inputs, rows), problem], [inputs, null]);
});

test("the slider gives the price, the gain and the light", () => {
  const cost = (personal, peripheral, anima, willpower = 0) => ({ personal, peripheral, anima, willpower });
  assert.equal(bargain(cost(4, 0, "dim"), "88%", "dim", null), "4 motes: 88%, still dark.");
  assert.equal(bargain(cost(0, 5, "glowing"), "79%", "dim", null), "5 from peripheral: 79%, and you glow.");
  assert.equal(
    bargain(cost(1, 5, "burning", 1), "0%", "glowing", "Kira"),
    "1 personal, 5 peripheral and 1 Willpower: 0%, and Kira burns.",
  );
  assert.equal(bargain(undefined, "50%", "glowing", null), "No motes: 50%, still glowing.");
});
