// What the page calls things, in the call centre's words.

export const SYSTEMS = { health: 'Health plan', retirement: 'Retirement' };

const SYSTEM_STATES = {
  WAITING: { tone: 'busy', label: 'Waiting' },
  DELAYED: { tone: 'late', label: 'Delayed' },
  APPLIED: { tone: 'done', label: 'Updated' },
  REFUSED: { tone: 'bad', label: 'Rejected' },
  FAILED: { tone: 'bad', label: 'Failed' },
  STALE: { tone: 'past', label: 'Skipped' },
};

export const addressLine = ({ street, city, state, zip }) => `${street}, ${city}, ${state} ${zip}`;

/** The time alone for today, and the date too for any other day. */
export function clock(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString([], { hour: 'numeric', minute: '2-digit', ...(!today && { month: 'short', day: 'numeric' }) });
}

export function age(time) {
  const minutes = Math.max(0, Math.floor((Date.now() - new Date(time)) / 60_000));
  if (minutes < 60) return minutes ? `${minutes} min` : 'New';
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} days`;
}

export function systemState(change, system) {
  const { state } = change.hosts[system];
  const restored = state === 'APPLIED' && change.resolution === 'WITHDRAWN';
  return restored ? { tone: 'past', label: 'Restored' } : SYSTEM_STATES[state];
}

/** A change's overall state, and a note where the agent needs one. */
export function changeState(change) {
  const states = Object.values(change.hosts).map((host) => host.state);
  if (change.status === 'NEEDS_CALLBACK') {
    return { tone: 'bad', icon: 'phone', label: 'Needs a call-back', note: change.reason };
  }
  if (change.status === 'PENDING') {
    const note = change.resolution === 'WITHDRAWN' ? 'Being withdrawn.' : '';
    if (states.includes('DELAYED')) {
      return { tone: 'late', label: 'Delayed', note: `${note} It will finish by itself; do not enter it again.`.trim() };
    }
    const started = change.resolution || states.includes('APPLIED');
    return { tone: 'busy', label: started ? 'In progress' : 'Received', note };
  }
  if (change.resolution === 'WITHDRAWN') {
    return { tone: 'past', label: 'Withdrawn', note: `Back at ${addressLine(change.restoredAddress)}.` };
  }
  if (change.resolution === 'SUPERSEDED') {
    return { tone: 'past', label: 'Replaced', note: 'A later change took its place.' };
  }
  return { tone: 'done', label: 'Done', note: change.plan ? `New plan: ${change.plan}.` : '' };
}
