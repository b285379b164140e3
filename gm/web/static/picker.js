"use strict";
// Walks the judge's tree of legal taps. It knows no rule of any game.
// With `checkLine`, which asks the judge about a line, each order is shown and agreed to before it is given.

function startPicker(menu, onOrder, noun = "order", checkLine = null) {
  const panel = document.querySelector(".picker");
  const [question, back, cancel] = ["question", "back", "cancel"].map((id) => document.getElementById(id));
  const options = panel.querySelector(".options");
  const root = { tap: {}, next: menu };
  const starts = new Map(); // the first step's buttons
  let trail = [root];
  let standing = [];
  const MANY = 20, DOUBLE_TAP = 350, LAST = { urgent: -1, minor: 1, main: 2 };

  const here = () => trail.at(-1);
  const leaves = (branch) => branch.order ? [branch.order] : branch.next.flatMap(leaves);
  const spacesOf = (branches) => branches.map((branch) => branch.tap.space).filter(Boolean);

  // Returns the steps that a tap would take, for each space that can be tapped now.
  function mapTaps() {
    const found = new Map();
    for (const branch of here().next) {
      if (branch.spent) continue;
      if (branch.tap.space) found.set(branch.tap.space, [branch]);
      if (branch.tap.role !== "usual") continue;
      for (const then of branch.next ?? []) if (then.tap.space) found.set(then.tap.space, [branch, then]);
    }
    return found;
  }

  function take(...steps) {
    const { filling } = here();
    let last = steps.at(-1);
    if (last.agreed) return onOrder(last.agreed);
    while (last.next?.length === 1 && last.next[0].tap.role === "detail") last = last.next[0];
    // A step that was skipped has the question for what follows it.
    const tap = { ...steps.at(-1).tap, asks: last.tap.asks };
    if (last.blanks) last = blanks.begin(last);
    else if (last.closes) last = blanks.close(filling);
    else if (filling) last = last.order ? blanks.add(filling, last.order) : { ...last, filling };
    if (last.order && checkLine) return propose(last.order, tap);
    if (last.order) {
      trail = [root];
      return show(onOrder(last.order) ?? `Added ${last.order.line}`);
    }
    trail.push({ ...last, tap });
    show();
    if (!panel.matches(".docked")) options.firstChild?.scrollIntoView({ block: "nearest" }); // on a phone it may be below the fold
    else if (mapTaps().size) board?.reveal();
  }

  async function propose(order, tap) {
    const step = { tap, question: "Checking …", next: [] }, asked = performance.now();
    trail.push(step);
    show();
    const { line, problem, caution, sentence } = await checkLine(order.line);
    // The second of a double tap must not land on the answer.
    await new Promise((done) => setTimeout(done, asked + DOUBLE_TAP - performance.now()));
    step.question = problem ? `${line}. ${problem}` : caution ? `${caution}. Are you sure?` : `${sentence}?`;
    if (!problem) step.next = [{ tap: { label: "Yes, do it", role: caution ? "grave" : "main" }, agreed: { line } }];
    if (here() === step) show();
  }

  function promptText(atRoot, open) {
    if (here().question) return here().question;
    if (atRoot && panel.dataset.prompt) return panel.dataset.prompt;
    if (atRoot) return open.length ? `Tap ${board?.largeSpaces ? "the map" : "a ringed space"}, or choose here.` : "You can also:";
    const { label, asks } = here().tap;
    const usual = here().next.find((branch) => branch.tap.role === "usual");
    if (usual && !asks) return `${label}: tap where to ${usual.tap.label.toLowerCase()}`;
    return asks ?? `${label}: choose one to finish the ${noun}.`;
  }

  function show(news, keepView) {
    const atRoot = trail.length === 1, open = [...mapTaps().keys()], chosen = spacesOf(trail);
    const hadFocus = panel.contains(document.activeElement);
    question.textContent = news ?? promptText(atRoot, open);
    back.hidden = trail.length < 3;
    cancel.hidden = atRoot;
    const places = here().next.filter((branch) => branch.tap.space);
    places.sort((a, b) => a.tap.label.localeCompare(b.tap.label, "en", { numeric: true }));
    const others = here().next.filter((branch) => !branch.tap.space);
    if (atRoot) others.sort((a, b) => (LAST[a.tap.role] ?? 0) - (LAST[b.tap.role] ?? 0));
    const branches = here().filling || places.length > MANY ? [...others, ...places] : [...places, ...others];
    starts.clear();
    options.replaceChildren(...branches.map((branch) => {
      const option = button(branch.tap.label, () => take(branch), { main: "primary", grave: "danger" }[branch.tap.role]);
      option.disabled = Boolean(branch.spent);
      if (atRoot && branch.tap.space) starts.set(option, branch);
      return option;
    }));
    options.scrollTo(0, 0);
    markDone();
    panel.classList.toggle("busy", !atRoot);
    panel.classList.toggle("placing", !atRoot && places.length > 0);
    if (hadFocus) question.focus({ preventScroll: true });
    if (question.matches(":focus-visible")) question.scrollIntoView({ block: "nearest" }); // by keyboard
    board?.offer(open, chosen, atRoot);
    if (!keepView && open.length) board?.frame([...open, ...chosen]);
  }

  function markDone() {
    for (const [option, branch] of starts) {
      // Where there is a unit, firing a weapon from its space does not count as ordering it.
      const own = new Set(leaves(branch).filter((order) => !order.joins).map((order) => order.slot));
      const counts = (order) => own.size ? own.has(order.slot) : order.places?.[0].split("/")[0] === branch.tap.space;
      option.classList.toggle("done", standing.some(counts));
    }
  }

  function reset() {
    trail = [root];
    show();
  }

  back.onclick = () => { trail.pop(); show(); };
  cancel.onclick = reset;
  document.addEventListener("keydown", (event) => event.key === "Escape" && trail.length > 1 && reset());
  board?.svg.addEventListener("click", (event) => {
    const found = mapTaps(), space = board.tapped(event, [...found.keys()]);
    if (found.has(space)) return take(...found.get(space));
    const another = trail.length === 2 && !here().filling && menu.find((branch) => space && branch.tap.space === space);
    if (another && space !== here().tap.space) {
      trail = [root];
      take(another);
    } else if (another) reset();
    else if (space) show(`Not there. ${promptText(trail.length === 1, [...found.keys()])}`, true);
  });
  panel.hidden = !menu.length;
  show();

  return {
    // Says what the last tap did, unless the next order has been begun.
    say(news) {
      if (trail.length === 1) question.textContent = news;
    },
    busy: () => trail.length > 1,
    // Returns true, and tells the player, if an order has been begun and is not yet a line.
    unfinished() {
      if (trail.length < 3) return false;
      show(`Finish this ${noun} or cancel it first. ${promptText(false)}`, true);
      question.focus();
      return true;
    },
    markOrdered(orders) {
      standing = orders;
      markDone();
    },
  };
}
