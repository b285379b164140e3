"use strict";
// Filling in the blanks of an order that is a list or an amount. Each function gives the next step
// of the picker's trail, or `{ order }` once the line is whole. No step is changed afterwards.

const blanks = (() => {
  // The tree without the entries that are used up.
  function unspent(branches, picked) {
    return branches.flatMap((branch) => {
      if (branch.order) return picked.filter((entry) => entry === branch.order).length < (branch.order.most ?? 1) ? [branch] : [];
      const next = unspent(branch.next, picked);
      return next.length ? [{ ...branch, next }] : [];
    });
  }

  function summary(picked) {
    const counts = new Map();
    for (const { line } of picked) counts.set(line, (counts.get(line) ?? 0) + 1);
    return [...counts].map(([line, count]) => count > 1 ? `${count} × ${line}` : line).join(", ");
  }

  function ask(filling) {
    const { left: [blank, ...later], picked } = filling;
    const worth = picked.reduce((sum, entry) => sum + (entry.worth ?? 1), 0);
    const next = unspent(blank.next, picked), enough = worth >= blank.least;
    if (enough && (picked.length >= blank.most || !next.length)) return close(filling);
    const progress = blank.least > 1 ? ` (${worth} of ${blank.least})` : "";
    const done = { tap: { label: later.length ? "Next" : "Done", role: "main" }, closes: true };
    return {
      filling,
      question: picked.length ? `${blank.asks} So far: ${summary(picked)}${progress}` : blank.asks,
      next: enough ? [done, ...next] : next,
    };
  }

  function close({ left: [blank, ...left], picked, words }) {
    const said = [...words, ...(picked.length ? [blank.lead, ...picked.map((entry) => entry.line)] : [])];
    if (left.length) return ask({ left, picked: [], words: said });
    return { order: { line: said.filter(Boolean).join(" ").replaceAll(" ;", ";") } };
  }

  return {
    begin: (branch) => ask({ left: branch.blanks, picked: [], words: [branch.order.line] }),
    add: (filling, entry) => ask({ ...filling, picked: [...filling.picked, entry] }),
    close,
  };
})();
