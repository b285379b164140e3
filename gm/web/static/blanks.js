"use strict";
// Filling in the blanks of an order that is a list or an amount. Each function gives the next step
// of the picker's trail, or `{ order }` once the line is whole. No step is changed afterwards.

const blanks = (() => {
  // What is used up keeps its button, so that none moves under a finger that is tapping.
  function marked(branches, picked) {
    return branches.map((branch) => {
      const { order } = branch, next = branch.next && marked(branch.next, picked);
      const spent = order ? picked.filter((entry) => entry === order || !order.line).length >= (order.most ?? 1) : next.every((each) => each.spent);
      return { ...branch, next, spent };
    });
  }

  function summary(picked) {
    const runs = [];
    for (const { line } of picked) {
      if (runs.at(-1)?.line === line) runs.at(-1).count += 1;
      else runs.push({ line, count: 1 });
    }
    return runs.map(({ line, count }) => count > 1 ? `${count} × ${line}` : line).join(", ");
  }

  function ask(filling) {
    const { left: [blank, ...later], picked } = filling;
    const worth = picked.reduce((sum, entry) => sum + (entry.worth ?? 1), 0);
    const next = marked(blank.next, picked), enough = worth >= blank.least;
    if (enough && (picked.length >= blank.most || next.every((each) => each.spent))) return close(filling);
    const progress = blank.least > 1 ? ` (${worth} of ${blank.least})` : "";
    const done = { tap: { label: later.length ? "Next" : "Done", role: "main" }, closes: true, spent: !enough };
    return {
      filling,
      question: picked.length ? `${blank.asks} So far: ${summary(picked)}${progress}` : blank.asks,
      next: blank.least === blank.most ? next : [done, ...next],
    };
  }

  function close({ left: [blank, ...left], picked, words }) {
    const said = [...words, ...(picked.length ? [blank.lead, ...picked.map((entry) => entry.line)] : [])];
    if (left.length) return ask({ left, picked: [], words: said });
    return { order: { line: said.filter(Boolean).join(" ").replaceAll(" ;", ";") } };
  }

  return {
    begin: (branch) => ask({ left: branch.blanks, picked: [], words: [branch.order.line] }),
    // An entry without words, such as "Anyone", stands instead of all others.
    add: (filling, entry) => entry.line ? ask({ ...filling, picked: [...filling.picked, entry] }) : close(filling),
    close,
  };
})();
