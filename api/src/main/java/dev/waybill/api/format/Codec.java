package dev.waybill.api.format;

import org.jspecify.annotations.Nullable;

/** One syntax, for a fixed list of types. */
interface Codec<T> {
    int MAX_DEPTH = 64;

    /** Parsing a number takes time that grows with the square of its length. */
    int MAX_NUMBER_LENGTH = 1000;

    String contentType();

    /** Whether it is sent as a text message rather than as bytes. */
    boolean isText();

    String nameOf(Class<? extends T> type);

    String write(Class<? extends T> type, T value);

    T read(String text, @Nullable String typeName);
}
