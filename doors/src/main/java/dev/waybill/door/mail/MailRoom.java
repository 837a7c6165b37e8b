package dev.waybill.door.mail;

import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.DoorThreads;
import dev.waybill.door.Shift;
import dev.waybill.door.Tally;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.network.Letters;
import dev.waybill.engine.store.Standing;
import dev.waybill.log.Warnings;
import jakarta.mail.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Empties the mailbox and posts what is due, in rounds, on one server of a store. */
final class MailRoom implements Door {
    private final Warnings warnings = new Warnings(MailRoom.class);
    private final Shift shift = new Shift();
    private final MailSettings settings;
    private final Letters letters;
    private final Standing post;
    private final Tally tally;
    private final Thread thread;
    private boolean smtpWorks;
    private volatile Report report = new Report(DoorStatus.State.STANDBY, "It is connecting");

    private record Report(DoorStatus.State state, String detail) {}

    private interface Errand {
        boolean run() throws IOException;
    }

    MailRoom(Doorway doorway, MailSettings settings) {
        this.settings = settings;
        letters = doorway.engine().network().letters(settings.resend().toMillis());
        post = doorway.post("mail");
        tally = new Tally(DoorStatus.Kind.MAIL, settings.address(), doorway.server());
        thread = DoorThreads.start("mail", this::run);
    }

    @Override
    public DoorStatus status() {
        Report last = report;
        return tally.status(last.state(), last.detail());
    }

    @Override
    public void close() {
        shift.end();
        DoorThreads.awaitEnd(List.of(thread));
        post.end();
    }

    private void run() {
        Session session = settings.session();
        var inbox = new Inbox(session, settings, letters, tally, this::note);
        var outbox = new Outbox(session, settings, tally, this::note);
        boolean more;
        do {
            List<String> troubles = new ArrayList<>();
            more = attempt(troubles, () -> round(inbox, outbox, troubles));
            if (!troubles.isEmpty()) {
                report = new Report(DoorStatus.State.FAILING, "Messages wait, and it keeps trying");
                troubles.forEach(this::note);
            }
        } while (shift.rest(more ? 0 : settings.poll().toMillis()));
        inbox.hangUp();
    }

    /** Returns whether there may be more to do at once. */
    private boolean round(Inbox inbox, Outbox outbox, List<String> troubles) {
        if (!post.take()) {
            inbox.hangUp();
            letters.suspend(null);
            smtpWorks = false;
            report = new Report(DoorStatus.State.STANDBY, "Another server of this store has the mailbox");
            return false;
        }
        boolean moreToRead = attempt(troubles, inbox::read);
        boolean moreToWrite = attempt(troubles, () -> write(outbox));
        List<String> peers = letters.peers();
        List<String> refused = outbox.refusedMailboxes(peers);
        if (!refused.isEmpty()) {
            report = new Report(
                    DoorStatus.State.FAILING, "The last letter was refused for " + String.join(", ", refused));
        } else if (troubles.isEmpty()) {
            report = new Report(
                    DoorStatus.State.WORKING,
                    peers.isEmpty() ? "No peer has a mailto: address" : "It writes to " + String.join(", ", peers));
        }
        return moreToRead || moreToWrite;
    }

    /** Until the server has answered, messages stay where they can still be purged, or go by another route. */
    private boolean write(Outbox outbox) throws IOException {
        try {
            if (!smtpWorks) {
                outbox.connect();
                smtpWorks = true;
            }
            return letters.write(outbox);
        } catch (IOException e) {
            smtpWorks = false;
            letters.suspend(e.getMessage());
            throw e;
        } finally {
            outbox.hangUp();
        }
    }

    private static boolean attempt(List<String> troubles, Errand errand) {
        try {
            return errand.run();
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError | StackOverflowError e) {
            troubles.add(Tally.describe(e));
            return false;
        }
    }

    private void note(String trouble) {
        if (shift.isOn()) {
            tally.error(trouble);
            warnings.warn("Mail transfer: " + trouble + ". See: waybill door list");
        }
    }
}
