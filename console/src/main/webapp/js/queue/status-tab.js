// A queue's state, and why its messages are not moving.

import { messageHref, queueHref } from '../core/address.js';
import { get, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural, size } from '../core/format.js';
import { badge, code, empty, facts, link, NONE, padded, panel, quiet, since, table, tile, tiles } from '../ui/parts.js';
import { charts } from './charts.js';
import { attentionItems } from './table.js';
import { transferPanel } from './transfer.js';
import { findingList, MESSAGE_STATES } from './wording.js';

export const statusTab = () => ({
  title: 'Status',
  live: true,
  load: (status) => Promise.all([get(queuePath(status.name, '/diagnosis')), get(queuePath(status.name, '/samples')), stuckSubscribers(status)]),
  view: ([diagnosis, samples, subscribers], status) => [
    subscribers.length > 0 && panel('Subscribers that need attention', h('ul.attention', attentionItems(subscribers))),
    status.findings.length > 0 && panel('Needs attention', [findingList(status.findings, status.name), causes(diagnosis, status)]),
    counts(status),
    status.outgoing && transferPanel(status.outgoing),
    charts(samples),
    h('div.columns', !status.outgoing && consumers(diagnosis, status), panel('Since Waybill started', padded(totals(status)))),
    status.findings.length === 0 && causes(diagnosis, status).some(Boolean) && panel('Latest activity', causes(diagnosis, status)),
  ],
});

/** A topic has no findings of its own. */
async function stuckSubscribers({ name, kind }) {
  if (kind !== 'TOPIC') return [];
  const found = await get('/status/queues', { kind: 'SUBSCRIBER', q: `${name};subscriber;`, attention: true, sort: 'attention', limit: 20 });
  return found.filter(({ destination }) => destination === name);
}

function states({ name, kind, ready, inFlight, scheduled, blocked }) {
  const inState = (number, state) => (number && kind !== 'TOPIC' ? link(queueHref(name, 'messages', { state }), count(number)) : count(number));
  return [
    tile('Ready', inState(ready, 'READY')),
    tile('In flight', inState(inFlight, 'IN_FLIGHT')),
    tile('Scheduled', count(scheduled), 'or waiting to retry'),
    tile('Blocked', inState(blocked, 'BLOCKED'), 'behind their group'),
  ];
}

const stages = ({ name, node, waiting, inTransit }) => [
  tile('Waiting', waiting ? link(queueHref(name, 'messages'), count(waiting)) : '0', 'have not left'),
  tile('In transit', count(inTransit), `until ${node} answers`),
];

function counts(status) {
  const { name, outgoing, dead, deadHere, oldestAt, bytes, maxBytes } = status;
  return tiles(
    outgoing ? stages(outgoing) : states(status),
    tile('Dead', deadHere || dead ? link(queueHref(name, 'dead-letters'), count(deadHere || dead)) : '0', deadHere ? 'lie here' : 'died here'),
    tile('Oldest', oldestAt ? since(oldestAt) : NONE),
    tile(outgoing ? 'Size waiting' : 'Size', size(bytes), maxBytes === null ? 'no quota' : `of ${size(maxBytes)}`));
}

function causes({ lastNotNow, lastFailure, held, blockedGroups }, { name }) {
  const message = ({ position, messageId }) => link(messageHref(name, position, messageId), code(messageId));
  return [
    remark('Last ‘not now’', lastNotNow),
    remark('Last failure', lastFailure),
    held.length > 0 && h('div.cause', h('h3', 'In consumers’ hands'), table('Held messages', [
      ['Message', message, 'main'],
      ['Held by', ({ principal }) => principal || quiet('a transaction from before the start')],
      ['For', (each) => since(each.since), 'number'],
    ], held, ({ position }) => position)),
    blockedGroups.length > 0 && h('div.cause', h('h3', 'Blocked groups'), table('Blocked groups', [
      ['Group', ({ group }) => group || quiet('hidden'), 'main'],
      ['Waits for', message],
      ['Which is', ({ state }) => badge(...MESSAGE_STATES[state])],
      ['Waiting', ({ waiting }) => count(waiting), 'number'],
    ], blockedGroups, ({ position }) => position)),
  ];
}

const remark = (title, said) => said && h('div.cause',
  h('h3', title, ' ', quiet(since(said.at, ' ago'), said.principal && `, by ${said.principal}`)),
  said.text ? h('pre', { tabindex: 0 }, said.text) : h('p.quiet', 'Its text needs the right read-content.'));

function consumers(diagnosis, status) {
  return panel(`Consumers (${count(status.consumers)})`, diagnosis.consumers.length === 0
    ? empty('No consumer is open', status.kind === 'TOPIC' ? 'Each subscriber has its own.' : 'An MDB, a trigger or a waiting receive would show here.')
    : [
      table('Consumers', [
        ['Who', ({ principal, node }) => (node ? `${principal} on node ${node}` : principal), 'main'],
        ['State', ({ paused }) => (paused ? badge('warn', 'Not now', 'pause') : badge('good', 'Open'))],
        ['Selector', ({ selector }) => (selector ? code(selector) : NONE), 'minor'],
        ['Open for', (each) => since(each.since), 'number'],
      ], diagnosis.consumers),
      status.consumers > diagnosis.consumers.length && padded(quiet(`And ${plural(status.consumers - diagnosis.consumers.length, 'other')}.`)),
    ]);
}

const totals = ({ totals: sums, outgoing }) => facts(
  ['Entered', count(sums.entered)],
  [outgoing ? 'Arrived' : 'Consumed', count(sums.consumed)],
  ['Failed attempts', !outgoing && count(sums.failedAttempts)],
  ['Dead-lettered', count(sums.deadLettered)],
  ['Dropped', count(sums.dropped)]);
