"use strict";
// The order form: taps write lines, the judge checks them, and unsent ones outlive the page.

(() => {
  const form = document.getElementById("order-form");
  const box = form.elements.orders;
  const [verdicts, alerts, send] = ["checked", "alerts", "send"].map((id) => document.getElementById(id));
  const key = form.dataset.draft; // the sandbox has none
  const phase = `${form.elements.phase.value} ${form.elements.replay.value}`;
  const atOnce = "atOnce" in form.dataset; // then a tapped order is sent by itself
  const MOST_TAPS = 20;
  const slots = new Map(); // of lines that hold one order
  const lists = new Set(); // lines that a tap may extend
  const headings = new Set(); // lines that name the phase of those below them
  // Taps that the judge has yet to place, and the text before them. `box` shows a guess meanwhile.
  let unplaced = null;
  let shown = ""; // the verdicts, as JSON
  let picker, filed = [], timer, latestCheck = 0, kept = true, leaving = false;

  const lines = () => box.value.split("\n").map((line) => line.trim()).filter(Boolean);

  function write(changed, taps = null) {
    [unplaced, leaving] = [taps, false]; // a post may have been stopped
    box.value = changed.map((line) => `${line}\n`).join("");
    edited(0);
  }

  // Adds a tapped line at once, in its slot. The judge then takes out all else that it conflicts with.
  function add({ line, slot, joins = "replaces" }) {
    const inSlot = (other) => slot && slots.get(other) === slot;
    // A tap is for the open phase, so it goes above any lines for a later one.
    const now = lines(), cut = now.findIndex((other) => headings.has(other) || /^phase\b/i.test(other));
    const later = cut < 0 ? [] : now.splice(cut);
    const drafted = now.filter(inSlot), rest = now.filter((other) => !inSlot(other));
    const onFile = filed.filter((order) => slot && order.slot === slot).map((order) => order.line);
    const earlier = drafted.length ? drafted : onFile;
    let fresh = joins === "adds" ? [...earlier, line] : [line];
    const list = earlier.at(-1), word = line.split(" ").at(-1);
    if (joins === "extends" && lists.has(list)) fresh = [list.split(/[ ,]+/).includes(word) ? list : `${list}, ${word}`];
    for (const each of fresh) slots.set(each, slot);
    if (joins === "extends") lists.add(fresh[0]);
    const { text, taps } = unplaced?.taps.length < MOST_TAPS ? unplaced : { text: box.value, taps: [] };
    write([...rest, ...fresh, ...later], { text, taps: [...taps, line] });
    return `${line} …`;
  }

  function rememberSlot(text, order) {
    slots.set(text, order.slot);
    if (order.joins === "extends") lists.add(text);
  }

  // Shows how many lines there are, and keeps them on this device.
  function keep() {
    const count = lines().length;
    box.rows = Math.min(Math.max(box.value.split("\n").length, 3), 14);
    if (key) {
      kept = drafts.set(key, count ? { phase, title: form.dataset.title, text: box.value } : null);
      form.classList.toggle("drafting", count > 0);
      send.textContent = count ? `Send ${count} order${count > 1 ? "s" : ""}` : "Send orders";
      for (const other of form.querySelectorAll("[data-sending]")) {
        other.dataset.plain ??= other.textContent;
        other.textContent = count ? other.dataset.sending : other.dataset.plain;
      }
    }
  }

  function edited(delay) {
    keep();
    if (lines().length) foretell({ send: "", ready: "" });
    latestCheck += 1;
    clearTimeout(timer);
    timer = setTimeout(check, delay);
  }

  function foretell(will) {
    for (const name of ["send", "ready"]) {
      const said = document.getElementById(`will-${name}`);
      if (said && said.textContent !== will[name]) said.textContent = will[name];
    }
  }

  async function postCheck(fields, taps = []) {
    const body = new URLSearchParams([...Object.entries(fields), ...taps.map((line) => ["tap", line])]);
    for (const [name, value] of new FormData(form)) if (!(name in fields)) body.append(name, value);
    const answer = await fetch(form.dataset.check, { method: "POST", body, headers: { Accept: "application/json" } });
    return answer.json();
  }

  async function checkLine(line) {
    const draft = await postCheck({ orders: line }).catch(() => ({ error: "The judge cannot be reached. Try again." }));
    if (draft.error) return { line, problem: draft.error };
    const [{ orders, problem }] = draft.lines;
    return {
      line: orders.map((order) => order.line).join("; ") || line,
      caution: orders.map((order) => order.caution).filter(Boolean).join(". "),
      sentence: orders.map((order) => order.sentence ?? order.line).join(". "),
      problem,
    };
  }

  const sendAtOnce = ({ line }) => sendAs(`tap ${line}`);

  // The judge's answer then clears this draft, but no later one.
  function markSent() {
    if (key && lines().length) drafts.set(key, { ...drafts.get(key), sent: true });
  }

  function sendAs(action) {
    if (leaving) return;
    leaving = true;
    form.append(make("input", { type: "hidden", name: "do", value: action }));
    markSent();
    form.submit();
  }

  async function check() {
    const thisCheck = ++latestCheck;
    let draft;
    try {
      draft = await (unplaced ? postCheck({ orders: unplaced.text }, unplaced.taps) : postCheck(picker ? {} : { menu: "" }));
    } catch {
      draft = { error: "The judge cannot be reached, so these lines are not checked yet." };
      clearTimeout(timer);
      timer = setTimeout(check, 5000);
    }
    if (thisCheck !== latestCheck || leaving) return;
    if (draft.error) return warn(draft.error);
    if (draft.text !== null) {
      [box.value, unplaced] = [draft.text, null];
      keep();
      picker.say(draft.tapped);
    }
    if (!key) keepTrial();
    if (key && draft.seen !== form.dataset.seen && outdated(draft.seen)) return;
    document.querySelector(".left")?.replaceChildren(`(${draft.left})`);
    foretell(draft.will);
    filed = draft.filed;
    for (const heading of draft.headings) headings.add(heading);
    for (const order of filed) rememberSlot(order.line, order);
    for (const { text, orders } of draft.lines) if (orders.length === 1) rememberSlot(text, orders[0]);
    if (!picker) {
      picker = atOnce ? startPicker(draft.menu, sendAtOnce, "order", checkLine) : startPicker(draft.menu, add);
      if (atOnce && !scrollY) showTable();
    }
    picker.markOrdered(draft.standing);
    board?.draw(draft.standing);
    const remark = (className) => (text) => make("li", { className }, text);
    const remarks = !draft.lines.length ? [] : [
      ...draft.warnings.map(remark("warn")),
      ...draft.notes.map(remark("muted")),
      ...(draft.replaced.length ? [remark("muted")(`Sending takes off the file: ${draft.replaced.join("; ")}.`)] : []),
    ];
    // Drawing the same list again would take the focus from it, and have it read out again.
    const now = JSON.stringify([draft.lines, remarks.map((each) => each.textContent)]);
    if (now !== shown) verdicts.replaceChildren(...draft.lines.map(verdict), ...remarks);
    shown = now;
  }

  function warn(text) {
    shown = "";
    verdicts.replaceChildren(make("li", { className: "warn" }, text));
  }

  // Scrolls the map into view, but never the hand or a receipt out of it.
  function showTable() {
    const first = document.querySelector("#alerts > *, .heading > .note, #receipt .note, .counters, .notices");
    board?.reveal(first);
  }

  function verdict({ text, orders, problem, suggestions, shortfall }, at) {
    const swap = (...others) => () => {
      const now = lines();
      if (now[at] !== text) return;
      now.splice(at, 1, ...others);
      write(now);
      verdicts.focus({ preventScroll: true }); // this button is about to go
    };
    const said = make("span", {}, make("code", {}, orders.map((order) => order.line).join("; ") || text));
    if (problem) said.append(make("small", {}, problem), ...suggestions.map((line) => button(line, swap(line))));
    if (shortfall) said.append(make("small", {}, shortfall));
    const remove = button("Remove", swap(), "quiet");
    remove.ariaLabel = `Remove ${text}`;
    return make("li", { className: problem ? "wrong" : shortfall ? "short" : "right" }, said, remove);
  }

  // A reload would cancel the page that the player has just asked for. Phones may send no `beforeunload`.
  const SLOWEST_PAGE = 30_000; // milliseconds. After that, the player has evidently stayed.
  let askedAt = 0;
  for (const type of ["beforeunload", "submit"]) addEventListener(type, () => { askedAt = Date.now(); });
  addEventListener("click", (event) => {
    const inNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!inNewTab && event.target.closest("a[href]:not([href^='#'])")) askedAt = Date.now();
  });

  // Reloads the page or warns that it is out of date. Returns true if it can no longer be used.
  function outdated(seen) {
    const samePhase = seen.startsWith(`${phase} `);
    const reading = document.querySelector("#receipt .warn, #receipt .bad");
    const navigating = Date.now() - askedAt < SLOWEST_PAGE;
    const idle = !picker?.busy() && document.activeElement !== box && !reading && !navigating;
    if (idle && (!lines().length || (samePhase && kept))) {
      const did = document.getElementById("filed")?.textContent ?? "";
      if (!samePhase && !atOnce) drafts.set(`${key} ran`, `${did} ${form.dataset.title} is over now.`.trim());
      location.replace(form.action);
      return true;
    }
    const changed = atOnce ? "The game has moved on." : "What the judge has on file has changed.";
    const what = samePhase ? changed : `${form.dataset.title} is over.`;
    document.getElementById("outdated")?.remove();
    alerts.append(make("p", { className: "note warn", id: "outdated" }, `${what} `, make("a", { href: form.action }, "Show how things stand.")));
    if (!samePhase && !atOnce) warn(`${what} Sending will not file these.`);
    return !samePhase;
  }

  // Restores the saved draft. One from an earlier phase is only offered.
  function restore() {
    const found = drafts.get(key), oldKey = `${key} earlier`;
    const saved = found?.sent && "answered" in form.dataset ? null : found;
    if (saved?.phase === phase) box.value ||= saved.text;
    else if (saved) drafts.set(oldKey, saved);
    const old = drafts.get(oldKey);
    if (!old) return;
    const close = () => { drafts.set(oldKey, null); note.remove(); };
    const use = () => { write([...lines(), ...old.text.trim().split("\n")]); close(); };
    const note = make("div", { className: "note warn" },
      `You wrote these for ${old.title}, and this device did not see them filed:`, make("pre", {}, old.text),
      make("div", { className: "buttons" }, button("Put them in the form", use), button("Discard them", close)));
    alerts.append(note);
  }

  // A sandbox lives in its form, so the browser's history keeps it for reload and Back.
  function keepTrial() {
    try {
      history.replaceState({ turns: new FormData(form).getAll("turn"), text: box.value }, "");
    } catch { /* Safari limits how often */ }
  }

  function restoreTrial({ turns, text }) {
    box.value = text;
    if (!turns.length) return;
    for (const turn of turns) form.append(make("input", { type: "hidden", name: "turn", value: turn }));
    sendAs("stay");
  }

  // Before the lines go, the judge places the last taps. If it cannot be reached, they go as they are.
  async function beforeSending(event) {
    if (event.submitter?.value !== "back" && picker?.unfinished()) return event.preventDefault();
    if (unplaced) {
      event.preventDefault();
      clearTimeout(timer);
      const checking = check(), thisCheck = latestCheck;
      await checking;
      if (thisCheck !== latestCheck) return; // another tap has come since
      unplaced = null;
      return form.requestSubmit(event.submitter);
    }
    leaving = true;
    if (key) markSent();
    else keepTrial();
  }

  form.addEventListener("submit", beforeSending);
  if (!key && !document.body.dataset.reload && history.state?.turns) restoreTrial(history.state);
  if (key) {
    restore();
    const ran = drafts.get(`${key} ran`); // the page has just reloaded itself
    if (ran) alerts.append(make("p", { className: "note good" }, ran));
    drafts.set(`${key} ran`, null);
    const poll = () => document.hidden || unplaced || check();
    document.addEventListener("visibilitychange", poll);
    setInterval(poll, atOnce ? 15_000 : 60_000);
    // The last player to be ready sets the phase off.
    if ("answered" in form.dataset) for (const wait of [2000, 6000]) setTimeout(poll, wait);
    addEventListener("beforeunload", (event) => !kept && !leaving && lines().length && event.preventDefault());
  }
  if (atOnce) {
    document.getElementById("typing").open ||= lines().length > 0;
  }
  box.addEventListener("input", () => {
    [unplaced, leaving] = [null, false];
    edited(300);
  });
  edited(0);
})();
