package dev.waybill.engine.effects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Options;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message without its body, which a transaction can hold by the thousand.
 *
 * @param stored has the label, and no other property
 * @param sealed whether it is encrypted in the store
 * @param enveloped whether its body is encrypted to its recipients
 */
public record Summary(StoredMessage stored, boolean sealed, boolean enveloped) {
    private static final int FAILURE_CHARS = 2000;

    public static Summary of(Payloads.Opened opened) {
        Message message = opened.stored().message();
        Object label = message.properties().get(Options.LABEL);
        Message bare = message.withContent(label == null ? Map.of() : Map.of(Options.LABEL, label), Body.NONE);
        StoredMessage stored = opened.stored();
        return new Summary(
                (stored.deadLetter() == null ? stored : stored.headers()).with(bare),
                opened.sealed(),
                message.isEnveloped());
    }

    String id() {
        return stored.message().id();
    }

    /**
     * What may be kept of a consumer's words. They are anybody's, so they are cut to size and a broken surrogate becomes a
     * question mark. They may quote a body that only its recipients may read.
     */
    public String storable(@Nullable String failure) {
        if (failure == null || enveloped) {
            return "";
        }
        return new String(
                failure.substring(0, Math.min(failure.length(), FAILURE_CHARS)).getBytes(UTF_8), UTF_8);
    }
}
