// Where the group's invitation leads. Whoever opens it says who she is, and is playing.

import { asProblem, Problem, request } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { remembered } from "../core/identity.js";
import { Memory } from "../core/memory.js";
import { listed, randomHex } from "../core/wording.js";
import { button, problemLine } from "../parts/controls.js";
import { frame, message } from "../parts/frame.js";
import { labelled, namedOptions, several, textBox } from "../sheets/controls/inputs.js";
import { enter, WRONG_LINK } from "./sign-in.js";

/** @typedef {{ seat: string } | { name: string, characters: string[] }} Claim */

/** A claim is kept until its fate is known. Without its key, a lost answer would leave her seat taken and her outside.
 * @type {Memory<{ key: string, body: Claim } | null>} */
const unanswered = new Memory("claims", 5);

/** The token that this browser was given through each invitation. @type {Memory<string>} */
const given = new Memory("seats claimed", 5);

const ENDED = new Problem({ status: 401, detail: "Ask your storyteller for a new one." });
const SEATED = "This browser has already come in through this link. To play another hero too, ask your storyteller.";

class Joining {
  /** Null once the invitation has ended. @type {Schemas["InvitationView"] | null} */ offered = null;
  /** @type {Problem | null} */ problem = null;
  busy = false;
  name = "";
  /** @type {string[]} */ characters = [];

  /** @param {string} token @param {() => unknown} reload */
  constructor(token, reload) {
    this.token = token;
    this.reload = reload;
    this.campaign = token.split(".")[0];
  }

  /** @param {string} method @param {string} route @param {{ key?: string, body?: Claim }} claim */
  async #ask(method, route, { key, body } = {}) {
    if (!/^[0-9a-f]{16}\.[!-~]+$/.test(this.token)) throw ENDED;
    const headers = { Authorization: `Bearer ${this.token}`, ...(key && { "Idempotency-Key": key }) };
    return request(method, `/campaigns/${this.campaign}/invitation${route}`, { headers, body });
  }

  /** Finishes a claim that is under way, or else reads who can come in. It throws if there is no answer. */
  async load() {
    const claim = unanswered.get(this.token);
    const answer = claim && (await this.#ask("POST", "/claims", claim).catch(refusal));
    if (answer && !(answer instanceof Problem)) {
      given.set(this.token, answer.token);
      return this.#play(answer.token);
    }
    if (answer) unanswered.set(this.token, null);
    const offered = await this.#ask("GET", "").catch(refusal);
    if (offered instanceof Problem && offered.details.status !== 401) throw offered;
    this.offered = offered instanceof Problem ? null : offered;
    this.problem = this.offered ? (answer ?? null) : null;
    this.characters = this.characters.filter((id) => this.offered?.characters.some((hero) => hero.id === id));
  }

  /** Whether this browser is signed in to a seat that it claimed through this invitation. */
  get #seated() {
    return remembered().some(({ token }) => token === given.get(this.token));
  }

  /** @param {string} token */
  async #play(token) {
    await enter(token);
    unanswered.set(this.token, null);
    location.replace("#");
  }

  /** @param {string} token One that this browser has kept. */
  async #resume(token) {
    const problem = await this.#play(token).catch(asProblem);
    if (problem) this.problem = problem.details.status === 401 ? new Problem({ detail: WRONG_LINK }) : problem;
  }

  /** @param {Claim} body */
  async #claim(body) {
    if (this.busy || this.#seated) return;
    this.busy = true;
    unanswered.set(this.token, { key: randomHex(16), body });
    try {
      await this.load();
    } catch (error) {
      asProblem(error);
      await this.reload(); // The page then keeps trying, as any does that has no connection.
    } finally {
      this.busy = false;
    }
  }

  /** @param {Schemas["OfferedSeat"]} seat */
  #seat({ id, name, characters, taken }) {
    const plays = characters.length ? `Plays ${listed(characters.map((hero) => hero.name))}` : "";
    const claim = button(`I am ${name}`, () => this.#claim({ seat: id }), ".primary");
    return h(
      "li.listed",
      { key: id },
      h("span.grow", h("b", name), h("small", plays)),
      taken ? h("span.tag", "Has come in") : claim,
    );
  }

  /** @param {Schemas["Named"][]} heroes */
  #newcomer(heroes) {
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.characters.length) return this.#claim({ name: this.name, characters: this.characters });
      this.problem = new Problem({ detail: "Choose whom you play." });
    };
    const type = (name = "") => {
      this.name = name;
    };
    const choose = (/** @type {string[]} */ ids) => {
      this.characters = ids;
    };
    return h(
      "form.stack",
      { key: "newcomer", onsubmit },
      labelled("Your name", textBox(this.name, type, { required: true, maxlength: 200, autocomplete: "nickname" })),
      several("You play", namedOptions(heroes), this.characters, choose),
      h("button.primary", "Join the table"),
    );
  }

  /** @param {Schemas["InvitationView"]} offered */
  #choices({ seats, characters }) {
    const nothingLeft = !characters.length && seats.every((seat) => seat.taken);
    return [
      seats.length > 0 &&
        h(
          "ul.card.list",
          { "aria-label": "The players" },
          seats.map((seat) => this.#seat(seat)),
        ),
      characters.length > 0 && [seats.length > 0 && h("h2", "New to this table?"), this.#newcomer(characters)],
      !characters.length && [
        h("p", nothingLeft ? "No hero is free." : "Not listed?", " Ask your storyteller to add yours."),
        button("Look again", () => this.load()),
      ],
      seats.some((seat) => seat.taken) &&
        h(
          "small",
          "Already in, on another device? Tap the person in its top corner, then Copy my link, and open that here.",
        ),
    ];
  }

  draw() {
    const { offered } = this;
    const choosing = offered && !this.#seated;
    const known = remembered().filter(({ me }) => me.role === "player" && me.campaign === this.campaign);
    const signIns = known.filter(({ me }, n) => known.findIndex((other) => other.me.seat === me.seat) === n);
    return frame(
      { title: offered ? `Join ${offered.campaign}` : "Invitation" },
      message(
        offered ? `Join ${offered.campaign}` : "This invitation has ended",
        signIns.map(({ token, me }) => button(`Continue as ${me.name}`, () => this.#resume(token), ".primary")),
        h("p", choosing ? "Who are you?" : offered ? SEATED : ENDED.message),
        this.problem && problemLine(this.problem),
        choosing && h(".stack", { "aria-busy": this.busy }, this.#choices(offered)),
      ),
    );
  }
}

/** For `catch`: a refusal becomes a value, and no answer at all is still thrown. @param {unknown} error */
function refusal(error) {
  const problem = asProblem(error);
  if (problem.unanswered) throw problem;
  return problem;
}

/** @param {string} token The invitation's. @param {() => unknown} reload @returns {Promise<View>} */
export async function joinPage(token, reload) {
  const joining = new Joining(token, reload);
  await joining.load();
  return () => joining.draw();
}
