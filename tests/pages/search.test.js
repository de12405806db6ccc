import assert from "node:assert/strict";
import { test } from "node:test";
import { holdsAll, phrasesOf, splitAtPhrases } from "../../api/static/core/search.js";

test("words are apart unless they are in quotation marks, of any keyboard", () => {
  assert.deepEqual(phrasesOf(' kira "guard 2" “the gate” "still typ'), ["kira", "guard 2", "the gate", "still typ"]);
  assert.deepEqual([phrasesOf(undefined), phrasesOf('""')], [[], []]);
});

test("a phrase is found whatever its case and accents, and the text stays whole", () => {
  assert.deepEqual(splitAtPhrases("🗡 Zoe\u0308’s (rope)", ["zoë's", "(r", "ope"]), [
    "🗡 ",
    "Zoe\u0308’s",
    " ",
    "(rope",
    ")",
  ]);
  assert.deepEqual([holdsAll("Zoë", ["ZOE"]), holdsAll("Zoë", ["zoe", "kira"])], [true, false]);
});
