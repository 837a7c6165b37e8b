// The address form.

import { call } from './api.js';
import { byId, setText, showText, slotsOf } from './dom.js';
import { clearMember, findMember } from './lookup.js';

const FIELDS = ['memberId', 'street', 'city', 'state', 'zip'];

const form = byId('change-form');
const summary = byId('form-errors');
const receipt = byId('receipt');

let sending = false;
// What was last sent, so that sending the same again reuses its key and makes no second change.
let attempt;

export function onSubmitted(listener) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    form.setAttribute('aria-busy', 'true');
    try {
      const reply = await send();
      form.reset();
      showReceipt(reply.body);
      listener(reply);
    } catch (problem) {
      showProblem(problem);
    } finally {
      sending = false;
      form.removeAttribute('aria-busy');
    }
  });
}

export function fillForm(values) {
  form.reset();
  for (const name of FIELDS) byId(name).value = values[name];
  findMember();
  byId('submit').focus();
}

export const focusForm = () => byId('memberId').focus();

function send() {
  const body = Object.fromEntries(FIELDS.map((name) => [name, byId(name).value]));
  const typed = JSON.stringify(body);
  if (attempt?.typed !== typed) attempt = { typed, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
  return call('POST', 'address-changes', { body, headers: { 'Idempotency-Key': attempt.key } });
}

function showReceipt({ memberName, reference }) {
  const slots = slotsOf(receipt);
  setText(slots.caller, memberName);
  setText(slots.reference, reference);
  receipt.hidden = false;
}

function showProblem(problem) {
  if (problem.status === 401) return;
  showFieldErrors(problem.fields);
  const unknown = problem.status === 0 || problem.status >= 500;
  const heading = unknown
    ? 'The server did not confirm this change. Submit it again: it will not be made twice.'
    : problem.message;
  setText(byId('form-errors-title'), problem.fields.size ? 'Correct this and submit again:' : heading);
  summary.querySelector('ul').replaceChildren(...[...problem.fields].map(([name, message]) => linkTo(name, message)));
  summary.hidden = false;
  summary.focus();
}

function showFieldErrors(messages) {
  for (const name of FIELDS) {
    showText(byId(`${name}-error`), messages.get(name));
    byId(name).setAttribute('aria-invalid', String(messages.has(name)));
  }
}

function linkTo(name, message) {
  const link = Object.assign(document.createElement('a'), { href: `#${name}`, textContent: message });
  link.addEventListener('click', (event) => {
    event.preventDefault();
    byId(name).focus();
  });
  const item = document.createElement('li');
  item.append(link);
  return item;
}

form.addEventListener('reset', () => {
  attempt = undefined;
  summary.hidden = true;
  receipt.hidden = true;
  showFieldErrors(new Map());
  clearMember();
  focusForm();
});

// The last caller's reference must not be read out to the next one.
byId('memberId').addEventListener('input', () => (receipt.hidden = true));
