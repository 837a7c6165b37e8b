// A notice for each of the two systems that is not taking changes.

import { byId, keyedList } from './dom.js';
import { SYSTEMS } from './wording.js';

const render = keyedList(
  byId('host-notices'),
  (text) => text,
  (text) => ({ root: Object.assign(document.createElement('p'), { className: 'notice late', textContent: text }), update() {} }),
);

export function showSystems(hosts) {
  const notices = Object.entries(SYSTEMS).map(([id, name]) => {
    const system = `The ${name.toLowerCase()} system`;
    return {
      UNAVAILABLE: `${system} is not answering. Keep taking changes: they will finish by themselves when it is back.`,
      NOT_CONFIGURED: `${system} is not set up. Changes will wait until an administrator sets insurance.${id}.url.`,
    }[hosts[id].availability];
  });
  render(notices.filter(Boolean));
}
