// Keeps what is typed through a reload, and saves it as the text file that `quizrl grade` reads.
const form = document.querySelector("#hand-in");
const fields = [...document.querySelectorAll("[data-part], #student")];
const paper = `quizrl ${form.dataset.exam} ${form.dataset.version} ${form.dataset.student}`;
const tell = (news) => { document.querySelector("#status").textContent = news; };

function answers() {
  const parts = new Map();
  for (const field of fields.filter((field) => field.dataset.part)) {
    parts.set(field.dataset.part, [...(parts.get(field.dataset.part) ?? []), field.value.trim()]);
  }
  return [...parts].map(([label, boxes]) => [label, boxes.some(Boolean) ? boxes.join("; ") : ""]);
}

function count() {
  return `${answers().filter(([, text]) => text).length} of ${answers().length} parts answered.`;
}

function remembering(action) {
  try {
    action();
    tell(count());
  } catch {
    tell(`${count()} This browser keeps nothing, so save before you close or reload the page.`);
  }
}

function restore() {
  remembering(() => fields.forEach((field, index) => {
    field.value = localStorage.getItem(`${paper} ${index}`) ?? field.value;
  }));
}

restore();
addEventListener("storage", restore);
fields.forEach((field, index) => field.addEventListener("input", () => {
  remembering(() => localStorage.setItem(`${paper} ${index}`, field.value));
}));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const student = form.dataset.student || document.querySelector("#student").value.trim();
  const about = [["exam", form.dataset.exam], ["student", student], ["version", form.dataset.version], ["saved", new Date().toISOString()]];
  const lines = [...about.filter(([, text]) => text), ...answers()]
    .map(([label, text]) => `${label}: ${text.replace(/\r\n|[\n\r\v\f\x85\u2028\u2029]/g, "\n| ")}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/plain" }));
  link.download = `answers-${form.dataset.file || "version-" + form.dataset.version}.txt`;
  link.click();
  tell(`${count()} Saved as ${link.download}. Hand that file in: saving does not send it.`);
});
