// The open call-backs, and what the agent does with one.

import { call } from './api.js';
import { announce, byId, fromTemplate, keyedList, setText, showText } from './dom.js';
import { addressLine, clock } from './wording.js';

const list = byId('callbacks');
const title = byId('callbacks-title');
const message = byId('callbacks-message');
const render = keyedList(list, (callback) => callback.reference, createCard);

let user;
let open = [];
let total = 0;
let loaded = false;
let afterAction = () => {};

export function onCallbackAction(listener) {
  afterAction = listener;
}

export function showCallbacks(desk) {
  user = desk.user;
  const still = new Set(desk.callbacks.map((callback) => callback.reference));
  const lost = open.find((callback) => callback.takenBy === user && !still.has(callback.reference));
  if (lost) showText(message, `The call-back for ${lost.memberName} was settled elsewhere, or replaced by a later change.`);
  show(desk.callbacks, desk.openCallbacks);
  loaded = true;
}

function show(callbacks, count) {
  open = callbacks;
  total = count;
  const hadFocus = list.contains(document.activeElement);
  render(open);
  if (hadFocus && !list.contains(document.activeElement)) title.focus({ preventScroll: true });
  byId('no-callbacks').hidden = total > 0;
  setText(byId('callbacks-count'), total > open.length ? `the oldest ${open.length} of ${total}` : total ? `${total} open` : '');
  setText(byId('callback-badge'), String(total));
  byId('callback-badge').classList.toggle('some', total > 0);
  document.title = total ? `(${total}) Member Desk` : 'Member Desk';
}

function createCard({ reference, memberName }) {
  const { root, slots } = fromTemplate('callback-template');
  const showPlans = keyedList(slots.plans, (plan) => plan, createPlan);
  let acting = false;
  if (loaded) announce(`New call-back for ${memberName}.`);
  slots.take.setAttribute('aria-label', `Take call-back for ${memberName}`);

  function update(callback) {
    const mine = callback.takenBy === user;
    const undoing = callback.resolution === 'WITHDRAWN';
    const wanted = undoing ? callback.restoredAddress : callback.address;
    const focused = root.contains(document.activeElement) && document.activeElement;
    root.classList.toggle('mine', mine);
    setText(slots.name, callback.memberName);
    setText(slots.member, callback.memberId);
    setText(slots.reference, reference);
    setText(slots.since, `open since ${clock(callback.openedAt)}`);
    setText(slots.phone, callback.phone);
    setText(slots.reason, callback.reason);
    setText(slots.wantedLabel, undoing ? 'Going back to' : 'Moving to');
    setText(slots.wanted, addressLine(wanted));
    setText(slots.health, addressLine(callback.hosts.health.holds));
    setText(slots.retirement, addressLine(callback.hosts.retirement.holds));

    slots.free.hidden = mine;
    slots.take.hidden = Boolean(callback.takenBy);
    setText(slots.summary, summary(callback));
    slots.mine.hidden = !mine;
    slots.offer.hidden = callback.plans.length === 0;
    setText(slots.legend, `Plans on offer in ${wanted.state}`);
    showPlans(callback.plans);
    setText(slots.resolve, callback.plans.length ? 'Confirm plan' : 'Send again');
    setText(slots.lapses, mine ? `Yours until ${clock(callback.claimLapsesAt)}` : '');
    if (focused && focused.closest('[hidden]')) slots.heading.focus({ preventScroll: true });
  }

  async function act(action, body) {
    if (acting) return;
    acting = true;
    showText(slots.error, '');
    showText(message, '');
    try {
      const reply = await call('POST', `callbacks/${reference}/${action}`, { body });
      const settled = reply.body.status !== 'NEEDS_CALLBACK';
      if (settled) {
        show(open.filter((callback) => callback.reference !== reference), total - 1);
        announce(`Call-back for ${memberName} closed.`);
      } else {
        show(open.map((callback) => (callback.reference === reference ? reply.body : callback)), total);
        (action === 'take' ? (slots.plans.querySelector('input') ?? slots.resolve) : slots.take).focus();
      }
      afterAction(reply, settled);
    } catch (problem) {
      // After a conflict the card may be about to go, so its message stands above the list.
      if (problem.status !== 401) showText(problem.status === 409 ? message : slots.error, problem.message);
      afterAction(problem, false);
    } finally {
      acting = false;
    }
  }

  for (const button of root.querySelectorAll('[data-action]')) {
    button.addEventListener('click', (event) => {
      // The second click of a double click lands on whichever button has taken the first one's place.
      if (event.detail < 2) act(button.dataset.action);
    });
  }
  slots.mine.addEventListener('submit', (event) => {
    event.preventDefault();
    const plan = new FormData(slots.mine).get('plan');
    if (plan || slots.offer.hidden) {
      act('resolve', { plan });
    } else {
      showText(slots.error, 'Pick the plan that the member wants.');
      slots.plans.querySelector('input').focus();
    }
  });

  return { root, update };
}

function createPlan(plan) {
  const { root, slots } = fromTemplate('plan-template');
  slots.input.value = plan;
  setText(slots.name, plan);
  return { root, update() {} };
}

function summary({ takenBy, plans, unansweredCalls, lastUnansweredAt }) {
  const times = unansweredCalls === 1 ? 'once' : `${unansweredCalls} times`;
  return [
    takenBy && `${takenBy} is calling.`,
    unansweredCalls > 0 && `No answer ${times}, last at ${clock(lastUnansweredAt)}.`,
    plans.length > 0 && `On offer: ${plans.join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
