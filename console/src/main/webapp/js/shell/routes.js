// Which page each address names.

import { messagePage } from '../message/page.js';
import { sendTab } from '../message/send-tab.js';
import { networkPage } from '../network/frame.js';
import { auditPage } from '../pages/audit.js';
import { doorsPage } from '../pages/doors.js';
import { keysPage } from '../pages/keys.js';
import { newQueuePage } from '../pages/new-queue.js';
import { overviewPage } from '../pages/overview.js';
import { aclPage, permissionsPage, permissionsTab } from '../pages/permissions.js';
import { queuesPage } from '../pages/queues.js';
import { searchPage } from '../pages/search.js';
import { transactionsPage } from '../pages/transactions.js';
import { triggerEditor } from '../pages/trigger-editor.js';
import { triggersPage } from '../pages/triggers.js';
import { userPage } from '../pages/user.js';
import { usersPage } from '../pages/users.js';
import { deadLettersPage, deadLettersTab } from '../queue/dead-letters.js';
import { queuePage } from '../queue/frame.js';
import { messagesTab } from '../queue/messages-tab.js';
import { settingsTab } from '../queue/settings-tab.js';
import { statusTab } from '../queue/status-tab.js';
import { subscribersTab } from '../queue/subscribers-tab.js';
import { heading, link } from '../ui/parts.js';

const PAGES = new Map([
  ['', overviewPage],
  ['queues', queuesPage],
  ['new-queue', newQueuePage],
  ['dead-letters', deadLettersPage],
  ['search', searchPage],
  ['doors', doorsPage],
  ['triggers', triggersPage],
  ['transactions', transactionsPage],
  ['users', usersPage],
  ['permissions', permissionsPage],
  ['audit', auditPage],
]);

const QUEUE_TABS = new Map([
  ['', statusTab],
  ['messages', messagesTab],
  ['subscribers', subscribersTab],
  ['dead-letters', deadLettersTab],
  ['send', sendTab],
  ['settings', settingsTab],
  ['permissions', permissionsTab],
]);

const NO_PAGE = {
  title: 'No such page',
  view: () => heading('No such page', { below: ['The address may be cut short or mistyped. ', link('#/', 'Go to the overview')] }),
};

export const pageAt = (segments, parameters, redraw) => (segments && find(segments, parameters, redraw)) || NO_PAGE;

function find([section = '', name, tab = '', position], parameters, redraw) {
  if (section === 'keys') return keysPage(name);
  if (section === 'network') return networkPage(name, parameters, redraw);
  if (section === 'new-trigger') return triggerEditor(undefined, redraw);
  if (!name) return PAGES.get(section)?.(parameters, redraw);
  if (section === 'triggers') return triggerEditor(name, redraw);
  if (section === 'users') return userPage(name);
  if (section === 'permissions') return aclPage(name, redraw);
  if (section !== 'queues' || !QUEUE_TABS.has(tab)) return null;
  return position ? messagePage(name, position, parameters, redraw) : queuePage(name, tab, QUEUE_TABS.get(tab)(parameters, redraw));
}
