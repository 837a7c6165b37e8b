// One poll for the whole desk: never two at once, slower while nothing changes, and none in a hidden tab.

import { call, Problem } from './api.js';

const FIRST_MILLIS = 1000;
const LONGEST_MILLIS = 15_000;

export function createPoller({ onDesk, onConnection }) {
  let running = false;
  let inFlight = false;
  let hurried = false;
  let wait = FIRST_MILLIS;
  let notBefore = 0;
  let timer;
  let etag;

  function schedule(millis) {
    clearTimeout(timer);
    if (running && !document.hidden) timer = setTimeout(poll, Math.max(millis, notBefore - Date.now()));
  }

  async function poll() {
    inFlight = true;
    hurried = false;
    try {
      const reply = await call('GET', 'desk', { headers: etag ? { 'If-None-Match': etag } : {} });
      onConnection(true);
      // An answer that set out before the agent's last action would briefly undo it on the screen.
      if (reply.body && running && !hurried) {
        etag = reply.etag;
        wait = FIRST_MILLIS;
        onDesk(reply.body);
      }
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      notBefore = Date.now() + problem.retryAfterMillis;
      onConnection(false);
    } finally {
      inFlight = false;
      schedule(hurried ? 0 : Math.min(LONGEST_MILLIS, wait * (1 + Math.random() / 5)));
      wait = Math.min(LONGEST_MILLIS, wait * 1.5);
    }
  }

  /** Polls as soon as the server allows, because something has just happened. */
  function hurry(retryAfterMillis = 0) {
    notBefore = Math.max(notBefore, Date.now() + retryAfterMillis);
    wait = FIRST_MILLIS;
    etag = undefined;
    hurried = true;
    if (!inFlight) schedule(0);
  }

  document.addEventListener('visibilitychange', () => hurry());

  return {
    hurry,
    start() {
      running = true;
      hurry();
    },
    stop() {
      running = false;
      clearTimeout(timer);
    },
  };
}
