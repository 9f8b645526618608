// Saves the breaking dialogues, in the form that `moored beliefs --replay` reads.
function saveDialogues(file) {
  const link = moored.element("a", "");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 2)], { type: "application/json" }));
  link.download = "dialogues.json";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

moored.register("beliefs_verdict.js", (root, file) => {
  root.querySelector("button")?.addEventListener("click", () => saveDialogues(file));
});
