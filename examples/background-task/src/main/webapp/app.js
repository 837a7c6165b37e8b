const STATUS = { PENDING: "Pending", DONE: "Done", FAILED: "Failed" };
const $ = (selector) => document.querySelector(selector);
const form = $("form");
let timer;
let latestPoll = 0;

async function call(options) {
  const response = await fetch("api/tasks", { ...options, signal: AbortSignal.timeout(30_000) });
  return { ok: response.ok, body: await response.json() };
}

// Only textContent is set, never innerHTML, so a label cannot become markup.
function newRow(task) {
  const row = $("#task").content.firstElementChild.cloneNode(true);
  const fill = (selector, text) => (row.querySelector(selector).textContent = text);
  row.id = task.id;
  row.className = task.status;
  fill("h3", task.label || "Untitled");
  fill(".status", STATUS[task.status]);
  fill(".outcome", task.result ? `${task.number} = ${task.result}` : task.number);
  if (task.expiresAt) {
    const until = new Date(task.expiresAt).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    fill(".expiry", `${task.status === "FAILED" ? "Every attempt failed. " : ""}Kept until ${until}.`);
  }
  return row;
}

// Rows that have not changed stay in place, so selected text stays selected and a screen reader does not repeat them.
function show(tasks) {
  const list = $("#tasks");
  for (const row of [...list.children]) {
    if (!tasks.some((task) => task.id === row.id && task.status === row.className)) row.remove();
  }
  tasks.forEach((task, place) => {
    if (!document.getElementById(task.id)) list.insertBefore(newRow(task), list.children[place]);
  });
  $("#empty").hidden = tasks.length > 0;
}

// One request covers every task. The list lives on the server, so a reload loses nothing.
async function poll() {
  clearTimeout(timer);
  const thisPoll = ++latestPoll;
  const answer = await call().catch(() => ({ ok: false }));
  if (thisPoll !== latestPoll) return;
  $("#connection").textContent = answer.ok ? "" : "Reconnecting…";
  if (answer.ok) show(answer.body);
  const settled = answer.ok && answer.body.every((task) => task.status !== "PENDING");
  timer = setTimeout(poll, settled ? 15_000 : 1_000);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  $("#submit").disabled = true;
  const answer = await call({
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(Object.fromEntries(new FormData(form))),
  }).catch(() => ({ ok: false, body: { detail: "The server did not answer. Check the list before you try again." } }));
  $("#refusal").textContent = answer.ok ? "" : answer.body.detail;
  if (answer.ok) form.reset();
  $("#submit").disabled = false;
  form.elements.number.focus();
  poll();
});

for (const sample of form.querySelectorAll(".samples button")) {
  sample.addEventListener("click", () => {
    form.elements.number.value = sample.value;
    form.elements.number.focus();
  });
}

// The first answer brings the cookie. A task that was submitted meanwhile would get another.
await poll();
$("#submit").disabled = false;
