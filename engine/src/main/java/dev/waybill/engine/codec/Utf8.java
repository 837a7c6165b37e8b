package dev.waybill.engine.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;

/** Strict UTF-8: text that would not come back unchanged is refused. */
public final class Utf8 {
    private Utf8() {}

    public static byte[] encode(String text) {
        if (!isEncodable(text)) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE, "Text holds half of a surrogate pair, which UTF-8 cannot store");
        }
        return text.getBytes(UTF_8);
    }

    /** String.getBytes would put a question mark in place of a lone surrogate. */
    public static boolean isEncodable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }
}
