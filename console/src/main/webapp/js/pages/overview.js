// The first screen: how the node is doing, and what needs attention.

import { href, queueHref } from '../core/address.js';
import { get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural, size } from '../core/format.js';
import { attentionItems, queueTable } from '../queue/table.js';
import { findingList } from '../queue/wording.js';
import { empty, heading, link, linkButton, NONE, notice, panel, since, tile, tiles } from '../ui/parts.js';

const WORST_SHOWN = 12;
const OLDEST_SHOWN = 8;

export const overviewPage = () => ({
  title: 'Overview',
  live: true,
  load: () => Promise.all([get('/status'), get('/status/queues', { sort: 'age', kind: 'QUEUE,SUBSCRIBER,OUTGOING', limit: OLDEST_SHOWN })]),
  view([status, byAge]) {
    const { node, health, attentionCount } = status;
    const waiting = byAge.filter(({ oldestAt }) => oldestAt);
    const ailing = !health.live || !health.acceptsSends;
    return [
      heading('Overview', { below: node && ['Node ', node.name, ', up for ', since(node.startedAt), node.peers.length > 0 && `, beside ${node.peers.map(({ name }) => name).join(', ')}`] }),
      !health.live && notice('bad', 'Waybill has stopped working', h('p', 'Only a restart can help. The server’s log has the cause.')),
      health.live && !health.acceptsSends && notice('bad', 'Sends are refused', h('p', 'The disk or the node’s quota is full. Receiving goes on, and makes room.')),
      figures(status, waiting[0]),
      attentionCount > 0 || node?.findings.length > 0
        ? attention(status)
        : !ailing && notice('good', 'Nothing needs attention', h('p', node ? allWell(node) : 'None of the queues that you may browse is stuck.')),
      panel('Waiting longest', waiting.length ? queueTable('Queues by their oldest message', waiting) : nothingWaits(byAge),
        linkButton('All queues', '#/queues', 'small')),
    ];
  },
});

function attention({ node, attention: queues, attentionCount }) {
  const shown = queues.slice(0, WORST_SHOWN);
  return panel('Needs attention', [
    h('ul.attention',
      node?.findings.length > 0 && h('li', h('div', h('strong', 'This node')), findingList(node.findings)),
      attentionItems(shown)),
    attentionCount > shown.length && h('div.pager', h('p', `The worst ${shown.length} of ${count(attentionCount)} queues`),
      linkButton('See them all', href(['queues'], { attention: true, sort: 'attention' }), 'small')),
  ]);
}

const allWell = (node) => (node.freeBytes < 0 ? 'No dead letters, and no stuck queue.' : 'No dead letters, no stuck queue, and room on the disk.');

function room(node) {
  if (!node) {
    return tile('Free disk', NONE, 'needs the right monitor on @node');
  }
  return node.freeBytes < 0
    ? tile('Tables', size(node.diskBytes), 'in PostgreSQL, whose disk Waybill cannot see')
    : tile('Free disk', size(node.freeBytes), [
      h('progress', { max: node.diskBytes, value: node.diskBytes - node.freeBytes, 'aria-label': 'Disk in use' }),
      `of ${size(node.diskBytes)}, with ${size(node.reserveBytes)} reserved`,
    ]);
}

const figures = ({ node, queues, depth, dead, attentionCount }, oldest) => tiles(
  tile('Oldest message', oldest ? since(oldest.oldestAt) : NONE, oldest && ['in ', link(queueHref(oldest.name), oldest.name)]),
  tile('Dead letters', dead ? link('#/dead-letters', count(dead)) : '0'),
  tile('Messages', count(depth), node && [size(node.messageBytes), node.maxBytes !== null && ` of ${size(node.maxBytes)}`]),
  tile('Queues', link('#/queues', count(queues)), attentionCount > 0 && `${plural(attentionCount, 'needs', 'need')} attention`),
  room(node));

const nothingWaits = (queues) => (queues.length
  ? empty('No message is waiting', 'Consumers have taken everything that is due.')
  : empty('No queues yet', 'An application creates a queue by using it, or you can ', link('#/new-queue', 'create one'), '. Only those that you may browse show here.'));
