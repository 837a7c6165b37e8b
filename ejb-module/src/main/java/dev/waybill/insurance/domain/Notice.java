package dev.waybill.insurance.domain;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The letter that confirms a change to the member. It is written once, and never changes. Mapped in orm.xml. */
public class Notice {
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("MMMM d, uuuu", Locale.US);

    private String reference;
    private long writtenAtMillis;
    private String letter;

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected Notice() {}

    /** The change must be {@link AddressChange#isConfirmed() confirmed}. The zone dates the letter. */
    public Notice(AddressChange change, Instant now, ZoneId zone) {
        reference = change.reference();
        writtenAtMillis = now.toEpochMilli();
        String name = change.member().name();
        String plan = change.order().plan();
        letter = """
                %s

                %s
                %s

                Dear %s,

                On %s you asked us to change your address. Your health plan and your retirement account now both have the new one.

                New address: %s
                Previous address: %s
                %s
                If you did not ask for this change, or anything here is wrong, please call us and quote reference %s and member number %s.

                Sincerely,
                Member Services
                """.formatted(
                        DATE.format(now.atZone(zone)),
                        name,
                        lines(change.requested(), "\n"),
                        name,
                        DATE.format(change.submittedAt().atZone(zone)),
                        lines(change.requested(), ", "),
                        lines(change.previous(), ", "),
                        plan == null ? "" : "New health plan: " + plan + "\n",
                        reference,
                        change.member().id());
    }

    public String reference() {
        return reference;
    }

    public Instant writtenAt() {
        return Instant.ofEpochMilli(writtenAtMillis);
    }

    /** Plain text. */
    public String letter() {
        return letter;
    }

    private static String lines(Address address, String separator) {
        return address.street() + separator + address.city() + ", " + address.state() + " " + address.zip();
    }
}
