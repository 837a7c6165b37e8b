// A queue's settings as a form's fields.

import { durationText, parseDuration, parseList, parseSize, sizeText } from '../core/quantities.js';
import { checkbox, field, parsed } from '../ui/forms.js';

const TEXT = { show: (value) => value ?? '', read: (text) => text.trim() };
const NUMBER = { show: String, read: Number, attributes: { type: 'number', min: 1, required: true } };
const DURATION = { show: durationText, read: parseDuration };
const SIZE = { show: sizeText, read: parseSize };
const NAMES = { show: (names) => names.join(', '), read: parseList };
const FLAG = {};

/** By group: the API's field, its type, its label, a hint, and the only kind that has it. */
export const SETTINGS = {
  General: [
    ['label', TEXT, 'Label', 'What it is for, in up to 124 characters'],
    ['maxBytes', SIZE, 'Quota', 'Such as 500MB. A send past it fails'],
    ['duplicateWindowMillis', DURATION, 'Duplicate window', 'How long a duplicate key is remembered'],
    ['category', TEXT, 'Category', 'A GUID, as in MSMQ'],
    ['public', FLAG, 'Public'],
    ['ignoreCase', FLAG, 'Its name ignores case'],
    ['transactional', FLAG, 'Transactional', 'Strict order, and no express messages', 'QUEUE'],
    ['requireSubscriber', FLAG, 'Require a subscriber', 'A message that none wants is refused', 'TOPIC'],
  ],
  Failures: [
    ['maxAttempts', NUMBER, 'Attempts', 'Then a message becomes a dead letter'],
    ['firstRetryDelayMillis', DURATION, 'First retry delay', 'Such as 500ms or 5s. It doubles'],
    ['maxRetryDelayMillis', DURATION, 'Longest retry delay'],
    ['deadLetterQueue', TEXT, 'Dead-letter queue'],
    ['delaySessionRetries', FLAG, 'Delay a session’s rollbacks too'],
    ['dropExpired', FLAG, 'Drop expired messages', 'They are lost, and do not become dead letters'],
  ],
  Records: [
    ['historyMillis', DURATION, 'Keep each message’s waybill for', 'Such as 30d, or off'],
    ['journalMaxBytes', SIZE, 'Journal quota'],
    ['journalMaxAgeMillis', DURATION, 'Journal’s age limit', 'Off keeps copies for ever'],
    ['journal', FLAG, 'Journal', 'Keeps a copy of each consumed message'],
    ['audited', FLAG, 'Audit each send and receive'],
  ],
  Protection: [
    ['recipients', NAMES, 'Recipients', 'Only these principals can decrypt bodies'],
    ['encrypted', FLAG, 'Encrypt in the store'],
    ['requireSignature', FLAG, 'Require a signature'],
  ],
};

// An outgoing queue has no consumers, and is in no directory.
const LOCAL = ['category', 'public', 'ignoreCase', 'maxAttempts', 'firstRetryDelayMillis', 'maxRetryDelayMillis', 'delaySessionRetries',
  'journal', 'journalMaxBytes', 'journalMaxAgeMillis'];

export const appliesTo = (kind) => ([name, , , , only = kind]) => only === kind && !(kind === 'OUTGOING' && LOCAL.includes(name));

export const settingField = ([name, type, label, hint], values) =>
  (type === FLAG ? checkbox(label, name, { hint, checked: values[name] }) : field(label, name, { hint, value: type.show(values[name]), ...type.attributes }));

/** Only the settings whose fields differ from `before`, so that saving undoes nobody else's change. */
export function changedSettings(settings, typed, before) {
  return Object.fromEntries(settings
    .map(([name, type, label]) => [name, type === FLAG ? name in typed : parsed(name, label, typed[name], type.read)])
    .filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])));
}
