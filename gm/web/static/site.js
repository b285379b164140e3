"use strict";
// Helpers and optional conveniences for every page. The site works without any of them.

// Unsent text, kept on this device. Storage may be full or forbidden.
const drafts = {
  get(key) {
    try { return JSON.parse(localStorage.getItem(`fogpost ${key}`)); } catch { return null; }
  },
  set(key, value) {
    try {
      if (value) localStorage.setItem(`fogpost ${key}`, JSON.stringify(value));
      else localStorage.removeItem(`fogpost ${key}`);
      return true;
    } catch { return false; }
  },
  clear() {
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith("fogpost ")) localStorage.removeItem(key);
    } catch { /* nothing was kept */ }
  },
};

// Creates an element. Strings become text nodes, never markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function button(label, onclick, className = "") {
  return make("button", { type: "button", onclick, className }, label);
}

// A refusal or a question is the answer to a post. Reload and Back then open the form's page instead.
if (document.body.dataset.reload) {
  for (const form of document.querySelectorAll("form:not([action])")) form.setAttribute("action", location.href);
  const fromHere = document.referrer.startsWith(`${location.origin}/`);
  const before = fromHere ? document.referrer : document.querySelector(".brand").href;
  history.replaceState(history.state, "", document.body.dataset.reload === "here" ? location.href : before);
}

// Back may bring a page out of the browser's cache, as it was. It stays only for the sake of unsent typing.
let typing = false;
addEventListener("input", (event) => { typing ||= !event.target.closest("[data-draft], [data-keep]"); });
addEventListener("submit", (event) => { typing &&= event.target.autocomplete === "on"; });
addEventListener("pageshow", (event) => event.persisted && !typing && location.reload());

// The second of a double tap may land on the next page, where another button is under the finger.
const SECOND_TAP = 400; // milliseconds
const earlierTap = drafts.get("tap");
addEventListener("click", (event) => {
  if (!event.detail || event.target.closest("button")?.type !== "submit") return;
  const tap = { at: Date.now(), x: event.clientX, y: event.clientY };
  const soon = earlierTap && Math.abs(tap.at - earlierTap.at) < SECOND_TAP;
  if (soon && Math.hypot(tap.x - earlierTap.x, tap.y - earlierTap.y) < 20) event.preventDefault();
  else drafts.set("tap", tap);
});

// With large text or a low screen, a bar that is fixed to the bottom would cover the page.
const measureRoom = () => {
  const root = document.documentElement, lines = innerHeight / parseFloat(getComputedStyle(root).fontSize);
  root.classList.toggle("cramped", lines < 28);
};
new ResizeObserver(measureRoom).observe(document.querySelector(".top"));
addEventListener("resize", measureRoom);
measureRoom();

document.querySelector("#sign-out")?.addEventListener("submit", drafts.clear);

// A new game's form shows only the settings of the rules that are chosen.
const rulesets = [...document.querySelectorAll("input[type=radio][name=ruleset]")];
const showChosen = () => {
  const chosen = rulesets.find((radio) => radio.checked)?.value;
  for (const part of document.querySelectorAll("[data-ruleset]")) {
    part.hidden = !part.dataset.ruleset.split(" ").includes(chosen);
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
};
for (const radio of rulesets) radio.addEventListener("change", showChosen);
if (rulesets.length) addEventListener("pageshow", showChosen);

// A pace fills in the settings below it. Once one of those is changed, they alone count.
for (const picks of document.querySelectorAll("[data-paces]")) {
  const paces = JSON.parse(picks.dataset.paces), fields = picks.form.elements;
  let replaced = {}; // what the fields held before the chosen pace
  picks.form.addEventListener("change", ({ target }) => {
    if (target.name === "pace") {
      for (const [name, value] of Object.entries(replaced)) fields[name].value = value;
      const filled = Object.entries(paces[target.value] ?? {}).filter(([name]) => fields[name]);
      replaced = Object.fromEntries(filled.map(([name]) => [name, fields[name].value]));
      for (const [name, value] of filled) fields[name].value = value;
    } else if (target.name in (paces[fields.pace.value] ?? {})) {
      picks.querySelector("input[value='']").checked = true;
      replaced = {};
    }
  });
}

// A board is either from the list or from a file.
for (const list of document.querySelectorAll(".boards")) {
  const file = list.parentElement.querySelector("input[type=file]");
  const own = list.querySelector("input[value=upload]");
  file.addEventListener("change", () => { own.checked = true; });
  list.addEventListener("change", () => { if (!own.checked) file.value = ""; });
}

for (const link of document.querySelectorAll(".copy")) link.addEventListener("focus", () => link.select());

for (const offer of document.querySelectorAll("#zone-offer")) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const clock = (timeZone) => new Date().toLocaleString("en", { timeZone, timeStyle: "short" });
  if (zone && clock(zone) !== clock(offer.dataset.zone)) {
    offer.elements.timezone.value = zone;
    offer.querySelector("button").textContent = `Use ${zone.replaceAll("_", " ")}`;
    offer.hidden = false;
  }
}

// The judge knows no time zone for somebody who is only watching.
if (document.body.dataset.signedIn === "false") {
  const style = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "short" };
  for (const time of document.querySelectorAll("time")) time.textContent = new Date(time.dateTime).toLocaleString("en-GB", style);
}

for (const form of document.querySelectorAll("form[data-keep]")) {
  const box = form.elements.text;
  // The draft goes only once the judge has answered that it was sent.
  if (location.hash === "#sent") {
    drafts.set(drafts.get("sending"), null);
    history.replaceState(null, "", "#last");
  }
  box.value ||= drafts.get(form.dataset.keep) ?? "";
  box.addEventListener("input", () => drafts.set(form.dataset.keep, box.value));
  form.addEventListener("submit", () => drafts.set("sending", form.dataset.keep));
}
