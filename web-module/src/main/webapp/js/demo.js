// The demo's three things to try, and the switches of the simulated systems.

import { call } from './api.js';
import { fillForm } from './change-form.js';
import { byId, fromTemplate, keyedList, setText, showText } from './dom.js';
import { SYSTEMS } from './wording.js';

const DELAYS_MILLIS = [0, 1500, 2500, 5000, 10_000];
const TRIES = {
  normal: { memberId: 'M1001', street: '64 Birchwood Road', city: 'Boise', state: 'ID', zip: '83702' },
  callback: { memberId: 'M1002', street: '410 Desert Willow Drive', city: 'Reno', state: 'Nevada', zip: '89501' },
  outage: { memberId: 'M1003', street: '9 Lighthouse Way', city: 'Salem', state: 'ma', zip: '01970-3702' },
};
// For a member who has made that move already, so that each thing can be tried again.
const ELSEWHERE = { street: '27 Pecan Grove Lane', city: 'Austin', state: 'Texas', zip: '78701' };

const render = keyedList(byId('simulators'), (system) => system.id, createSwitches);
let afterAction = () => {};

export function onDemoAction(listener) {
  afterAction = listener;
}

export function showDemo(hosts) {
  const simulated = Object.keys(SYSTEMS)
    .filter((id) => hosts[id].simulated)
    .map((id) => ({ id, ...hosts[id].simulated }));
  byId('demo').hidden = simulated.length === 0;
  render(simulated);
}

function createSwitches({ id }) {
  const { root, slots } = fromTemplate('simulator-template');
  const showDelays = keyedList(slots.delay, String, (millis) => ({ root: new Option(`${millis / 1000} s`, millis), update() {} }));
  setText(slots.name, SYSTEMS[id]);
  slots.online.addEventListener('change', () => attempt(() => set(id, { online: slots.online.checked })));
  slots.delay.addEventListener('change', () => attempt(() => set(id, { delayMillis: Number(slots.delay.value) })));

  function update({ online, delayMillis }) {
    slots.online.checked = online;
    setText(slots.position, online ? 'Online' : 'Offline');
    showDelays([...new Set([...DELAYS_MILLIS, delayMillis])].sort((a, b) => a - b));
    slots.delay.value = delayMillis;
  }

  return { root, update };
}

const set = (id, body) => call('PUT', `demo/hosts/${id}`, { body });

async function attempt(work) {
  try {
    await work();
    showText(byId('demo-message'), '');
  } catch (problem) {
    showText(byId('demo-message'), problem.message);
  }
  afterAction();
}

async function prepare(kind) {
  await Promise.all([set('health', { online: true }), set('retirement', { online: kind !== 'outage' })]);
  const values = TRIES[kind];
  const { body: member } = await call('GET', `members/${values.memberId}`);
  const alreadyThere = kind === 'callback' ? member.address.state === 'NV' : member.address.street === values.street;
  fillForm(alreadyThere ? { ...values, ...ELSEWHERE } : values);
}

for (const button of document.querySelectorAll('[data-try]')) {
  button.addEventListener('click', () => attempt(() => prepare(button.dataset.try)));
}
