// How the network's states, routes and errors are shown, and to whom.

import { mayOnNode } from '../core/api.js';
import { h } from '../core/dom.js';
import { badge, code, NONE, quiet, since } from '../ui/parts.js';

export const mayManage = () => mayOnNode('manage-network');
export const mayLook = () => mayManage() || mayOnNode('monitor');

// A badge, and what the state means.
const TRANSFERS = {
  IDLE: [['good', 'Idle'], 'Nothing is left to send.'],
  SENDING: [['good', 'Sending', 'play'], 'Its route is up.'],
  RELAYED: [['info', 'Relayed', 'clock'], 'A routing node takes its messages, and a link beyond that is down.'],
  HELD_UP: [['warn', 'Held up'], 'The destination or a routing node takes no more for now. It goes on by itself.'],
  NO_ROUTE: [['warn', 'No route'], 'Its messages wait here, and leave by themselves once a link is up.'],
  PAUSED: [['warn', 'Paused', 'pause'], 'Nothing leaves until it is resumed.'],
  NOT_JOINED: [['bad', 'Not joined'], 'Its node is no longer a peer. Nothing leaves until that is joined again.'],
};

export const transferBadge = ({ state }) => badge(...TRANSFERS[state][0]);
export const transferMeaning = ({ state }) => TRANSFERS[state][1];

export const routeText = ({ route }) => (route.length ? route.join(' → ') : NONE);

export const lastErrorText = ({ lastError, lastErrorAt }) => lastError && [lastError, lastErrorAt && quiet(' · ', since(lastErrorAt, ' ago'))];

/** It stands under a row's name, where it has room. */
export const lastErrorHint = (status) => status.lastError && h('p.hint', h('strong', 'Last error: '), lastErrorText(status));

/** In groups, for two people to read to each other. */
export const fingerprintText = ({ fingerprint }) => code(fingerprint.replace(/(.{8})(?=.)/g, '$1 '));
