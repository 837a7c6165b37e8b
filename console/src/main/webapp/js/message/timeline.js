// What has happened to a message: its waybill, and its failed attempts.

import { queueHref } from '../core/address.js';
import { h } from '../core/dom.js';
import { words } from '../core/format.js';
import { icon } from '../ui/icons.js';
import { empty, link, padded, panel, quiet, time } from '../ui/parts.js';

const TONES = { ATTEMPT_FAILED: 'warn', EXPIRED: 'bad', DEAD_LETTERED: 'bad', PURGED: 'bad', CONSUMED: 'good', TRANSFERRED: 'good' };
const MOST_EVENTS = 200;

/** Each step is `[tone, title, detail]`. A detail that repeats the one before is not shown again. */
const timeline = (steps) => h('ol.timeline', steps.map(([tone, title, detail], index) => {
  const repeated = detail && detail === steps[index - 1]?.[2];
  return h('li', h(`span.mark.${tone}`, icon(tone)),
    h('div', h('p', title, repeated && quiet(' · the same again')), detail && !repeated && h('pre', { tabindex: 0 }, detail)));
}));

export function waybill(events) {
  const left = events.length - MOST_EVENTS;
  return panel('Waybill', events.length === 0
    ? empty('No waybill was kept', 'A queue keeps one for each message while its setting “Keep each message’s waybill for” is on.')
    : padded(
      left > 0 && h('p.quiet', `${left} earlier events are not shown.`),
      timeline(events.slice(-MOST_EVENTS).map(({ kind, at, destination, subscription, principal, attempt, detail }) =>
        [TONES[kind] ?? 'info', [
          h('strong', kind === 'ATTEMPT_FAILED' ? `Attempt ${attempt} failed` : words(kind)), ' ',
          quiet(time(at), ' · ', link(queueHref(destination), destination), subscription && ` (${subscription})`, ` · ${principal}`),
        ], detail]))));
}

/** The text has a line `NUMBER at TIME: ERROR` for each attempt. An error's further lines are indented. */
export function failureList(text) {
  const attempts = [...(text ?? '').matchAll(/^(\d+) at (\S+): (.*(?:\n {2}.*)*)/gm)];
  return attempts.length > 0 && timeline(attempts.map(([, number, at, error]) =>
    ['warn', [h('strong', `Attempt ${number} failed`), ' ', quiet(time(at))], error.replaceAll('\n  ', '\n')]));
}
