// Calls a player back from another window when the table is waiting for her: by the tab's title, and by a chime.

import { isUp } from "../character.js";
import { button } from "../controls.js";
import { icon } from "../icons.js";

const NOTES = [659, 880]; // In hertz.
const NOTE_GAP = 0.16; // In seconds, as is the next.
const NOTE_LENGTH = 0.6;

/** What the table is waiting for from this seat, the most pressing first. Each has a `key` that lasts as long as it does.
 * @param {Table} table */
function wanted(table) {
  const { state, live, everyone } = table;
  const asked = live.proposals.waiting.filter(({ awaited, rolls, waits_for }) =>
    waits_for === "answers" ? awaited.length > 0 : rolls.length > 0,
  );
  const up = everyone.filter((character) => table.controls(character.id) && isUp(table, character));
  return [
    ...asked.map(({ id }) => ({ key: id, title: "Your answer is needed" })),
    ...up.map(({ id }) => ({ key: `${state.id} ${state.round} ${id}`, title: "Your turn" })),
  ];
}

export class Summons {
  #chimes = localStorage.getItem("chime") === "on";
  /** @type {AudioContext | undefined} */ #audio;
  /** @type {string[] | undefined} What she has been called for already. */ #called;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    // After a reload, a browser allows sound only once she has touched the page.
    for (const touch of ["click", "keydown"]) addEventListener(touch, () => this.#wake(), { signal });
    signal.addEventListener("abort", () => this.#audio?.close());
  }

  #wake() {
    if (!this.#chimes) return;
    this.#audio ??= new AudioContext();
    this.#audio.resume();
  }

  #chime() {
    const audio = this.#audio;
    if (!audio || !this.#chimes) return;
    for (const [n, frequency] of NOTES.entries()) {
      const start = audio.currentTime + n * NOTE_GAP;
      const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + NOTE_LENGTH);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + NOTE_LENGTH);
    }
  }

  /** Chimes if something new is wanted of her, and gives the words for the tab's title. @param {Table | null} table */
  call(table) {
    if (!table) return undefined;
    const [now, before] = [wanted(table), this.#called];
    this.#called = now.map(({ key }) => key);
    if (before && now.some(({ key }) => !before.includes(key))) this.#chime();
    return now.at(0)?.title;
  }

  /** Turning it on plays it, so that she knows what to listen for. */
  chimeSwitch() {
    const toggle = () => {
      this.#chimes = !this.#chimes;
      localStorage.setItem("chime", this.#chimes ? "on" : "off");
      this.#wake();
      this.#chime();
    };
    const label = "Chime on my turn";
    const attributes = { "aria-label": label, title: label, "aria-pressed": this.#chimes };
    return button(icon(this.#chimes ? "sound" : "quiet"), toggle, ".quiet.round.chime", attributes);
  }
}
