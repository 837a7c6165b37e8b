package dev.waybill.api.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;

/** Something that must hold of a message. Case counts. Both conditions on the body are false of one that is not text. */
public record Condition(Kind kind, String text) {
    private static final int MAX_SOUGHT_CHARS = 255;

    public enum Kind {
        LABEL_CONTAINS,
        LABEL_LACKS,
        BODY_CONTAINS,
        BODY_LACKS,
        SELECTOR;

        /** The documented spelling, such as {@code label-contains}. */
        @Override
        public String toString() {
            return Spelling.of(this);
        }
    }

    public Condition {
        if (kind == Kind.SELECTOR ? text.isBlank() : text.isEmpty()) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, kind + " is empty");
        }
        if (kind != Kind.SELECTOR && text.length() > MAX_SOUGHT_CHARS) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, kind + " takes at most " + MAX_SOUGHT_CHARS + " characters");
        }
    }

    public static Condition labelContains(String text) {
        return new Condition(Kind.LABEL_CONTAINS, text);
    }

    /** True of a message that has no label. */
    public static Condition labelLacks(String text) {
        return new Condition(Kind.LABEL_LACKS, text);
    }

    public static Condition bodyContains(String text) {
        return new Condition(Kind.BODY_CONTAINS, text);
    }

    public static Condition bodyLacks(String text) {
        return new Condition(Kind.BODY_LACKS, text);
    }

    /** A JMS selector. */
    public static Condition selector(String text) {
        return new Condition(Kind.SELECTOR, text);
    }
}
