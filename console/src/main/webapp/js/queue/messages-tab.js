// A queue's messages, by their headers. Looking changes nothing.

import { here, messageHref, queueHref } from '../core/address.js';
import { queuePath, search, urlOf } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural, size, words } from '../core/format.js';
import { instantOf, localTime, parseList } from '../core/quantities.js';
import { choice, field, filters } from '../ui/forms.js';
import { button, code, empty, figure, link, linkButton, notice, pager, panel, problemNotice, table, time, unseen } from '../ui/parts.js';
import { askToImport } from './import.js';
import { askToSweep } from './sweep.js';
import { browsable, inTransitNotice } from './transfer.js';
import { isNotices, MESSAGE_STATES, stateBadge } from './wording.js';

const PAGE = 50;
const FILTER = ['id', 'correlationId', 'state', 'from', 'until', 'selector', 'origin', 'reason', 'cause'];

export function messagesTab(parameters, redraw) {
  const filter = Object.fromEntries(FILTER.filter((name) => parameters[name]).map((name) => [name, parameters[name]]));
  const filtered = Object.keys(filter).length > 0;
  // Reading content is audited, so the list does it only for labels or a filter that needs it, and then does not refresh.
  const content = Boolean(parameters.labels || filter.selector || filter.cause);
  const ticked = new Set();
  const tick = (ids, on) => {
    ids.forEach((id) => (on ? ticked.add(id) : ticked.delete(id)));
    redraw();
  };
  return {
    title: 'Messages',
    live: !filtered && !content,
    async load({ name }) {
      const query = { ...filter, all: true, content, bodies: false, limit: PAGE, cursor: parameters.cursor };
      // The form stays beside a refusal of its search, so that it can be corrected.
      const page = await search(queuePath(name, '/messages'), query).catch((refusal) => {
        if (!(filtered || content) || ![400, 403].includes(refusal.status)) throw refusal;
        return { items: [], refusal };
      });
      const shown = new Set(page.items.map(({ id }) => id));
      [...ticked].filter((id) => !shown.has(id)).forEach((id) => ticked.delete(id));
      return page;
    },
    view: ({ items, next, examined, refusal }, status) => [
      searchForm(filter, filtered),
      deadLetterScope(filter),
      inTransitNotice(status),
      refusal ? problemNotice(refusal) : panel(ticked.size ? `${count(ticked.size)} selected` : 'Messages', [
        items.length ? messageTable(status.name, items, ticked, tick) : nothing(status, filtered, next),
        (items.length > 0 || next || parameters.cursor) && pager(
          filtered ? `${plural(items.length, 'match', 'matches')} among ${count(examined)} looked at` : `${count(items.length)} of ${count(browsable(status))}, in the order of delivery`,
          next, filtered ? 'Search further' : 'Next page'),
      ], [
        items.length > 0 && !content && linkButton('Show labels', here({ ...parameters, labels: true }), 'small plain'),
        status.kind === 'QUEUE' && button('Import…', () => askToImport(status.name), 'small'),
        browsable(status) > 0 && commands(status.name, filter, ticked, status.deadHere > 0),
      ]),
    ],
  };
}

const searchForm = (filter, filtered) => filters([
  field('Message id', 'id', { value: filter.id }),
  field('Correlation id', 'correlationId', { value: filter.correlationId }),
  choice('State', 'state', [['', 'Any'], ...Object.entries(MESSAGE_STATES).map(([state, [, text]]) => [state, text])], { value: filter.state }),
  field('Sent from', 'from', { type: 'datetime-local', step: 1, value: localTime(filter.from) }),
  field('Sent before', 'until', { type: 'datetime-local', step: 1, value: localTime(filter.until) }),
  field('Selector', 'selector', { value: filter.selector, placeholder: 'region = \'eu\' AND amount > 100', wide: true }),
  filtered && linkButton('Clear', here({}), 'plain'),
], 'Search', (values) => ({ ...filter, ...values, from: instantOf(values.from), until: instantOf(values.until) }));

const deadLetterScope = ({ origin, reason, cause }) => (origin || reason || cause) &&
  notice('info', ['Only dead letters', origin && ` from ${origin}`, reason && `: ${words(reason).toLowerCase()}`], cause && h('p', code(cause)));

function nothing(status, filtered, next) {
  const { name, kind } = status;
  if (next) return empty('Nothing so far', 'One search looks at a bounded number of messages. There are more to look at.');
  if (filtered) return empty('No message matches', 'Only what is in the queue now can be found.');
  if (browsable(status)) return empty('Nothing to show here', 'The messages are on earlier pages, or are dead letters of queues that you may not browse.');
  if (kind === 'OUTGOING') return empty('Nothing waits to leave', !isNotices(status) && link(queueHref(name, 'send'), 'Send a message'));
  return empty('The queue is empty', kind === 'QUEUE' ? link(queueHref(name, 'send'), 'Send a message') : 'Nothing is waiting here.');
}

function commands(queue, { id, ...rest }, ticked, holdsDeadLetters) {
  const filtered = Boolean(id) || Object.keys(rest).length > 0;
  let [filter, which, scope] = [{}, 'all', 'It covers every message in the queue.'];
  if (ticked.size) [filter, which, scope] = [{ ids: [...ticked] }, 'selected', 'It covers the messages that you selected.'];
  else if (filtered) [filter, which, scope] = [{ ...rest, ids: id && parseList(id) }, 'matching', 'It covers every message that matches the search, on all pages.'];
  const { ids, ...others } = filter;
  return [
    h('a.button.small', { href: urlOf(queuePath(queue, '/export'), { ...others, id: ids?.join() }), download: true }, `Export ${which}`),
    holdsDeadLetters && button(`Replay ${which}…`, () => askToSweep('replay', queue, filter, scope), 'small'),
    button(`Move ${which}…`, () => askToSweep('move', queue, filter, scope), 'small'),
    button(`Purge ${which}…`, () => askToSweep('purge', queue, filter, scope), 'small danger'),
  ];
}

function messageTable(queue, messages, ticked, tick) {
  const box = (name, ids) => h('label.tick', unseen(name),
    h('input', { type: 'checkbox', checked: ids.every((id) => ticked.has(id)), onchange: ({ target }) => tick(ids, target.checked) }));
  return table('Messages in the queue', [
    [box('Select this page', messages.map(({ id }) => id)), ({ id }) => box(`Select ${id}`, [id]), 'tight'],
    ['Message', (message) => messageName(queue, message), 'main'],
    ['State', stateBadge, 'tight'],
    ['Sent', ({ sentAt }) => time(sentAt), 'tight'],
    ['Sender', ({ sender }) => sender, 'minor'],
    ['Priority', ({ priority }) => priority, 'number minor'],
    ['Attempts', ({ attempts, deadLetter }) => figure(deadLetter?.attempts ?? attempts), 'number minor'],
    ['Size', ({ storedBytes }) => size(storedBytes), 'number minor'],
  ], messages, ({ position }) => position);
}

export function messageName(queue, { id, position, label, correlationId, deadLetter }) {
  const notes = [label, correlationId && `Correlation id ${correlationId}`, deadLetter && `Died in ${deadLetter.origin}`].filter(Boolean);
  return [link(messageHref(queue, position, id), code(id)), notes.length > 0 && h('p.hint', notes.join(' · '))];
}
