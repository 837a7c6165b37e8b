// What an outgoing queue has in place of consumers.

import { href } from '../core/address.js';
import { call, get, named, queuePath } from '../core/api.js';
import { h } from '../core/dom.js';
import { plural } from '../core/format.js';
import { lastErrorText, mayLook, routeText, transferBadge, transferMeaning } from '../network/wording.js';
import { ask, doing } from '../ui/dialog.js';
import { button, facts, linkButton, notice, padded, panel } from '../ui/parts.js';

/** How many messages can be browsed, moved and purged. Those in transit cannot. */
export const browsable = ({ depth, outgoing }) => outgoing?.waiting ?? depth;

export const transferPanel = (outgoing) => panel('Transfer', padded(facts(
  ['State', [transferBadge(outgoing), ' ', transferMeaning(outgoing)]],
  ['Route', routeText(outgoing)],
  ['Last error', lastErrorText(outgoing)])), [
  mayLook() && linkButton('See the peers', href(['network', 'peers']), 'small'),
  outgoing.inTransit > 0 && button('Abandon…', () => askToAbandon(outgoing), 'small danger'),
]);

export const inTransitNotice = ({ outgoing }) => outgoing?.inTransit > 0 &&
  notice('info', `${plural(outgoing.inTransit, 'message')} in transit`,
    h('p', `What has left is kept until ${outgoing.node} answers. It is not listed here, and cannot be moved or purged.`));

export const askToAbandon = ({ name, node }) => doing(async () => {
  const { inFlight, outgoing } = await get(queuePath(name, '/status'));
  ask({
    title: `Abandon what has left ${name}`,
    content: [
      h('p.count', 'This makes dead letters of ', h('strong', plural(outgoing?.inTransit ?? inFlight, 'message')), ' in transit. Those that wait stay.'),
      notice('warn', 'They may have arrived, or may still', h('p', `Find out at ${node} before you replay them, or they may be handled twice.`)),
    ],
    verb: 'Abandon',
    danger: true,
    typed: name,
    act: async () => `Abandoned ${plural((await call('POST', named('outgoing', name, '/abandon'))).abandoned, 'message')}.`,
  });
})();
