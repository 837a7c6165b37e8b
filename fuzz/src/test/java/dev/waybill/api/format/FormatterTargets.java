package dev.waybill.api.format;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The XML and JSON formatters, on types that have every kind of member. */
public final class FormatterTargets {
    private static final int SIZE = 512 << 10;

    public enum Colour {
        RED,
        DARK_BLUE
    }

    @SuppressWarnings("ArrayRecordComponent") // Compared as written.
    public record Flat(
            String text,
            boolean flag,
            byte tiny,
            Short small,
            int number,
            Long large,
            Character letter,
            Float single,
            Double real,
            BigDecimal amount,
            BigInteger huge,
            UUID id,
            byte[] bytes,
            Instant instant,
            OffsetDateTime zoned,
            LocalDateTime local,
            LocalDate date,
            Colour colour) {}

    public record Nested(
            Flat flat, List<Nested> more, Map<String, Integer> counts, Optional<String> note, Object any) {}

    private static final Flat FLAT = new Flat(
            "a<\r\u0001é",
            true,
            (byte) 1,
            (short) 2,
            3,
            4L,
            'c',
            1.5f,
            1e-7,
            new BigDecimal("12.50"),
            BigInteger.TEN,
            new UUID(1, 2),
            new byte[3],
            Instant.EPOCH,
            OffsetDateTime.parse("2030-01-31T09:00:00.5+02:00"),
            LocalDateTime.parse("2030-01-31T09:00"),
            LocalDate.parse("2030-01-31"),
            Colour.DARK_BLUE);

    private FormatterTargets() {}

    public static Target<?> xml() {
        BodyFormatter<Object> xml = BodyFormatter.xml(
                Flat.class,
                String.class,
                Integer.class,
                Double.class,
                Float.class,
                BigDecimal.class,
                Instant.class,
                byte[].class,
                Colour.class);
        return target(xml)
                .seeds(Stream.of(FLAT, " ", 1, 1e300, 0.1f, BigDecimal.ONE, Instant.EPOCH, new byte[4], Colour.RED)
                        .map(xml::toBytes)
                        .toArray(byte[][]::new))
                .seeds(
                        "<string>«&#x1;a»</string>",
                        "<?xml version='1.0' encoding='ISO-8859-1'?><!-- c --><string a='b'>&#x1;&amp;<![CDATA[\r]]><?p q?></string>")
                .seeds("<unsignedShort>1</unsignedShort>".getBytes(UTF_16LE));
    }

    public static Target<?> json() {
        BodyFormatter<Nested> json = BodyFormatter.json(Nested.class);
        var inner = new Nested(null, List.of(), Map.of(), Optional.empty(), "x");
        return target(json)
                .seeds(
                        json.toBytes(new Nested(
                                FLAT, List.of(inner), Map.of("a", 1), Optional.of("n"), List.of(1, Map.of("b", true)))),
                        json.toBytes(inner))
                .faults(withMember("\"amount\":\"«1»\""), withMember("\"huge\":\"«1»\""));
    }

    private static String withMember(String member) {
        return "{\"flat\":{\"flag\":true,\"tiny\":1,\"number\":1," + member + "}}";
    }

    /** Writing is the stricter, so it may refuse what was read. What it writes must read back. */
    private static <T> Target<T> target(BodyFormatter<T> formatter) {
        return Target.of(input -> formatter.fromBytes(Stretch.bytes(input, SIZE)), INVALID_MESSAGE, TOO_LARGE)
                .then(value -> Target.of(unused -> formatter.toBytes(value), INVALID_MESSAGE, TOO_LARGE)
                        .then(formatter::fromBytes)
                        .accepts(new byte[0]));
    }
}
