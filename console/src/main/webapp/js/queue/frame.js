// What every page of a queue has: its name, its switches and its tabs.
//
// A tab is `{title, load(status, asked), view(data, status), live}`.

import { queueHref } from '../core/address.js';
import { get, Problem, queuePath } from '../core/api.js';
import { count } from '../core/format.js';
import { button, heading, link, problemNotice, tabs } from '../ui/parts.js';
import { askToDelete, askToPause, resume } from './commands.js';
import { browsable } from './transfer.js';
import { isDestination, kindText, switchBadges } from './wording.js';

export function queuePage(name, current, tab) {
  return {
    title: `${name} · ${tab.title}`,
    live: tab.live,
    async load(asked) {
      const status = await get(queuePath(name, '/status'));
      try {
        return { status, data: await tab.load?.(status, asked) };
      } catch (problem) {
        if (!(problem instanceof Problem) || problem.passing) throw problem;
        this.live = false;
        return { status, problem };
      }
    },
    view: ({ status, data, problem }) => [head(status), tabsOf(status, current), problem ? problemNotice(problem) : tab.view(data, status)],
  };
}

function head(status) {
  const { name, kind, destination, label, receiveEnabled, sendEnabled } = status;
  const part = kind === 'SUBSCRIBER' || kind === 'JOURNAL';
  return heading([name, ' ', switchBadges(status)], {
    above: [kind === 'OUTGOING' ? link('#/network', 'Network') : link('#/queues', 'Queues'), ' / ', kindText(status), part && [' of ', link(queueHref(destination), destination)]],
    below: label,
    buttons: isDestination(status) && [
      !(receiveEnabled && sendEnabled) && button('Resume', resume(status), 'primary'),
      (receiveEnabled || sendEnabled) && button('Pause…', () => askToPause(status)),
      button('Delete…', () => askToDelete(status), 'danger'),
    ],
  });
}

function tabsOf(status, current) {
  const { name, kind, dead, deadHere } = status;
  const tab = (text, path, number) => [number ? `${text} (${count(number)})` : text, queueHref(name, path), path === current];
  return tabs('This queue', [
    tab('Status', ''),
    kind === 'TOPIC' ? tab('Subscribers', 'subscribers') : tab('Messages', 'messages', browsable(status)),
    kind !== 'JOURNAL' && tab('Dead letters', 'dead-letters', deadHere || dead),
    ...(isDestination(status) ? [tab('Send', 'send'), tab('Settings', 'settings'), tab('Permissions', 'permissions')] : []),
  ]);
}
