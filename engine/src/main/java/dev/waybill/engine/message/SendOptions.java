package dev.waybill.engine.message;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Quantities;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.security.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a sender asks for through {@link Options}, checked.
 *
 * @param receipts the flags of {@link Receipts}; the administration queue is there unless this is 0
 * @param reachMillis 0 for no limit
 * @param recipients empty for whoever subscribes
 */
public record SendOptions(
        int receipts,
        @Nullable String administrationQueue,
        boolean journal,
        long reachMillis,
        Set<String> recipients,
        boolean immediate,
        @Nullable String duplicateKey,
        boolean traced) {
    private static final SendOptions NONE = new SendOptions(0, null, false, 0, Set.of(), false, null, false);
    private static final int LABEL_CHARS = 249;
    private static final int KEY_CHARS = 255;

    private static final List<String> NAMES = List.of(
            Options.LABEL,
            Options.ADMINISTRATION_QUEUE,
            Options.RECEIPTS,
            Options.JOURNAL,
            Options.TIME_TO_REACH_QUEUE,
            Options.RECIPIENTS,
            Options.IMMEDIATE,
            Options.DUPLICATE_KEY,
            Options.TRACE);

    private static final Map<String, Integer> RECEIPT_FLAGS = Map.of(
            "none",
            0,
            "arrived",
            Receipts.ARRIVED,
            "received",
            Receipts.RECEIVED,
            "notarrived",
            Receipts.NOT_ARRIVED,
            "notreceived",
            Receipts.NOT_RECEIVED,
            "all",
            Receipts.ALL);

    /** Fails with {@code INVALID_MESSAGE}, naming the property. */
    public static SendOptions of(Message message) {
        boolean any = false;
        for (String name : message.properties().keySet()) {
            if (name.regionMatches(true, 0, Message.VENDOR_PREFIX, 0, Message.VENDOR_PREFIX.length())
                    && !Message.isEngineProperty(name)) {
                if (!NAMES.contains(name)) {
                    throw invalid(Names.quote(name), "is none that a sender can set. Those are " + NAMES);
                }
                any = true;
            }
        }
        return any ? read(message) : NONE;
    }

    /** Those that a message's destination follows, when its source has seen to the rest. */
    public SendOptions onArrival() {
        return new SendOptions(0, null, false, 0, recipients, false, duplicateKey, false);
    }

    static boolean isInstruction(String name) {
        return name.startsWith(Message.VENDOR_PREFIX) && NAMES.indexOf(name) > 0;
    }

    private static SendOptions read(Message message) {
        read(message, Options.LABEL, "", text -> atMost(LABEL_CHARS, text));
        int receipts = read(message, Options.RECEIPTS, 0, SendOptions::flags);
        String queue = read(message, Options.ADMINISTRATION_QUEUE, "", String::strip);
        if (receipts != 0 && queue.isEmpty()) {
            throw invalid(Options.RECEIPTS, "needs " + Options.ADMINISTRATION_QUEUE + " too");
        }
        String key = read(message, Options.DUPLICATE_KEY, "", text -> atMost(KEY_CHARS, notBlank(text)));
        if (!key.isEmpty() && !message.persistent()) {
            throw invalid(
                    Options.DUPLICATE_KEY,
                    "needs a persistent message: a restart could lose an express one, and keep its key");
        }
        return new SendOptions(
                receipts,
                receipts == 0 ? null : queue,
                read(message, Options.JOURNAL, false, Quantities::flag),
                read(message, Options.TIME_TO_REACH_QUEUE, 0L, SendOptions::millis),
                read(message, Options.RECIPIENTS, Set.of(), SendOptions::names),
                read(message, Options.IMMEDIATE, false, Quantities::flag),
                key.isEmpty() ? null : key,
                read(message, Options.TRACE, false, Quantities::flag));
    }

    /** Any type is read by its text, because a REST client or a framework's header may have no other. */
    private static <T> T read(Message message, String name, T absent, Function<String, T> reader) {
        Object value = message.properties().get(name);
        try {
            return value == null ? absent : reader.apply(value.toString());
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    private static int flags(String text) {
        int flags = 0;
        for (String word : text.split("[,|]", -1)) {
            String bare = word.strip().toLowerCase(Locale.ROOT);
            Integer flag = bare.matches("\\d|1[0-5]")
                    ? Integer.valueOf(bare)
                    : RECEIPT_FLAGS.get(bare.replaceAll("[-_\\s]", ""));
            if (flag == null) {
                throw new IllegalArgumentException(
                        "needs flags from 0 to 15, or some of arrived, received, not-arrived, not-received and all, not "
                                + Names.quote(text));
            }
            flags |= flag;
        }
        return flags;
    }

    private static long millis(String text) {
        if (!text.strip().matches("\\d{1,19}")) {
            throw new IllegalArgumentException("needs a whole number of milliseconds, not " + Names.quote(text));
        }
        return Long.parseLong(text.strip());
    }

    private static Set<String> names(String text) {
        Set<String> names = new LinkedHashSet<>();
        Stream.of(text.split("[,\\r\\n]", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .forEach(names::add);
        if (names.isEmpty()) {
            throw new IllegalArgumentException("names nobody");
        }
        return names;
    }

    private static String notBlank(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("cannot be blank");
        }
        return text;
    }

    private static String atMost(int chars, String text) {
        if (text.length() > chars) {
            throw new IllegalArgumentException("takes up to " + chars + " characters, not " + text.length());
        }
        return text;
    }

    private static WaybillException invalid(String property, String problem) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, "The property " + property + " " + problem);
    }
}
