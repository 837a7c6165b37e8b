// Dead letters by cause: a tab of each queue, and a page for them all.

import { messageHref, queueHref } from '../core/address.js';
import { get, messagePath, Problem, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural, words } from '../core/format.js';
import { refreshNow } from '../core/live.js';
import { failureList } from '../message/timeline.js';
import { doing } from '../ui/dialog.js';
import { actions, badge, button, code, empty, heading, link, linkButton, notice, padded, panel, problemNotice, quiet, since, tag } from '../ui/parts.js';
import { countDeadLetters, holders, versionOf } from './dead-letter-counts.js';
import { askToSweep } from './sweep.js';

const MOST_GROUPS = 100;
const RECOUNT_MILLIS = 30_000;

export function deadLettersPage(_, redraw) {
  const { load, view } = deadLettersTab(_, redraw);
  return {
    title: 'Dead letters',
    live: true,
    load: (asked) => load(null, asked),
    view: (data) => [heading('Dead letters', { below: 'Messages that failed for good or expired. Fix the cause, then replay them.' }), view(data)],
  };
}

/** The dead letters that lie in a queue, and those that died there. */
export function deadLettersTab(_, redraw) {
  const counts = new Map();
  const examples = new Map();

  // Each count is audited, so a busy queue's is renewed only now and then, and one that the operator took further never is.
  const isDue = (known, asked) => asked || (!known.continued && Date.now() - known.at > RECOUNT_MILLIS);

  async function load(status, asked) {
    const own = status?.deadHere > 0 ? [status] : [];
    const others = !status || status.dead > 0 ? (await holders()).filter(({ name }) => name !== status?.name) : [];
    for (const queue of [...own, ...others]) {
      const known = counts.get(queue.name);
      if (!known || (known.version !== versionOf(queue) && isDue(known, asked))) {
        counts.set(queue.name, { ...await countDeadLetters(queue.name), version: versionOf(queue), at: Date.now() });
      }
    }
    const sources = [...own.map((queue) => ({ queue })), ...others.map((queue) => ({ queue, origin: status?.destination }))];
    const unseen = sources.some(hasAny) ? 0 : (await get(status ? queuePath(status.name, '/status') : '/status')).dead;
    const holder = unseen > 0 && status && (await get(queuePath(status.destination))).deadLetterQueue;
    return { sources, unseen, holder };
  }

  function hasAny({ queue, origin }) {
    const { groups, next, version } = counts.get(queue.name);
    return Boolean(next) || version !== versionOf(queue) || groups.some((group) => !origin || group.origin === origin);
  }

  const countFurther = (queue) => doing(async () => {
    const known = counts.get(queue.name);
    counts.set(queue.name, { ...await countDeadLetters(queue.name, known), version: versionOf(queue), continued: true });
  });

  async function toggleExample({ key, queue, position }) {
    if (!examples.delete(key)) examples.set(key, await get(messagePath(queue, position), { bodies: false }).catch(asValue));
    redraw();
  }

  function holderPanel({ queue, origin }) {
    const { groups: all, next, version } = counts.get(queue.name);
    const groups = all.filter((group) => !origin || group.origin === origin);
    const total = groups.reduce((sum, group) => sum + group.count, 0);
    const replayAll = () => askToSweep('replay', queue.name, origin ? { origin } : {}, `It covers every dead letter ${origin ? `from ${origin}` : 'in the queue'}.`);
    const outdated = version !== versionOf(queue);
    return h('div', { key: queue.name }, panel([`${next ? 'At least ' : ''}${count(total)} in `, link(queueHref(queue.name), queue.name)], [
      h('ul.groups', groups.slice(0, MOST_GROUPS).map((group) => groupItem(group, filterOf(group, all), examples.get(group.key), toggleExample))),
      groups.length > MOST_GROUPS && padded(quiet(`And ${plural(groups.length - MOST_GROUPS, 'smaller group')}.`)),
      next && h('div.pager', h('p', `Only a part of the queue’s ${count(queue.depth)} messages has been counted.`), button('Count further', countFurther(queue), 'small')),
    ], [
      outdated && [badge('warn', 'Changed since this count', 'clock'), button('Count again', refreshNow, 'small')],
      (groups.length > 1 || next) && button('Replay all…', replayAll, 'small'),
    ]));
  }

  function view({ sources, unseen, holder }) {
    const panels = sources.filter(hasAny).map(holderPanel);
    if (unseen > 0) {
      return notice('warn', `${plural(unseen, 'dead letter')} cannot be shown to you`,
        h('p', 'Seeing them needs the right browse on ', holder ? code(holder) : 'the dead-letter queue that each queue’s settings name', '.'));
    }
    return panels.length ? panels : h('div.panel', empty('No dead letters', 'A message that uses up its attempts, is rejected or expires shows here, with its cause.'));
  }

  return { title: 'Dead letters', live: true, load, view };
}

function asValue(problem) {
  if (!(problem instanceof Problem)) throw problem;
  return problem;
}

/** Every cause is empty for one who may not read content, and they may not filter by it. Beside another cause, an empty one is real. */
function filterOf({ origin, reason, cause }, all) {
  const told = all.some((other) => other.cause && other.origin === origin && other.reason === reason);
  return told ? { origin, reason, cause } : { origin, reason };
}

function groupItem(group, filter, example, toggleExample) {
  const { key, queue, origin, reason, cause, replayedBefore, firstAt, lastAt } = group;
  const which = 'cause' in filter ? `this cause: ${cause || 'none given'}` : `this reason, whatever their cause: ${words(reason).toLowerCase()}`;
  const scope = `It covers the dead letters from ${origin} with ${which}`;
  return h('li', { key },
    h('p.number', count(group.count)),
    h('div',
      h('h3', cause || words(reason)),
      h('p.hint', 'Died in ', link(queueHref(origin), origin), ` · ${words(reason)} · `,
        group.count > 1 ? ['first ', since(firstAt, ' ago'), ', last ', since(lastAt, ' ago')] : since(lastAt, ' ago'), ' ',
        replayedBefore > 0 && tag(`${count(replayedBefore)} replayed before`)),
      actions(
        button(`Replay ${count(group.count)}…`, () => askToSweep('replay', queue, filter, scope), 'small primary'),
        h('button.small', { type: 'button', 'aria-expanded': Boolean(example), onclick: () => toggleExample(group) }, example ? 'Hide the exception' : 'Show the exception'),
        linkButton('List them', queueHref(queue, 'messages', filter), 'small'),
        button('Purge…', () => askToSweep('purge', queue, filter, scope), 'small danger')),
      example && exception(queue, example)));
}

function exception(queue, message) {
  if (message instanceof Problem) return problemNotice(message);
  const { id, position, deadLetter } = message;
  return h('div.example',
    !deadLetter?.detail && h('p', 'The exception may quote the message, so it needs the right read-content.'),
    deadLetter?.detail && deadLetter.reason !== 'ATTEMPTS_EXHAUSTED' && h('pre', { tabindex: 0 }, deadLetter.detail),
    failureList(deadLetter?.failures),
    h('p', link(messageHref(queue, position, id), 'Open this message'), quiet(', the first of the group.')));
}
