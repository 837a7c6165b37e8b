// The member field: matches while the agent types, and the chosen member's details.

import { call } from './api.js';
import { byId, fromTemplate, setText, showText, slotsOf } from './dom.js';
import { openLetter } from './letter.js';
import { addressLine, changeState } from './wording.js';

const PAUSE_MILLIS = 150;
const PROMPT = 'The member’s address and plan will appear here.';

const input = byId('memberId');
const list = byId('matches');
const card = slotsOf(byId('member'));

let chosen;
let matches = [];
let active = -1;
let searches = 0;
let timer;

export function clearMember() {
  searches++;
  clearTimeout(timer);
  showMatches([]);
  showMember(undefined, PROMPT);
}

/** Looks up what the field holds now. */
export async function findMember() {
  const query = input.value.trim();
  const search = ++searches;
  if (!query) return;
  try {
    const { body: found } = await call('POST', 'member-search', { body: { query } });
    if (search !== searches) return;
    // Only a whole number chooses by itself. A mistyped one can be part of somebody else's.
    if (found[0]?.memberId === query.replaceAll(' ', '').toUpperCase()) {
      showMatches([]);
      showMember(found[0]);
    } else {
      showMatches(document.activeElement === input ? found : []);
      showMember(undefined, found.length ? 'Pick the member from the list.' : 'No member matches.');
    }
  } catch (problem) {
    if (search === searches) showMember(undefined, problem.message);
  }
}

/** Keeps the chosen member's details in step with a change of theirs that has moved on. */
export function refreshMember(changes) {
  const shown = chosen?.latestChange;
  const now = changes.find(({ reference }) => reference === shown?.reference);
  if (now && (now.status !== shown.status || now.noticeWrittenAt !== shown.noticeWrittenAt)) findMember();
}

function showMember(member, otherwise) {
  chosen = member;
  showText(card.empty, otherwise);
  card.found.hidden = !member;
  byId('last-letter').hidden = !member?.latestChange?.noticeWrittenAt;
  if (!member) return;
  setText(card.name, member.name);
  setText(card.phone, `${member.memberId} · ${member.phone}`);
  setText(card.address, addressLine(member.address));
  setText(card.plan, member.plan);
  const change = member.latestChange;
  const moving = change && `Change ${change.reference} to ${addressLine(change.address)}`;
  const unfinished = {
    PENDING: `${moving} is still in progress. A new one will follow it.`,
    NEEDS_CALLBACK: `${moving} needs a call-back. A new change will replace it.`,
  }[change?.status];
  showText(card.unfinished, unfinished);
  showText(card.finished, change && !unfinished ? `Last change ${change.reference}: ${changeState(change).label}` : '');
}

function showMatches(found) {
  matches = found;
  list.replaceChildren(
    ...found.map((member, index) => {
      const { root, slots } = fromTemplate('match-template');
      root.id = `match-${index}`;
      setText(slots.name, member.name);
      setText(slots.detail, `${member.memberId} · ${member.address.city}, ${member.address.state}`);
      root.addEventListener('click', () => choose(member));
      return root;
    }),
  );
  list.hidden = found.length === 0;
  input.setAttribute('aria-expanded', String(found.length > 0));
  highlight(-1);
}

function highlight(index) {
  active = index;
  [...list.children].forEach((option, at) => option.setAttribute('aria-selected', String(at === index)));
  if (index < 0) input.removeAttribute('aria-activedescendant');
  else input.setAttribute('aria-activedescendant', `match-${index}`);
}

function choose(member) {
  searches++;
  input.value = member.memberId;
  showMatches([]);
  showMember(member);
  byId('street').focus();
}

byId('last-letter').addEventListener('click', () => openLetter(chosen.latestChange.reference));

input.addEventListener('input', () => {
  clearMember();
  timer = setTimeout(findMember, PAUSE_MILLIS);
});

input.addEventListener('keydown', (event) => {
  if (event.isComposing) return;
  if (matches.length && event.key === 'ArrowDown') highlight((active + 1) % matches.length);
  else if (matches.length && event.key === 'ArrowUp') highlight((Math.max(active, 0) || matches.length) - 1);
  else if (event.key === 'ArrowDown') findMember();
  else if (event.key === 'Escape') showMatches([]);
  else if (event.key === 'Enter' && active >= 0) choose(matches[active]);
  else if (event.key === 'Enter' && matches.length) highlight(0);
  else if (event.key === 'Enter' && !byId('street').value) byId('street').focus();
  else return;
  event.preventDefault();
});

input.addEventListener('blur', () => showMatches([]));
// Without this, the field would lose focus and close the list before the click lands.
list.addEventListener('mousedown', (event) => event.preventDefault());

clearMember();
