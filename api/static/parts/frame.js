// The bar at the top of every page, and the theme.
import { call } from "../api.js";
import { button, h } from "../dom.js";

const root = document.documentElement;
root.dataset.theme = localStorage.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
export const theme = () => root.dataset.theme;

function switchTheme() {
  localStorage.theme = root.dataset.theme = theme() === "dark" ? "light" : "dark";
  dispatchEvent(new Event("themechange"));
}

export async function signOut() {
  await call("DELETE", "/session");
  location.reload();
}

export function frame({ title, trail, tools }, ...content) {
  document.title = title ? `${title} · Footfall` : "Footfall";
  const home = h("a.brand", { href: "#" }, h("img", { src: "/static/icon.svg", alt: "" }), h("span", "Footfall"));
  const lamp = button("◐", switchTheme, ".quiet", { "aria-label": "Switch between the dim and light themes" });
  return [h("header.bar", home, h("nav.trail", trail), tools, lamp), content];
}

export const connection = (live) =>
  h("span.connection", { role: "status", class: [!live.connected && "lost"] }, live.connected ? "● Connected" : "○ Reconnecting…");
