package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;

/** What became of one message at its destination. It is final. */
public record Verdict(Outcome outcome, String words) {
    public static final Verdict DELIVERED = new Verdict(Outcome.DELIVERED, "");

    private static final int LONGEST_WORDS = 600;

    public enum Outcome {
        DELIVERED,
        NO_QUEUE,
        DENIED,
        BAD_SIGNATURE,
        BAD_ENCRYPTION,
        NOT_TRANSACTIONAL,
        TOO_LARGE,
        EXPIRED,
        INVALID,
        /** It is not taken now, and the destination cannot say whether it was before. */
        UNKNOWN
    }

    public Verdict {
        words = shortened(words);
    }

    /** Another node's words, cut to size and to one line. */
    public static String shortened(String words) {
        return words.isEmpty()
                ? words
                : words.substring(0, Math.min(words.length(), LONGEST_WORDS)).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ");
    }

    static Verdict decode(Decoder in) {
        return new Verdict(in.getEnum(Outcome.class), in.getString());
    }

    void encode(Encoder out) {
        out.putString(outcome.name()).putString(words);
    }
}
