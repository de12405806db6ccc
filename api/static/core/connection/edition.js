// Which edition of the pages this tab runs. A tab that stays open through an upgrade reloads itself.

/** The server names the edition in the document. */
export const edition = () => document.documentElement.dataset.edition;

const busy = () => document.querySelector("dialog[open], :is(input, textarea):focus");
let reloading = 0;

/** Reloads as soon as nothing half-typed would be lost. @param {string | null} served The server's edition. */
export function keepUpWith(served) {
  // It reloads only once for each edition, as the nodes behind one address differ during an upgrade.
  if (!served || served === edition() || reloading || sessionStorage.getItem(`reloaded for ${served}`)) return;
  reloading = window.setInterval(() => {
    if (busy()) return;
    clearInterval(reloading);
    sessionStorage.setItem(`reloaded for ${served}`, "yes");
    location.reload();
  }, 1000);
}
