// Wires the parts of the page together.

import { onCallbackAction, showCallbacks } from './callbacks.js';
import { focusForm, onSubmitted } from './change-form.js';
import { showChanges } from './changes.js';
import { onDemoAction, showDemo } from './demo.js';
import { byId, setText } from './dom.js';
import { closeLetter } from './letter.js';
import { refreshMember } from './lookup.js';
import { createPoller } from './poller.js';
import { requireSignIn } from './sign-in.js';
import { onAssignment, showSupervision } from './supervision.js';
import { showSystems } from './systems.js';
import { clock } from './wording.js';

let changes = [];
let lastHeard = Date.now();

const poller = createPoller({
  onDesk(desk) {
    changes = desk.changes;
    showChanges(changes);
    showCallbacks(desk);
    showSupervision(desk.supervision);
    showSystems(desk.hosts);
    showDemo(desk.hosts);
    refreshMember(changes);
  },
  onConnection(connected) {
    if (connected) lastHeard = Date.now();
    setText(byId('connection'), connected ? '' : `Reconnecting… last updated ${clock(lastHeard)}`);
  },
});

/** Shows a change that the server has just accepted, ahead of the next poll. */
function showAccepted(change) {
  changes = [change, ...changes.filter(({ reference }) => reference !== change.reference)];
  showChanges(changes);
}

onSubmitted((reply) => {
  showAccepted(reply.body);
  poller.hurry(reply.retryAfterMillis);
});

onCallbackAction((reply, settled) => {
  if (settled) {
    showAccepted(reply.body);
    focusForm();
  }
  poller.hurry(reply.retryAfterMillis);
});

onDemoAction(poller.hurry);
onAssignment(poller.hurry);

requireSignIn({
  onIn() {
    poller.start();
    focusForm();
  },
  onOut() {
    poller.stop();
    closeLetter();
  },
});
