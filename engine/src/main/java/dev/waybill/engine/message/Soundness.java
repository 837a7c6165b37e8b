package dev.waybill.engine.message;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.store.Envelope;
import dev.waybill.security.Names;
import java.util.stream.Stream;

/** Checks a message that comes whole from outside for what the JMS classes see to in any other. */
public final class Soundness {
    private Soundness() {}

    public static void requireHeaders(Message message) {
        if (!message.id().startsWith("ID:") || message.id().length() > Limits.NAME_CHARS) {
            throw invalid("An id begins with 'ID:', and has at most " + Limits.NAME_CHARS + " characters");
        }
        if (message.priority() < 0 || message.priority() > Envelope.MAX_PRIORITY) {
            throw invalid("A priority is from 0 to 9, not " + message.priority());
        }
        if (message.deliverAt() < 0 || message.expiresAt() < 0) {
            throw invalid("A delivery time or an expiry cannot be negative");
        }
        message.properties().forEach((name, value) -> {
            if (name.isEmpty() || value instanceof byte[] || value instanceof Character) {
                throw invalid("The property " + Names.quote(name) + " needs a name, and a string, number or boolean");
            }
        });
    }

    /** The mark of an encrypted body is let through if it names a type of body, since a sender may encrypt for itself. */
    public static void refuseEngineProperties(Message message) {
        Object enveloped = message.properties().get(Keys.ENVELOPED);
        if (message.properties().keySet().stream()
                        .anyMatch(name -> Message.isEngineProperty(name) && !name.equals(Keys.ENVELOPED))
                || (message.isEnveloped()
                        && Stream.of(Body.Type.values())
                                .noneMatch(type -> type.name().equals(enveloped)))) {
            throw invalid("It has a property that only the engine may set");
        }
    }

    /** A consumer's JMS code trusts the inner form of a map or a stream. */
    public static void requireReadable(Body.Type type, byte[] stored) {
        Limits.require("Bytes in a message's body", stored.length, Limits.BODY_BYTES);
        var in = new Decoder(stored);
        try {
            if (type == Body.Type.MAP) {
                in.getValues();
            }
            while (type == Body.Type.STREAM && in.hasMore()) {
                in.getValue();
            }
        } catch (WaybillException malformed) {
            throw invalid("The body's bytes are not a stored " + type);
        }
        if (type == Body.Type.MAP && in.hasMore()) {
            throw invalid("The body's bytes go on after the stored MAP");
        }
    }

    private static WaybillException invalid(String problem) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, problem);
    }
}
