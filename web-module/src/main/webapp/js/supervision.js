// A supervisor's list of everybody's open work, oldest first.

import { call } from './api.js';
import { announce, byId, fromTemplate, keyedList, setState, setText, showText } from './dom.js';
import { age, changeState, SYSTEMS } from './wording.js';

const AGE_REFRESH_MILLIS = 30_000;

const message = byId('open-work-message');
const render = keyedList(byId('open-work'), (change) => change.reference, createRow);

let shown = { openWork: [], agents: [] };
let afterAssignment = () => {};

// The server's answer does not change as work grows older.
setInterval(() => render(shown.openWork), AGE_REFRESH_MILLIS);

export function onAssignment(listener) {
  afterAssignment = listener;
}

export function showSupervision(supervision) {
  byId('supervision').hidden = !supervision;
  if (!supervision) return;
  shown = supervision;
  const { openWork, total } = supervision;
  render(openWork);
  byId('no-open-work').hidden = total > 0;
  setText(byId('open-work-count'), total > openWork.length ? `the oldest ${openWork.length} of ${total}` : total ? `${total}, oldest first` : '');
}

function createRow({ reference, memberName }) {
  const { root, slots } = fromTemplate('work-template');
  const showAgents = keyedList(slots.agent, (agent) => agent, (agent) => ({ root: new Option(agent || 'Anyone', agent), update() {} }));
  let holder;
  slots.agent.setAttribute('aria-label', `Agent for ${memberName}`);
  slots.assign.setAttribute('aria-label', `Assign call-back for ${memberName}`);

  function update(change) {
    setText(slots.age, age(change.submittedAt));
    setText(slots.name, change.memberName);
    setText(slots.reference, reference);
    setText(slots.by, change.submittedBy);
    setState(slots.status, changeState(change));
    const pending = change.status === 'PENDING';
    const systems = Object.keys(SYSTEMS).filter((system) => ['WAITING', 'DELAYED'].includes(change.hosts[system].state));
    showText(slots.waiting, pending ? `Waiting for: ${systems.map((system) => SYSTEMS[system]).join(', ')}` : '');
    slots.form.hidden = pending;
    const now = change.takenBy ?? '';
    showAgents([...new Set(['', ...shown.agents, now])]);
    // Otherwise a refresh would undo a choice that is half made.
    if (holder !== now) slots.agent.value = holder = now;
  }

  slots.form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const agent = slots.agent.value;
    showText(message, '');
    try {
      await call('POST', `callbacks/${reference}/assign`, { body: { agent } });
      announce(`The call-back for ${memberName} is now ${agent ? `${agent}'s` : 'open to anyone'}.`);
    } catch (problem) {
      if (problem.status !== 401) showText(message, problem.fields.get('agent') ?? problem.message);
    }
    afterAssignment();
  });

  return { root, update };
}
