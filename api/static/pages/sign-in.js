// Signing in, from a link or by pasting one.

import { asProblem, Problem, request } from "../core/connection/server.js";
import { h } from "../core/dom.js";
import { homeOf, remembered, signIn } from "../core/identity.js";
import { button } from "../parts/controls.js";
import { frame, message } from "../parts/frame.js";
import { labelled, textBox } from "../sheets/controls/inputs.js";

export const WRONG_LINK = "That link or token does not work, or no longer does.";

/** Makes this tab the token's holder. @param {string} token @returns {Promise<boolean>} False if that is another page. */
export async function enter(token) {
  // A header cannot hold other letters, and no token has them.
  if (!/^[ -~]+$/.test(token)) throw new Problem({ status: 401, detail: WRONG_LINK });
  /** @type {Me} */
  const me = await request("GET", "/session", { headers: { Authorization: `Bearer ${token}` } });
  signIn(token, me);
  const here = homeOf(me.role) === location.pathname;
  if (!here) location.replace(homeOf(me.role) + location.hash);
  return here;
}

/** @param {() => unknown} then @param {string} [trouble] Why she is here, if something went wrong. @returns {View} */
export function signInPage(then, trouble) {
  let typed = "";
  let problem = trouble;
  /** @param {string} token */
  async function use(token) {
    try {
      if (await enter(token)) await then();
    } catch (error) {
      const { details, message: text } = asProblem(error);
      problem = details.status === 401 ? WRONG_LINK : text;
    }
  }
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const [, invitation] = typed.split("#invitation=");
    if (invitation) return location.assign(`${homeOf("player")}#invitation=${invitation}`);
    return use(typed.split("#token=").pop() ?? "");
  };
  const type = (text = "") => {
    typed = text;
  };
  const advice =
    location.pathname === "/"
      ? "Open the link that Footfall printed when it started, or paste your token here."
      : "Open your link again or paste it here, or ask your storyteller for a new one.";
  return () =>
    frame(
      { title: "Sign in" },
      message(
        "Sign in",
        problem && h("p.problem", { role: "alert" }, problem),
        h("p", advice),
        h(
          "form.stack",
          { onsubmit },
          labelled("Token or link", textBox(typed, type, { type: "password", required: true, autocomplete: "off" })),
          h("button.primary", "Sign in"),
        ),
        !problem &&
          !remembered().length &&
          h("small", "Been here before? Safari forgets a sign-in after a week away. Your link still works."),
        remembered().map(({ token, me }) => button(`Continue as ${me.name}`, () => use(token))),
      ),
    );
}
