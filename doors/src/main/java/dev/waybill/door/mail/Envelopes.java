package dev.waybill.door.mail;

import jakarta.activation.DataHandler;
import jakarta.mail.MessagingException;
import jakarta.mail.Multipart;
import jakarta.mail.Part;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A letter as a mail. Nothing but the attachment is believed, and that is signed. */
final class Envelopes {
    private static final String FILE_NAME = "transfer.waybill";
    private static final int DEEPEST_PART = 4;
    private static final int MOST_PARTS = 16;

    private Envelopes() {}

    /** The brackets keep one node's name from matching the start of another's. */
    static String subjectFor(String node) {
        return "Waybill transfer to [" + node + "]";
    }

    static MimeMessage wrap(Session session, String from, String to, String node, List<byte[]> parts)
            throws MessagingException {
        var letter = new ByteArrayOutputStream(
                parts.stream().mapToInt(part -> part.length).sum());
        parts.forEach(letter::writeBytes);
        var note = new MimeBodyPart();
        note.setText(
                "Signed and encrypted messages for the Waybill node " + node + ", which reads and deletes this mail.");
        var attachment = new MimeBodyPart();
        attachment.setDataHandler(
                new DataHandler(new ByteArrayDataSource(letter.toByteArray(), "application/octet-stream")));
        attachment.setFileName(FILE_NAME);
        attachment.setHeader("Content-Transfer-Encoding", "base64");

        var mail = new MimeMessage(session);
        mail.setFrom(new InternetAddress(from));
        mail.setRecipient(MimeMessage.RecipientType.TO, new InternetAddress(to));
        mail.setSubject(subjectFor(node));
        // RFC 3834: no out-of-office replies.
        mail.setHeader("Auto-Submitted", "auto-generated");
        mail.setContent(new MimeMultipart(note, attachment));
        mail.saveChanges();
        return mail;
    }

    /** Null if it has no letter. A mail server may have wrapped the parts in others, to add a footer. */
    static @Nullable InputStream open(Part mail) throws MessagingException, IOException {
        return open(mail, DEEPEST_PART);
    }

    private static @Nullable InputStream open(Part part, int depthLeft) throws MessagingException, IOException {
        if (!part.isMimeType("multipart/*")) {
            return FILE_NAME.equalsIgnoreCase(part.getFileName()) ? part.getInputStream() : null;
        }
        if (depthLeft > 0 && part.getContent() instanceof Multipart inner) {
            for (int i = 0; i < Math.min(inner.getCount(), MOST_PARTS); i++) {
                InputStream found = open(inner.getBodyPart(i), depthLeft - 1);
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }
}
