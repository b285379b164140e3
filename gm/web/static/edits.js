"use strict";
// The GM's taps write edits into the box. The judge checks them at the preview.

(async () => {
  const box = document.getElementById("text");
  const answer = await fetch(box.form.dataset.edits, { headers: { Accept: "application/json" } });
  if (!answer.ok) return;
  const picker = startPicker(await answer.json(), ({ line }) => {
    box.value = `${box.value.trim()}\n${line}\n`.trimStart();
    box.rows = Math.min(Math.max(box.value.split("\n").length, 3), 14);
  }, "edit");
  box.form.addEventListener("submit", (event) => picker.unfinished() && event.preventDefault());
})();
