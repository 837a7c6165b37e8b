// How the API's kinds, states and findings are shown.

import { href, queueHref } from '../core/address.js';
import { h } from '../core/dom.js';
import { words } from '../core/format.js';
import { mayLook } from '../network/wording.js';
import { icon } from '../ui/icons.js';
import { badge, linkButton } from '../ui/parts.js';

const tab = (text, name, parameters) => (queue) => queue && [text, queueHref(queue, name, parameters)];
const page = (text, ...segments) => () => [text, href(segments)];
const peers = () => mayLook() && ['See the peers', href(['network', 'peers'])];

// The tone, the title, and where to go to put it right.
const FINDINGS = {
  STORE_FAILED: ['bad', 'Store failed'],
  DISK_FULL: ['bad', 'Disk full'],
  KEY_MISSING: ['bad', 'Key missing', page('See the keys', 'keys', 'store')],
  IN_DOUBT: ['bad', 'In doubt', page('See the transactions', 'transactions')],
  GAP: ['bad', 'Gap', page('See the gaps', 'network', 'gaps')],
  DEAD_LETTERS: ['bad', 'Dead letters', (queue) => ['See dead letters', queue ? queueHref(queue, 'dead-letters') : href(['dead-letters'])]],
  QUARANTINED: ['bad', 'Quarantined', page('See the quarantine', 'keys', 'quarantine')],
  NOT_JOINED: ['bad', 'Not joined', peers],
  PAUSED: ['warn', 'Paused'],
  NO_CONSUMER: ['warn', 'No consumer'],
  NO_ROUTE: ['warn', 'No route', peers],
  HELD_UP: ['warn', 'Held up'],
  NOT_NOW: ['warn', 'Not now'],
  HELD: ['warn', 'Held'],
  BLOCKED_GROUP: ['warn', 'Blocked group'],
  RETRYING: ['warn', 'Retrying', tab('See retries', 'messages', { state: 'RETRYING' })],
  OLD_MESSAGE: ['warn', 'Old message', tab('See messages', 'messages')],
  NEARLY_FULL: ['warn', 'Nearly full', tab('See the quota', 'settings')],
  DISK_LOW: ['warn', 'Disk low'],
  CERTIFICATE_EXPIRING: ['warn', 'Certificate expiring', page('See certificates', 'keys')],
};

function meaningOf({ kind }) {
  const [tone, title, remedy] = FINDINGS[kind] ?? ['warn', words(kind)];
  return { tone, title, remedy };
}

export const worstOf = ({ findings }) => findings[0] && meaningOf(findings[0]);

export function findingBadge(finding) {
  const { tone, title } = meaningOf(finding);
  return badge(tone, title);
}

/** `queue` is the name of the queue that they are about, if any. */
export const findingList = (findings, queue) =>
  h('ul.findings', findings.map((finding) => {
    const remedy = meaningOf(finding).remedy?.(queue);
    return h('li', { key: `${finding.kind} ${findings.filter(({ kind }) => kind === finding.kind).indexOf(finding)}` },
      h('div', findingBadge(finding)), h('p', finding.text), remedy && linkButton(...remedy, 'small'));
  }));

/** Waybill's own outgoing queue for a node's receipts, tests and replies. */
export const isNotices = ({ name }) => name.startsWith('system$@');

/** A subscriber, a journal and the system's queues take no sends, and have no settings of their own. */
export const isDestination = (queue) => ['QUEUE', 'TOPIC', 'OUTGOING'].includes(queue.kind) && !isNotices(queue);

export const kindIcon = ({ kind }) => icon(kind.toLowerCase());

export function kindText({ kind, isPublic }) {
  if (kind === 'SYSTEM' || kind === 'OUTGOING') return `${words(kind)} queue`;
  return kind === 'QUEUE' || kind === 'TOPIC' ? `${isPublic ? 'Public' : 'Private'} ${kind.toLowerCase()}` : words(kind);
}

/** A subscriber's or a journal's name, without its topic's or queue's. */
export const ownName = ({ name, destination }) => name.slice(destination.length).replace(/^;(subscriber;)?/, '');

export const switchBadges = ({ name, kind, receiveEnabled, sendEnabled }) => [
  !receiveEnabled && badge('warn', kind === 'OUTGOING' ? 'Transfer paused' : 'Receiving paused', 'pause'),
  !sendEnabled && isDestination({ name, kind }) && badge('warn', 'Sending paused', 'pause'),
];

export const MESSAGE_STATES = {
  READY: ['info', 'Ready', 'queue'],
  IN_FLIGHT: ['info', 'In flight', 'play'],
  SCHEDULED: ['info', 'Scheduled', 'clock'],
  RETRYING: ['warn', 'Retrying'],
  BLOCKED: ['warn', 'Blocked', 'lock'],
};

export const stateBadge = ({ state, deadLetter }) =>
  (deadLetter && state === 'READY' ? badge('bad', 'Dead letter') : badge(...MESSAGE_STATES[state]));
