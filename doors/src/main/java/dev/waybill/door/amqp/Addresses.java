package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.message.Address;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** AMQP's addresses are plain text, and clients have three ways to say whether one is a queue or a topic. */
final class Addresses {
    private static final Pattern PREFIXED = Pattern.compile("(?is)\\s*(queue|topic)://(.*)");

    private final Doorway doorway;

    Addresses(Doorway doorway) {
        this.doorway = doorway;
    }

    static Address.@Nullable Kind kindOf(Symbol @Nullable [] capabilities) {
        if (Words.has(capabilities, Words.TOPIC) || Words.has(capabilities, Words.TEMPORARY_TOPIC)) {
            return Address.Kind.TOPIC;
        }
        return Words.has(capabilities, Words.QUEUE) || Words.has(capabilities, Words.TEMPORARY_QUEUE)
                ? Address.Kind.QUEUE
                : null;
    }

    static Address.@Nullable Kind kindOfAnnotation(@Nullable Object annotation) {
        if (annotation instanceof Number code) {
            return code.intValue() % 2 == 0 ? Address.Kind.QUEUE : Address.Kind.TOPIC;
        }
        return null;
    }

    static byte annotationOf(Address address) {
        return (byte) ((address.isTemporary() ? 2 : 0) + (address.kind() == Address.Kind.TOPIC ? 1 : 0));
    }

    Address read(@Nullable String text, Address.@Nullable Kind said) {
        if (text == null) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "No address is given. Name a queue or a topic");
        }
        Matcher prefixed = PREFIXED.matcher(text);
        if (prefixed.matches()) {
            return new Address(Address.Kind.valueOf(prefixed.group(1).toUpperCase(Locale.ROOT)), prefixed.group(2));
        }
        return new Address(said == null ? doorway.kindOf(text) : said, text);
    }
}
