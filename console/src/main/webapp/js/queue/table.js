// Queues in a table.

import { queueHref } from '../core/address.js';
import { h } from '../core/dom.js';
import { rate } from '../core/format.js';
import { transferBadge } from '../network/wording.js';
import { figure, link, NONE, quiet, since, table } from '../ui/parts.js';
import { findingBadge, findingList, kindIcon, switchBadges } from './wording.js';

const perSecond = (value) => (value ? rate(value) : quiet('0'));

const queueName = (queue) =>
  h('div.queue-name', kindIcon(queue), h('div', link(queueHref(queue.name), queue.name), queue.label && h('p.hint', queue.label)));

export const attentionItems = (queues) =>
  queues.map((queue) => h('li', { key: queue.name }, queueName(queue), findingList(queue.findings, queue.name)));

function state(queue) {
  const [worst, ...others] = queue.findings;
  if (worst) return [findingBadge(worst), others.length > 0 && quiet(` +${others.length}`)];
  return switchBadges(queue).find(Boolean) ?? (queue.outgoing && queue.depth > 0 ? transferBadge(queue.outgoing) : NONE);
}

export const queueTable = (name, queues) =>
  table(name, [
    ['Name', queueName, 'main'],
    ['Attention', state, 'tight'],
    ['Messages', ({ depth }) => figure(depth), 'number'],
    ['Oldest', ({ oldestAt }) => (oldestAt ? since(oldestAt) : NONE), 'number'],
    ['In flight', ({ inFlight }) => figure(inFlight), 'number minor'],
    ['Dead', ({ dead }) => figure(dead), 'number'],
    ['Consumers', ({ consumers, kind }) => (kind === 'OUTGOING' ? NONE : figure(consumers)), 'number minor'],
    ['In/s', ({ inPerSecond }) => perSecond(inPerSecond), 'number minor'],
    ['Out/s', ({ outPerSecond }) => perSecond(outPerSecond), 'number minor'],
  ], queues, (queue) => queue.name);
