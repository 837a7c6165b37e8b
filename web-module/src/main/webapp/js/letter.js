// A change's confirmation letter, to read and to print.

import { call } from './api.js';
import { byId, setText, showText, slotsOf } from './dom.js';

const dialog = byId('letter');
const slots = slotsOf(dialog);
let wanted;

export async function openLetter(reference) {
  wanted = reference;
  setText(slots.reference, reference);
  show('', '');
  dialog.showModal();
  try {
    const { body } = await call('GET', `address-changes/${reference}/notice`);
    if (wanted === reference) show(body.letter, '');
  } catch (problem) {
    if (wanted === reference) show('', problem.message);
  }
}

export function closeLetter() {
  dialog.close();
}

function show(letter, problem) {
  setText(slots.text, letter);
  showText(slots.problem, problem);
  slots.print.disabled = !letter;
}

slots.print.addEventListener('click', () => print());
slots.close.addEventListener('click', closeLetter);
