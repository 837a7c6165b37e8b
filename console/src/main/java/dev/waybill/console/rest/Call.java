package dev.waybill.console.rest;

import dev.waybill.api.Quantities;
import dev.waybill.api.Waybill;
import dev.waybill.api.network.Network;
import dev.waybill.api.operate.Operator;
import dev.waybill.console.json.Choices;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.StrictJson;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A request that has found its route.
 *
 * @param waybill acts as the caller, and alone decides what they may do
 * @param parameters those of the path and of the query
 */
record Call(Waybill waybill, Request request, Map<String, String> parameters) {
    static final String TIME_RULE = "must be a time such as 2030-01-31T09:00:00Z, or a date in UTC";

    private static final int JSON_BYTES = 1 << 20;

    static Instant time(String typed) {
        String text = typed.strip();
        return text.length() == "2030-01-31".length()
                ? LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant()
                : OffsetDateTime.parse(text).toInstant();
    }

    Operator operator() {
        return waybill.operator();
    }

    Network network() {
        return waybill.network();
    }

    String required(String name) {
        return text(name).orElseThrow(() -> invalid(name, "is required"));
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(parameters.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    Optional<Long> number(String name, long least, long most) {
        return text(name).map(text -> {
            long number = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
            if (number < least || number > most) {
                throw invalid(name, "must be a whole number from " + least + " to " + most);
            }
            return number;
        });
    }

    Optional<Boolean> flag(String name) {
        return text(name).map(text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(name, "must be true or false");
        });
    }

    <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
        return text(name).map(text -> Choices.find(type, text).orElseThrow(() -> invalid(name, Choices.rule(type))));
    }

    /** The items have commas between. */
    List<String> list(String name) {
        return text(name).stream()
                .flatMap(text -> Stream.of(text.split(",")))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    Optional<Duration> duration(String name) {
        try {
            return text(name).map(Quantities::duration);
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    Optional<Instant> instant(String name) {
        try {
            return text(name).map(Call::time);
        } catch (DateTimeParseException e) {
            throw invalid(name, TIME_RULE);
        }
    }

    Optional<String> header(String name) {
        return request.header(name);
    }

    byte[] body(int limit) throws IOException {
        return request.read(limit);
    }

    /** No body at all counts as an empty object. */
    JsonValue json() throws IOException {
        byte[] bytes = body(JSON_BYTES);
        return bytes.length == 0 ? JsonValue.EMPTY_JSON_OBJECT : StrictJson.parse(bytes);
    }

    Fields fields(String... known) throws IOException {
        return Fields.of(json(), known);
    }

    static Problem invalid(String parameter, String fault) {
        return Problem.badRequest("The parameter " + Fields.quote(parameter) + " " + fault);
    }
}
