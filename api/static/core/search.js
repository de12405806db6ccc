// What someone types into a search box.

/** Each word, or each run of words in quotation marks. @param {string} typed */
export const phrasesOf = (typed = "") =>
  [...typed.matchAll(/["“„]([^"“”]*)["“”]?|\S+/g)].map(([word, quoted]) => (quoted ?? word).trim()).filter(Boolean);

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[‘’]/g, "'")
    .toLowerCase();

/** @param {string} text @param {string[]} phrases */
export const holdsAll = (text, phrases) => phrases.every((phrase) => folded(text).includes(folded(phrase)));

/** The text in pieces, of which every second one is among the phrases. @param {string} text @param {string[]} phrases */
export function splitAtPhrases(text, phrases) {
  const letters = [...text];
  const plain = letters.map(folded);
  const letterAt = plain.flatMap((each, n) => Array(each.length).fill(n));
  const whole = plain.join("");
  const found = new Set();
  for (const phrase of phrases.map(folded).filter(Boolean))
    for (let at = whole.indexOf(phrase); at >= 0; at = whole.indexOf(phrase, at + phrase.length))
      for (const n of letterAt.slice(at, at + phrase.length)) found.add(n);
  const pieces = [""];
  for (const [n, letter] of letters.entries()) {
    if (plain[n] && found.has(n) !== (pieces.length % 2 === 0)) pieces.push("");
    pieces[pieces.length - 1] += letter;
  }
  return pieces;
}
