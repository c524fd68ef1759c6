// Starting, cancelling and resuming jobs.
import { attempt, post, refresh } from "./live.js";

const form = document.querySelector("#start");

async function change(path, body) {
  const job = await (await post(path, body)).json();
  await refresh();
  document.getElementById(`job-${job.id}`)?.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { family, method, budget } = Object.fromEntries(new FormData(form));
  attempt(form, () => change("/jobs", { family, method, budget: Number(budget) }));
});

document.addEventListener("click", ({ target, detail }) => {
  // The second click of two would land on Resume.
  if (target.dataset.post && detail < 2) attempt(target.closest(".job"), () => change(target.dataset.post, {}));
});
