// Without this script a count is still a link that shows its quotes. With it, they open as a modal
// dialog, which has an entry of its own in the history, so that Back closes it.
const shown = () => document.querySelector("dialog[open]");
let goingBack = false;

function dismiss() {
  if (!shown()) return;
  shown().close();
  if (history.state && !goingBack) {
    goingBack = true;
    history.back();
  }
}

addEventListener("click", (event) => {
  const count = event.target.closest("a.count");
  if (count) {
    event.preventDefault();
    count.focus();
    document.querySelector(count.hash).showModal();
    if (!goingBack) history.pushState(shown().id, "");
  } else if (event.target.closest("a.close")) {
    event.preventDefault();
    dismiss();
  }
});
addEventListener("keydown", (event) => {
  if (event.key === " " && event.target.matches("a[role=button]")) {
    event.preventDefault();
    event.target.click();
  }
});
addEventListener("cancel", (event) => { event.preventDefault(); dismiss(); }, true);
addEventListener("popstate", () => {
  if (goingBack) {
    // Another count may have been pressed meanwhile.
    goingBack = false;
    if (shown()) history.pushState(shown().id, "");
  } else {
    shown()?.close();
    document.getElementById(history.state)?.showModal();
  }
});
// An address that names a panel would show it for good.
if (document.getElementById(location.hash.slice(1))?.matches("dialog")) location.replace("#brief");
if (history.state) history.replaceState(null, "");

// Older browsers print only what is unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const fold = (open) => folded.forEach((details) => { details.open = open; });
  fold(true);
  addEventListener("afterprint", () => fold(false), { once: true });
});
