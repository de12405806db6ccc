// Who this tab is. The browser remembers every sign-in, and each tab keeps to its own.
// Storage belongs to one address and port, where a cookie would go to every server on the host.

/** @typedef {{ token: string, me: Me }} SignIn */

/** @param {string} role */
export const homeOf = (role) => ({ player: "/play", screen: "/screen" })[role] ?? "/";

/** @param {string} id */
export const campaignOf = (id) => id.split("-")[0];

/** @returns {SignIn[]} The latest first. */
export const remembered = () => JSON.parse(localStorage.getItem("sign-ins") ?? "[]");

/** @param {SignIn[]} signIns */
const remember = (signIns) => localStorage.setItem("sign-ins", JSON.stringify(signIns));

/** Who a new tab is: the owner if she is known, or else whoever last signed in to what the address names.
 * @param {SignIn[]} signIns @param {string} path @param {string} [campaign] */
export function likeliest(signIns, path, campaign) {
  const here = signIns.filter(({ me }) => homeOf(me.role) === path);
  return here.find(({ me }) => me.role === "owner") ?? here.find(({ me }) => me.campaign === campaign) ?? here[0];
}

/** A tab that has been someone never becomes someone else by itself. @returns {string} Empty if signed out. */
export function token() {
  const signIns = remembered();
  const slot = `token ${location.pathname}`;
  const own = sessionStorage.getItem(slot);
  if (own !== null) return signIns.some((signIn) => signIn.token === own) ? own : "";
  const chosen = likeliest(signIns, location.pathname, campaignOf(location.hash.split(/[/?]/)[2] ?? ""))?.token;
  if (chosen) sessionStorage.setItem(slot, chosen);
  return chosen ?? "";
}

/** @param {string} token @param {Me} me */
export function signIn(token, me) {
  remember([{ token, me }, ...remembered().filter((other) => other.token !== token)]);
  sessionStorage.setItem(`token ${homeOf(me.role)}`, token);
}

export function signOut() {
  const own = token();
  remember(remembered().filter((signIn) => signIn.token !== own));
}
