// The send form. It also edits a copy of another message.

import { href, messageHref } from '../core/address.js';
import { get, messagePath, Problem, queuePath, request } from '../core/api.js';
import { h } from '../core/dom.js';
import { size } from '../core/format.js';
import { parseDuration } from '../core/quantities.js';
import { done } from '../ui/dialog.js';
import { checkbox, choice, field, fields, form, mistake, parsed, submit, textArea } from '../ui/forms.js';
import { code, link, notice, padded, panel } from '../ui/parts.js';
import { propertyEditor } from './property-editor.js';

const LINK_PROPERTY = 'WaybillEditedFrom';
const LARGEST_EDITED = 1 << 20;
const NOT_COPIED = new RegExp(`^(JMS|contentType$|${LINK_PROPERTY}$)`);
const PRIORITIES = Array.from({ length: 10 }, (_, level) => [String(level), { 0: '0, lowest', 4: '4, normal', 9: '9, highest' }[level] ?? level]);

// Not randomUUID, which a browser offers only over TLS and on loopback.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function sendTab({ from, position, recipients }, redraw) {
  const properties = propertyEditor(redraw);
  let original = null;
  let sentId = null;
  // Kept until a send is known to have succeeded or failed, so that sending again after a lost answer makes one message.
  let key = newKey();

  async function send({ name }, values, element) {
    sentId = null;
    redraw();
    const millis = (fieldName, label) => {
      const amount = parsed(fieldName, label, values[fieldName], parseDuration);
      return amount ? `${amount}ms` : null;
    };
    const query = {
      ...Object.fromEntries(['label', 'priority', 'correlationId', 'type', 'replyTo', 'group', 'recipients'].map((each) => [each, values[each]?.trim()])),
      delay: millis('delay', 'Delay'),
      ttl: millis('ttl', 'Time to live'),
      persistent: 'persistent' in values,
      trace: 'trace' in values || null,
    };
    const given = new URLSearchParams([...properties.parameters(values), ...(original ? [[`property.${LINK_PROPERTY}`, original.id]] : [])]);
    const path = queuePath(name, '/messages');
    const [body, type] = bodyOf(values, element, original);
    try {
      const answer = await request('POST', given.size ? `${path}${path.includes('?') ? '&' : '?'}${given}` : path,
        { query, body, headers: { 'Content-Type': type, 'Idempotency-Key': key } });
      sentId = (await answer.json()).id;
      key = newKey();
    } catch (problem) {
      if (problem instanceof Problem && !problem.passing) key = newKey();
      throw problem;
    }
    await done();
    document.querySelector('.sent')?.scrollIntoView({ block: 'nearest' });
  }

  return {
    title: 'Send',
    async load() {
      if (!from || original) return;
      original = await copyOf(from, position);
      properties.fill(Object.entries(original.properties).filter(([name]) => !NOT_COPIED.test(name))
        .map(([name, value]) => ({ name, type: original.propertyTypes[name], value: String(value ?? '') })));
    },
    view: (_, status) => [
      original && notice('info', ['A new message, from ', link(messageHref(from, position, original.id), code(original.id))],
        h('p', 'The original stays where it is. The new one names it in the property ', code(LINK_PROPERTY), '.')),
      form((values, element) => send(status, values, element), [
        panel('Body', padded(bodyFields(original))),
        panel('Headers', padded(headerFields({ ...original, recipients }, status))),
        properties.view(),
      ], submit(`Send to ${status.name}`), { class: 'stack' }),
      h('div.sent', { role: 'status' }, sentId && notice('good', ['Sent as ', link(href(['search'], { q: sentId }), code(sentId))],
        status.kind === 'OUTGOING' && h('p', 'It is in its ', link(href(['network']), 'outgoing queue'), ' until the other node answers. If that refuses it, it becomes a dead letter here.'))),
    ],
  };
}

/** The text is null where the body cannot be edited here. */
async function copyOf(queue, position) {
  const message = await get(messagePath(queue, position), { content: true, bodies: false });
  const response = await request('GET', messagePath(queue, position, '/body'));
  const bytes = await response.arrayBuffer();
  const editable = message.bodyType === 'TEXT' && bytes.byteLength <= LARGEST_EDITED;
  return { ...message, bytes, mediaType: response.headers.get('Content-Type'), text: editable ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : null };
}

const bodyFields = (original) => fields(
  original?.text === null
    ? h('p.field.wide', `The original’s body (${size(original.bytes.byteLength)}) is sent as it is, unless you choose a file.`)
    : textArea('Text', 'text', { rows: 8, value: original?.text }),
  field('Or a file', 'file', { type: 'file' }),
  field('Content type', 'contentType', { value: original?.mediaType, placeholder: 'text/plain, or the file’s', hint: 'Text, JSON and XML go as a TextMessage' }));

function bodyOf({ text, file, contentType }, element, original) {
  const type = contentType.trim();
  if (/[^ -~]/.test(type)) throw mistake('contentType', 'The content type is not a media type, such as application/json.');
  if (file.name) {
    if (text && !original) throw mistake('text', 'There is both a text and a file. Take one of them away.');
    return [file, type || file.type || 'application/octet-stream'];
  }
  // A text area changes line ends, so a body that was not touched is sent byte for byte.
  const untouched = original && (original.text === null || element.elements.text.value === original.text.replace(/\r\n?/g, '\n'));
  return [untouched ? original.bytes : element.elements.text.value, type || 'text/plain;charset=utf-8'];
}

const headerFields = ({ label, correlationId, type, replyTo, group, recipients, priority = 4, persistent = true }, { kind }) => fields(
  field('Label', 'label', { value: label }),
  field('Correlation id', 'correlationId', { value: correlationId }),
  choice('Priority', 'priority', PRIORITIES, { value: String(priority) }),
  field('Group', 'group', { value: group, hint: 'A group’s messages are handled in order' }),
  field('Type', 'type', { value: type }),
  field('Reply to', 'replyTo', { value: replyTo }),
  field('Delay', 'delay', { hint: 'Such as 30s or 5m' }),
  field('Time to live', 'ttl', { hint: 'Empty is for ever' }),
  kind === 'TOPIC' && field('Recipients', 'recipients', { value: recipients, hint: 'Only these subscribers, with commas between' }),
  checkbox('Persistent', 'persistent', { checked: persistent, hint: 'Otherwise a restart may lose it' }),
  kind === 'OUTGOING' && checkbox('Trace', 'trace', { hint: 'Each hop reports to waybill.reports' }));
