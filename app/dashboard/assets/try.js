// Asking for a recommendation.
import { attempt, post } from "./live.js";

const [form, answer] = document.querySelectorAll("#ask, #answer");
const blank = answer.firstElementChild;

// Anything else stays text, for the service to take as a category or to refuse by name.
const number = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);

function feature({ value, list }) {
  if ([...(list?.options ?? [])].some((option) => option.value === value)) return value;
  return value.trim() ? number(value.trim()) : null;
}

// Each takes an input, and what earlier inputs have given for its field.
const READERS = {
  entry: (input, entries = []) => [...entries, input.valueAsNumber],
  feature: (input, features) => ({ ...features, [input.dataset.name]: feature(input) }),
  number: (input) => input.valueAsNumber,
  numbers: (input) => input.value.split(/[\s,;]+/).filter(Boolean).map(number),
  json: (input) => JSON.parse(input.value),
  file: async ({ files: [file] }) => {
    const stored = await post(`/models?${new URLSearchParams({ filename: file.name })}`, file);
    return (await stored.json()).id;
  },
};

async function ask() {
  answer.replaceChildren(blank);
  const inputs = form.querySelectorAll("[data-field]");
  const body = { family: form.dataset.family, ...(inputs.length ? {} : { features: {} }) };
  for (const input of inputs) {
    const { field, kind } = input.dataset;
    body[field] = await READERS[kind](input, body[field]);
  }
  answer.innerHTML = await (await post("/ui/try", body)).text();
  answer.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(form, ask);
});

answer.addEventListener("change", ({ target }) => {
  for (const snippet of answer.querySelectorAll("[data-tool]")) snippet.hidden = snippet.dataset.tool !== target.value;
});
