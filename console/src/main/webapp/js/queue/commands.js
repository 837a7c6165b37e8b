// Pausing, resuming and deleting a queue or a topic.

import { go } from '../core/address.js';
import { call, get, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { ask, doing } from '../ui/dialog.js';
import { choice } from '../ui/forms.js';

export function askToPause({ name, kind, receiveEnabled, sendEnabled }) {
  ask({
    title: `Pause ${name}`,
    content: choice('What to pause', 'what', [
      receiveEnabled && ['receive', kind === 'OUTGOING' ? 'Transfer: messages wait on this node' : 'Receiving: messages wait, and consumers stay open'],
      sendEnabled && ['send', 'Sending: senders get an error'],
      receiveEnabled && sendEnabled && ['both', 'Both'],
    ].filter(Boolean)),
    verb: 'Pause',
    async act({ what }) {
      await call('POST', queuePath(name, '/pause'), { what });
      return `Paused ${name}.`;
    },
  });
}

const turn = (path, what, report) => ({ name }) => doing(async () => {
  await call('POST', queuePath(name, path), { what });
  return `${report} ${name}.`;
});

export const resume = turn('/resume', 'both', 'Resumed');
export const pauseTransfer = turn('/pause', 'receive', 'Paused');
export const resumeTransfer = turn('/resume', 'receive', 'Resumed');

/** Deleting takes every message, so a fresh depth is its exact count. */
export const askToDelete = ({ name, kind }) => doing(async () => {
  const { depth, dead, outgoing } = await get(queuePath(name, '/status'));
  ask({
    title: `Delete ${name}`,
    content: [
      h('p.count', `This deletes the ${kind === 'TOPIC' ? 'topic, its subscribers' : 'queue'} and its `, h('strong', plural(depth, 'message')), '.'),
      outgoing?.inTransit > 0 && h('p', `That counts ${plural(outgoing.inTransit, 'message')} in transit, which may or may not reach ${outgoing.node}. No dead letter will tell.`),
      h('p', 'Its journal, its history and whatever arrives meanwhile go too. It cannot be undone.'),
      dead > 0 && h('p', `Its ${plural(dead, 'dead letter')} will have no queue to be replayed to.`),
    ],
    verb: 'Delete',
    danger: true,
    typed: name,
    async act() {
      await call('DELETE', queuePath(name));
      go('#/queues');
      return `Deleted ${name}.`;
    },
  });
})();
