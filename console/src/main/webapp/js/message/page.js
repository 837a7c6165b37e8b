// One message. Reading it is audited, so the page does not refresh by itself.

import { href, queueHref } from '../core/address.js';
import { get, messagePath, named } from '../core/api.js';
import { h } from '../core/dom.js';
import { size, words } from '../core/format.js';
import { askToSweep } from '../queue/sweep.js';
import { stateBadge } from '../queue/wording.js';
import { badge, button, code, empty, facts, heading, link, linkButton, notice, padded, panel, quiet, since, table, time } from '../ui/parts.js';
import { bodyPanel } from './body.js';
import { failureList, waybill } from './timeline.js';

export function messagePage(queue, position, { id }, redraw) {
  const body = bodyPanel((rest) => messagePath(queue, position, rest), redraw);
  const above = [link('#/queues', 'Queues'), ' / ', link(queueHref(queue, 'messages'), queue), ' / Message'];
  return {
    title: `Message in ${queue}`,
    async load() {
      const found = await get(messagePath(queue, position), { bodies: false }).catch((problem) => {
        if (problem.status !== 404 || !id) throw problem;
      });
      // After a restart an express message's position may be another's.
      const message = !id || found?.id === id ? found : null;
      return { message, events: await get(named('messages', message?.id ?? id, '/history', 'id')) };
    },
    view: ({ message, events }) => (message ? [
      heading([code(message.id), ' ', stateBadge(message)], { above, below: message.label, buttons: commands(queue, message) }),
      message.deadLetter && whyDead(message.deadLetter),
      h('div.columns', panel('Headers', padded(headers(message))), panel('Properties', properties(message))),
      body(message),
      !events.some(({ kind }) => kind === 'ATTEMPT_FAILED') && failures(message),
      waybill(events),
    ] : [
      heading(code(id), { above }),
      notice('info', `This message is no longer in ${queue}`,
        h('p', 'It was consumed, moved, replayed or purged, or it became a dead letter. ', link(href(['search'], { q: id }), 'Look for it in every queue'))),
      waybill(events),
    ]),
  };
}

function commands(queue, { id, position, deadLetter, bodyType, properties: readable }) {
  const sweep = (action) => () => askToSweep(action, queue, { ids: [id] }, `It covers ${id}.`);
  const [destination, , subscriber] = queue.split(';');
  const home = deadLetter?.origin ?? destination;
  // The topic's other subscribers have had theirs.
  const recipients = deadLetter ? deadLetter.subscription : subscriber;
  const editable = readable && ['TEXT', 'BYTES'].includes(bodyType) && home !== 'system$';
  return [
    deadLetter && button('Replay…', sweep('replay'), 'primary'),
    editable && linkButton('Edit and send as new', queueHref(home, 'send', { from: queue, position, recipients })),
    button('Move…', sweep('move')),
    button('Purge…', sweep('purge'), 'danger'),
  ];
}

const whyDead = ({ reason, detail, origin, subscription, at }) =>
  notice('bad', [`${words(reason)} in `, link(queueHref(origin), origin), subscription && ` (${subscription})`, ', ', since(at, ' ago')],
    detail ? h('pre', { tabindex: 0 }, detail) : h('p', 'The exception may quote the message, so it needs the right read-content.'));

const headers = (message) => facts(
  ['Sent', [time(message.sentAt), ' ', quiet(since(message.sentAt, ' ago'))]],
  ['Sender', message.sender],
  ['Signature', message.signer ? badge('good', `Valid, by ${message.signer}`) : badge('info', 'Not signed')],
  ['Certificate', message.properties?.JMS_Waybill_SignerCertificate && code(message.properties.JMS_Waybill_SignerCertificate)],
  ['In the store', `${size(message.storedBytes)}, ${message.encrypted ? 'encrypted' : 'not encrypted'}`],
  ['Arrived here', time(message.arrivedAt)],
  ['Due', message.dueAt && time(message.dueAt)],
  ['Expires', message.expiresAt ? time(message.expiresAt) : 'Never'],
  ['Held by', message.heldBy && [message.heldBy, message.heldSince && [' for ', since(message.heldSince)]]],
  ['Attempts', message.deadLetter?.attempts ?? message.attempts],
  ['Priority', message.priority],
  ['Delivery', message.persistent ? 'Persistent' : 'Express: a restart may lose it'],
  ['Correlation id', message.correlationId && link(href(['search'], { q: message.correlationId }), code(message.correlationId))],
  ['Group', message.group],
  ['Type', message.type],
  ['Reply to', message.replyTo],
  ['Body', message.bodyType && words(message.bodyType)]);

// The headers and the notice above them show these.
const SHOWN_ELSEWHERE = /^(JMS_Waybill_(DeadLetter.*|ArrivedTime|Label|Signer.*)|JMSX(UserID|DeliveryCount|GroupID))$/;

function properties({ properties: values, propertyTypes }) {
  if (!values) return empty('Not shown', 'Properties need the right read-content.');
  const names = Object.keys(values).filter((name) => !SHOWN_ELSEWHERE.test(name)).sort();
  return names.length === 0 ? empty('No properties', 'Its sender set none.') : table('The message’s properties', [
    ['Name', code, 'main'],
    ['Type', (name) => quiet(propertyTypes[name]), 'tight'],
    ['Value', (name) => code(String(values[name])), 'main'],
  ], names, (name) => name);
}

function failures(message) {
  const list = failureList(message.deadLetter?.failures || message.failures);
  return list && panel('Failed attempts', padded(list));
}
