package dev.waybill.console.rest;

import java.io.InputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request, from whatever carried it.
 *
 * @param target the path below {@code /waybill/api}, with its query, still percent-encoded
 * @param id what the audit trail, the log and a problem know it by
 */
public record Request(
        String method, String target, Function<String, @Nullable String> headers, InputStream body, String id) {}
