// What every page does: keeps itself current, calls the API, and copies text.

const main = document.querySelector("main");
let timer;
let latest = 0;

// Accepting HTML is what makes the service ask the browser for its login.
const ACCEPT = { Accept: "application/json, text/html" };

export async function post(path, body) {
  const file = body instanceof File;
  const headers = { ...ACCEPT, "Content-Type": file ? "application/octet-stream" : "application/json" };
  const response = await fetch(location.origin + path, { method: "POST", headers, body: file ? body : JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The service does not answer. Try again.")));
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The service answered with status ${response.status}.`);
}

// Runs one action at a time for a part of the page, and shows there why it failed.
export async function attempt(part, action) {
  if (part.ariaBusy === "true") return;
  const problem = part.querySelector(".problem");
  [part.ariaBusy, problem.textContent] = ["true", ""];
  try {
    await action();
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    part.ariaBusy = null;
  }
}

// Changes only what differs, so that focus, selection and drawn charts survive.
function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id || old.dataset?.figure !== fresh.dataset?.figure) {
    old.replaceWith(fresh);
  } else if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
  } else if (!old.matches("[data-keep], [data-figure]")) {
    for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
    after.forEach((node, at) => (before[at] ? update(before[at], node) : old.append(node)));
    before.slice(after.length).forEach((node) => node.remove());
  }
}

export async function refresh() {
  clearTimeout(timer);
  const turn = ++latest;
  const text = await fetch(location.origin + location.pathname + location.search, { headers: ACCEPT })
    .then((response) => response.ok && response.text())
    .catch(() => false);
  if (turn !== latest) return;
  document.querySelector("#offline").hidden = Boolean(text);
  if (text) {
    update(main, new DOMParser().parseFromString(text, "text/html").querySelector("main"));
    document.dispatchEvent(new Event("refreshed"));
  }
  schedule();
}

function schedule() {
  const seconds = Number(main.dataset.refresh);
  if (seconds) timer = setTimeout(() => (document.hidden ? schedule() : refresh()), 1000 * seconds);
}

schedule();

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  getSelection().selectAllChildren(target.previousElementSibling);
  // The clipboard API is missing over plain HTTP, as on many plant networks.
  target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
