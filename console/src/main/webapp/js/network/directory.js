// The nodes and the public queues that this node has heard of.

import { queueHref } from '../core/address.js';
import { get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count } from '../core/format.js';
import { field, filters } from '../ui/forms.js';
import { pagedTable } from '../ui/paged-table.js';
import { badge, code, empty, NONE, panel, tag } from '../ui/parts.js';
import { remoteSendHref } from './outgoing.js';
import { fingerprintText, routeText } from './wording.js';

const NO_CATEGORY = /^[0-]+$/;

const matching = (rows, q, textOf) => rows.filter((row) => textOf(row).toLowerCase().includes(q.toLowerCase()));

export const nodesTab = ({ q = '' }) => ({
  title: 'Nodes',
  live: true,
  load: () => get('/nodes'),
  view: (nodes) => [
    filters(field('Name or site', 'q', { value: q, type: 'search', wide: true }), 'Filter'),
    panel('Nodes', pagedTable('Known nodes', [
      ['Name', nodeName, 'main'],
      ['State', reach, 'tight'],
      ['Site', ({ site }) => site || NONE],
      ['Route', routeText],
      ['Cost', ({ route, cost }) => (route.length ? count(cost) : NONE), 'number'],
    ], matching(nodes, q, ({ name, site }) => `${name}\n${site}`),
    empty('No node to show', 'The directory has the peers, and the nodes that their routing nodes lead to.'), ({ name }) => name)),
  ],
});

const nodeName = (node) =>
  [h('strong', node.name), ' ', node.routes && tag('Routing node'), ' ', !node.joined && tag('Not joined'), h('p.hint', fingerprintText(node))];

function reach({ reachable, route }) {
  if (reachable) return badge('good', 'Reachable');
  return route.length ? badge('info', 'Part of the way', 'clock') : badge('warn', 'No route');
}

export const publicQueuesTab = ({ q = '' }) => ({
  title: 'Public queues',
  live: true,
  load: () => get('/public-queues'),
  view: (queues, card) => [
    filters(field('Name or label', 'q', { value: q, type: 'search', wide: true }), 'Filter'),
    panel('Public queues', pagedTable('Public queues', [
      ['Name', ({ fullName }) => h('strong', fullName), 'main'],
      ['Label', ({ label }) => label || NONE, 'main'],
      ['Category', ({ category }) => (NO_CATEGORY.test(category) ? NONE : code(category)), 'tight minor'],
      ['Actions', ({ name, node, fullName }) => (node === card.name
        ? h('a.button.small', { href: queueHref(name), 'aria-label': `Open ${fullName}` }, 'Open')
        : h('a.button.small', { href: remoteSendHref(fullName), 'aria-label': `Send to ${fullName}` }, 'Send')), 'buttons'],
    ], matching(queues, q, ({ fullName, label }) => `${fullName}\n${label}`),
    empty('No public queue to show', 'Other nodes’ are listed as last heard. A private queue is not listed, and takes sends by its full name.'), ({ fullName }) => fullName)),
  ],
});
