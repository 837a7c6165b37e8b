// The nodes that this one trusts, and their links.

import { call, get } from '../core/api.js';
import { h } from '../core/dom.js';
import { count, plural } from '../core/format.js';
import { ask, doing } from '../ui/dialog.js';
import { pagedTable } from '../ui/paged-table.js';
import { actions, badge, button, empty, figure, NONE, panel, quiet, since } from '../ui/parts.js';
import { askToEdit, askToJoin, peerPath } from './join.js';
import { testRoute } from './route-test.js';
import { lastErrorHint, mayManage } from './wording.js';

const STATES = {
  UP: ['good', 'Up'],
  DOWN: ['warn', 'Down'],
  PAUSED: ['warn', 'Paused', 'pause'],
  NO_LINK: ['info', 'No link'],
};

export const peersTab = () => ({
  title: 'Peers',
  live: true,
  load: () => get('/peers'),
  view: (peers) => panel('Peers', pagedTable('Peers', [
    ['Name', (peer) => [h('strong', peer.name), h('p.hint', wayTo(peer)), lastErrorHint(peer)], 'main'],
    ['State', ({ state }) => badge(...STATES[state]), 'tight'],
    ['Cost', costOf, 'number'],
    ['Last contact', ({ lastContact }) => (lastContact ? since(lastContact, ' ago') : NONE), 'number'],
    peers.some(({ carrying }) => carrying > 0) && ['Carrying', ({ carrying }) => figure(carrying), 'number'],
    mayManage() && ['Actions', commands, 'buttons'],
  ], peers, empty('No peers', 'Two nodes exchange messages once each has joined the other, by its card.'), ({ name }) => name),
  mayManage() && button('Join a node…', askToJoin, 'small primary')),
});

const wayTo = ({ link, address }) => (link ? address || 'It calls this node' : 'Through routing nodes');

function costOf({ link, cost }) {
  if (!link) return NONE;
  return cost ? count(cost) : quiet('by site');
}

const commands = (peer) => actions(
  button('Test', testRoute(peer), 'small', peer.name),
  peer.link && button(peer.paused ? 'Resume' : 'Pause', setPaused(peer, !peer.paused), 'small', peer.name),
  button('Edit…', () => askToEdit(peer), 'small', peer.name),
  button('Remove…', askToRemove(peer), 'small danger', peer.name));

const setPaused = ({ name }, paused) => doing(async () => {
  await call('PUT', peerPath(name, '/paused'), { paused });
  return `${paused ? 'Paused' : 'Resumed'} the link to ${name}.`;
});

const askToRemove = ({ name }) => doing(async () => {
  const held = (await get('/outgoing')).filter(({ node }) => node === name).reduce((sum, { waiting, inTransit }) => sum + waiting + inTransit, 0);
  ask({
    title: `Remove the peer ${name}`,
    content: [
      h('p', 'This node will take nothing from it, and a send to it will fail. To join it again you need its card.'),
      h('p', 'No message is deleted.', held > 0 && [' The outgoing queues that you may browse keep ', h('strong', plural(held, 'message')), ' for it.']),
    ],
    verb: 'Remove',
    danger: true,
    typed: name,
    async act() {
      await call('DELETE', peerPath(name));
      return `Removed ${name}.`;
    },
  });
});
