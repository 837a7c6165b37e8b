// Signing in and out. The desk is only hidden meanwhile, so a session that ends loses nothing that was typed.

import { call, useSession } from './api.js';
import { byId, setText, showText } from './dom.js';

const gate = byId('sign-in');
const message = byId('sign-in-message');

// How a trip to the company's sign-in can end, by the fragment that the server sends the browser back with.
const OUTCOMES = new Map([
  ['#sign-in-refused', "The company's sign-in did not succeed. Try again."],
  ['#sign-in-no-agent', 'Your company account is not in a group of agents.'],
  ['#sign-in-unreachable', "The company's sign-in cannot be reached just now."],
]);

export async function requireSignIn({ onIn, onOut }) {
  let user;

  function enter(session) {
    // Another agent must not inherit the last one's screen.
    if (user && user !== session.user) return location.reload();
    user = session.user;
    useSession(session, () => {
      if (gate.hidden) leave('Your session has ended. Sign in again: what you typed is still there.');
    });
    setText(byId('user'), user);
    gate.hidden = true;
    byId('desk').hidden = false;
    onIn();
  }

  function leave(reason) {
    onOut();
    byId('desk').hidden = true;
    gate.hidden = false;
    showText(message, reason);
    byId('username').value = user?.replace(/^sso:/, '') ?? '';
    byId(user ? 'password' : 'username').focus();
    call('GET', 'session/ways').then((ways) => (byId('company-sign-in').hidden = !ways.body.company), () => {});
  }

  gate.querySelector('form').addEventListener('submit', async (event) => {
    event.preventDefault();
    const body = { username: byId('username').value, password: byId('password').value };
    showText(message, '');
    try {
      const reply = await call('POST', 'session', { body });
      byId('password').value = '';
      enter(reply.body);
    } catch (problem) {
      showText(message, problem.message);
      byId('password').focus();
      byId('password').select();
    }
  });

  byId('sign-out').addEventListener('click', async () => {
    try {
      await call('DELETE', 'session');
      location.reload();
    } catch (problem) {
      if (problem.status === 401) location.reload();
      else alert(`You are still signed in. ${problem.message}`);
    }
  });

  try {
    enter((await call('GET', 'session')).body);
  } catch (problem) {
    const outcome = OUTCOMES.get(location.hash);
    if (outcome) history.replaceState(null, '', location.pathname);
    leave(problem.status === 401 ? (outcome ?? '') : problem.message);
  }
}
