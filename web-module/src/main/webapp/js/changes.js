// "My recent changes".

import { announce, byId, fromTemplate, keyedList, setState, setText, showText } from './dom.js';
import { openLetter } from './letter.js';
import { addressLine, changeState, clock, SYSTEMS, systemState } from './wording.js';

const render = keyedList(byId('changes'), (change) => change.reference, createRow);

export function showChanges(changes) {
  render(changes);
  byId('no-changes').hidden = changes.length > 0;
}

function createRow(first) {
  const { root, slots } = fromTemplate('change-template');
  let shown = changeState(first).label;
  slots.letter.addEventListener('click', () => openLetter(first.reference));

  function update(change) {
    const state = changeState(change);
    setText(slots.name, change.memberName);
    setText(slots.reference, change.reference);
    setText(slots.time, clock(change.submittedAt));
    setText(slots.to, addressLine(change.address));
    setText(slots.from, addressLine(change.previousAddress));
    showText(slots.note, state.note);
    slots.letter.hidden = !change.noticeWrittenAt;
    setState(slots.status, state);
    for (const system of Object.keys(SYSTEMS)) setState(slots[system], systemState(change, system));
    // Progress is not news, and a call-back announces itself.
    if (state.label !== shown && state.tone !== 'busy' && change.status !== 'NEEDS_CALLBACK') {
      announce(`${change.memberName}, ${change.reference}: ${state.label}.`);
    }
    shown = state.label;
  }

  return { root, update };
}
