package dev.waybill.door.mail;

import dev.waybill.door.Tally;
import dev.waybill.engine.network.Letters;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.jspecify.annotations.Nullable;

/** Posts letters by SMTP. It connects when it has one, and hangs up after each round. */
final class Outbox implements Letters.Postbox {
    private static final int CLOSING = 421;

    private final Session session;
    private final MailSettings settings;
    private final Tally tally;
    private final Consumer<String> refusals;
    private final Map<String, String> refusedByNode = new TreeMap<>();
    private @Nullable Transport transport;

    Outbox(Session session, MailSettings settings, Tally tally, Consumer<String> refusals) {
        this.session = session;
        this.settings = settings;
        this.tally = tally;
        this.refusals = refusals;
    }

    Transport connect() throws IOException {
        try {
            if (transport == null) {
                Transport next = session.getTransport("smtp");
                next.connect(settings.smtp().host(), settings.smtp().port(), settings.user(), settings.password());
                transport = next;
            }
            return transport;
        } catch (MessagingException e) {
            throw away(e);
        }
    }

    @Override
    public void post(String mailbox, String node, List<byte[]> parts) throws IOException {
        try {
            MimeMessage mail = Envelopes.wrap(session, settings.address(), mailbox, node, parts);
            connect().sendMessage(mail, mail.getAllRecipients());
            tally.sent(1);
            refusedByNode.remove(node);
        } catch (SendFailedException | AddressException e) {
            if (e instanceof SMTPSendFailedException refusal
                    && (refusal.getCommand().startsWith("MAIL")
                            || refusal.getReturnCode() < 0
                            || refusal.getReturnCode() == CLOSING)) {
                // It would refuse any letter.
                throw away(e);
            }
            refusedByNode.put(node, mailbox);
            hangUp();
            long bytes = parts.stream().mapToLong(part -> part.length).sum();
            refusals.accept("%s refused a letter of %d bytes for %s, which is sent again later: %s"
                    .formatted(settings.smtp(), bytes, mailbox, Tally.describe(e)));
        } catch (MessagingException e) {
            throw away(e);
        }
    }

    /** The mailboxes of those among these peers whose last letter was refused. It forgets any other node. */
    List<String> refusedMailboxes(List<String> peers) {
        refusedByNode.keySet().retainAll(peers);
        return refusedByNode.values().stream().distinct().toList();
    }

    void hangUp() {
        Transport open = transport;
        transport = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (MessagingException ignored) {
            // It has what it accepted.
        }
    }

    private IOException away(MessagingException cause) {
        return new IOException("Cannot send by " + settings.smtp() + ": " + Tally.describe(cause), cause);
    }
}
