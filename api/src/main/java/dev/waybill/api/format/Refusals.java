package dev.waybill.api.format;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.stream.Stream;

/** The formatters' errors. They reach logs and dead letters, so what they quote is short and on one line. */
final class Refusals {
    private static final int MAX_QUOTED = 300;

    private Refusals() {}

    static WaybillException invalid(String message) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, message);
    }

    static WaybillException unlisted(String name, Stream<String> listed) {
        return invalid("The type '" + quoted(name) + "' is not one that the formatter lists: "
                + listed.collect(joining(", ")));
    }

    static WaybillException tooDeep() {
        return new WaybillException(
                ErrorCode.TOO_LARGE, "The body is nested more than " + Codec.MAX_DEPTH + " levels deep");
    }

    static String quoted(String text) {
        String brief = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
        return brief.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}]+", " ");
    }

    static String reason(Throwable failure) {
        return quoted(failure.getMessage() != null ? failure.getMessage() : failure.toString());
    }
}
