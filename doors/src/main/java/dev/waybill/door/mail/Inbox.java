package dev.waybill.door.mail;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.door.Tally;
import dev.waybill.engine.network.Letters;
import jakarta.mail.Flags;
import jakarta.mail.Folder;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Store;
import jakarta.mail.search.AndTerm;
import jakarta.mail.search.FlagTerm;
import jakarta.mail.search.NotTerm;
import jakarta.mail.search.SubjectTerm;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.angus.mail.imap.IMAPFolder;
import org.eclipse.angus.mail.imap.IMAPStore;
import org.jspecify.annotations.Nullable;

/** Reads this node's letters by IMAP, and deletes each once it is dealt with. It touches no other mail. */
final class Inbox {
    private static final int MAILS_PER_ROUND = 100;

    /** The largest frame, in base64. */
    private static final int LARGEST_MAIL_BYTES = 150 << 20;

    private static final Set<ErrorCode> OWN_TROUBLES = EnumSet.of(
            ErrorCode.STORE_UNAVAILABLE, ErrorCode.OUTCOME_UNKNOWN, ErrorCode.CLOSED, ErrorCode.KEY_UNAVAILABLE);

    private final Session session;
    private final MailSettings settings;
    private final Letters letters;
    private final Tally tally;
    private final Consumer<String> refusals;
    private @Nullable Store store;

    Inbox(Session session, MailSettings settings, Letters letters, Tally tally, Consumer<String> refusals) {
        this.session = session;
        this.settings = settings;
        this.letters = letters;
        this.tally = tally;
        this.refusals = refusals;
    }

    /** Returns whether there may be more. */
    boolean read() throws IOException {
        try {
            var server = (IMAPStore) connect();
            var folder = (IMAPFolder) server.getFolder("INBOX");
            folder.open(Folder.READ_WRITE);
            Message[] found = folder.search(new AndTerm(
                    new SubjectTerm(Envelopes.subjectFor(letters.node())),
                    new FlagTerm(new Flags(Flags.Flag.DELETED), false)));
            Message[] mails = firstOwn(found);
            for (Message mail : mails) {
                take(mail);
                mail.setFlag(Flags.Flag.DELETED, true);
            }
            if (mails.length > 0) {
                expunge(server, folder, mails);
            }
            folder.close(false);
            return mails.length == MAILS_PER_ROUND;
        } catch (MessagingException e) {
            hangUp();
            throw new IOException("Cannot read " + settings.imap() + ": " + Tally.describe(e), e);
        } catch (RuntimeException | Error e) {
            hangUp();
            throw e;
        }
    }

    void hangUp() {
        Store open = store;
        store = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (MessagingException ignored) {
            // A letter that is read again does no harm.
        }
    }

    private Store connect() throws MessagingException {
        if (store == null) {
            Store next = session.getStore("imap");
            next.connect(settings.imap().host(), settings.imap().port(), settings.user(), settings.password());
            store = next;
        }
        return store;
    }

    /** A server may search by words, and so find another node's. */
    private Message[] firstOwn(Message[] mails) {
        var own = new SubjectTerm(Envelopes.subjectFor(letters.node()));
        return Stream.of(mails).filter(own::match).limit(MAILS_PER_ROUND).toArray(Message[]::new);
    }

    /** A plain expunge takes all that is flagged, so it waits while some of that is a person's. */
    private void expunge(IMAPStore server, IMAPFolder folder, Message[] mails) throws MessagingException {
        var others = new AndTerm(
                new NotTerm(new SubjectTerm(Envelopes.subjectFor(letters.node()))),
                new FlagTerm(new Flags(Flags.Flag.DELETED), true));
        if (server.hasCapability("UIDPLUS")) {
            folder.expunge(mails);
        } else if (folder.search(others).length == 0) {
            folder.expunge();
        }
    }

    /** One that is refused is deleted too. If it was genuine, its sender still has the messages. */
    private void take(Message mail) {
        try (InputStream letter = mail.getSize() > LARGEST_MAIL_BYTES ? null : Envelopes.open(mail)) {
            if (letter == null) {
                throw new IOException("It has no letter attached, or is over 150 MiB");
            }
            letters.read(new BufferedInputStream(letter));
            tally.received(1);
        } catch (IOException | MessagingException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            if (e instanceof WaybillException known && OWN_TROUBLES.contains(known.code())) {
                throw known;
            }
            refusals.accept("A mail was refused: " + Tally.describe(e));
        }
    }
}
