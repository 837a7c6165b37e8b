// The outgoing queues, and sending to a queue of another node.

import { go, href, queueHref } from '../core/address.js';
import { get, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { sendTab } from '../message/send-tab.js';
import { pauseTransfer, resumeTransfer } from '../queue/commands.js';
import { askToAbandon } from '../queue/transfer.js';
import { isNotices } from '../queue/wording.js';
import { ask } from '../ui/dialog.js';
import { field, mistake } from '../ui/forms.js';
import { pagedTable, pageOf } from '../ui/paged-table.js';
import { actions, button, empty, figure, link, NONE, panel, since } from '../ui/parts.js';
import { lastErrorHint, routeText, transferBadge } from './wording.js';

export function outgoingTab() {
  const rights = new Map();
  const may = ({ name }, right) => rights.get(name)?.includes(right);

  async function load() {
    const queues = await get('/outgoing');
    await Promise.all(pageOf(queues).filter(({ name }) => !rights.has(name)).map(async ({ name }) => {
      const queue = await get(queuePath(name)).catch((problem) => {
        if (problem.status !== 404) throw problem;
      });
      if (queue) rights.set(name, queue.rights);
    }));
    return queues;
  }

  const commands = (queue) => actions(
    may(queue, 'configure') && !isNotices(queue) && queue.state !== 'NOT_JOINED' && (queue.state === 'PAUSED'
      ? button('Resume', resumeTransfer(queue), 'small', queue.name)
      : button('Pause', pauseTransfer(queue), 'small', queue.name)),
    may(queue, 'purge') && queue.inTransit > 0 && button('Abandon…', () => askToAbandon(queue), 'small danger', queue.name));

  return {
    title: 'Outgoing queues',
    live: true,
    load,
    view: (queues) => panel('Outgoing queues', pagedTable('Outgoing queues', [
      ['Name', queueName, 'main'],
      ['State', transferBadge, 'tight'],
      ['Waiting', ({ waiting }) => figure(waiting), 'number'],
      ['In transit', ({ inTransit }) => figure(inTransit), 'number'],
      ['Oldest', ({ oldest }) => (oldest ? since(oldest) : NONE), 'number'],
      ['Route', routeText],
      ['Actions', commands, 'buttons'],
    ], queues, empty('No outgoing queues', 'The first send to a peer’s queue makes one. Only those that you may browse show here.'), ({ name }) => name),
    button('Send a message…', askWhereTo, 'small')),
  };
}

const queueName = (queue) => [
  link(queueHref(queue.name), queue.name),
  isNotices(queue) && h('p.hint', 'Receipts, tests and replies'),
  lastErrorHint(queue),
];

export const remoteSendHref = (to) => href(['network', 'send'], { to });

const askWhereTo = () => ask({
  title: 'Send to another node',
  content: field('Queue', 'to', { required: true, wide: true, hint: 'QUEUE@NODE, where the node is a peer' }),
  verb: 'Open the form',
  act({ to }) {
    if (!/\S\s*@\s*\S/.test(to)) throw mistake('to', 'Name the node too, as in orders@central.');
    go(remoteSendHref(to.trim()));
  },
});

/** An outgoing queue has no page of its own until its first message. */
export function remoteSendTab({ to }, redraw) {
  const { title, view } = sendTab({}, redraw);
  return to && { title, view: () => view(null, { name: to, kind: 'OUTGOING' }) };
}
