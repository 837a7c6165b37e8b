// What every page of the network has: this node's name, and the tabs that the user's rights allow.
//
// A tab is `{title, load(asked), view(data, card), live}`.

import { href } from '../core/address.js';
import { get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count } from '../core/format.js';
import { heading, tabs } from '../ui/parts.js';
import { nodesTab, publicQueuesTab } from './directory.js';
import { gapsTab } from './gaps.js';
import { outgoingTab, remoteSendTab } from './outgoing.js';
import { ownNodeTab } from './own-node.js';
import { peersTab } from './peers.js';
import { mayLook } from './wording.js';

const TABS = new Map([
  ['', outgoingTab],
  ['peers', peersTab],
  ['nodes', nodesTab],
  ['public-queues', publicQueuesTab],
  ['gaps', gapsTab],
  ['node', ownNodeTab],
  ['send', remoteSendTab],
]);

export function networkPage(current = '', parameters, redraw) {
  const tab = TABS.get(current)?.(parameters, redraw);
  const entry = (text, path) => [text, href(['network', path]), path === current];
  return tab && {
    title: `Network · ${tab.title}`,
    live: tab.live,
    load: (asked) => Promise.all([get('/node'), mayLook() ? get('/gaps') : [], tab.load?.(asked)]),
    view: ([card, gaps, data]) => [
      heading('Network', { below: ['This node is ', h('strong', card.name), '. What is sent to QUEUE@NODE waits here until that node has it.'] }),
      tabs('The network', [
        entry('Outgoing queues', ''),
        mayLook() && entry('Peers', 'peers'),
        mayLook() && entry('Nodes', 'nodes'),
        entry('Public queues', 'public-queues'),
        mayLook() && entry(gaps.length ? `Gaps (${count(gaps.length)})` : 'Gaps', 'gaps'),
        entry('This node', 'node'),
      ]),
      tab.view(data, card),
    ],
  };
}
