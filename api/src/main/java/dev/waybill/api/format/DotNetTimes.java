package dev.waybill.api.format;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** .NET's {@code DateTime}, which may or may not have a zone. A zone is never guessed, nor dropped from a time. */
final class DotNetTimes {
    private static final DateTimeFormatter ANY = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalEnd()
            .optionalStart()
            .appendOffsetId()
            .toFormatter(Locale.ROOT)
            .withChronology(IsoChronology.INSTANCE)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final LocalDateTime MIN = LocalDateTime.of(1, 1, 1, 0, 0);
    private static final LocalDateTime MAX = LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_900);

    /** A field that nobody set, and "never". They have no zone even where the field's other values have one. */
    private static final Set<LocalDateTime> PLACEHOLDERS = Set.of(MIN, MAX);

    private DotNetTimes() {}

    static String format(LocalDateTime time) {
        require(!time.isBefore(MIN) && !time.isAfter(MAX));
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    }

    static String format(OffsetDateTime time) {
        int seconds = Math.abs(time.getOffset().getTotalSeconds());
        boolean offsetFitsXml = seconds % 60 == 0 && seconds <= 14 * 3600;
        OffsetDateTime written = offsetFitsXml ? time : time.withOffsetSameInstant(ZoneOffset.UTC);
        return format(written.toLocalDateTime()) + written.getOffset().getId();
    }

    static OffsetDateTime parseZoned(String text) {
        TemporalAccessor parsed = ANY.parse(text.strip());
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        require(offset != null || PLACEHOLDERS.contains(local(parsed)));
        return local(parsed).atOffset(Objects.requireNonNullElse(offset, ZoneOffset.UTC));
    }

    static LocalDateTime parseLocal(String text) {
        TemporalAccessor parsed = ANY.parse(text.strip());
        require(parsed.query(TemporalQueries.offset()) == null);
        return local(parsed);
    }

    /** {@code DateTime.Today} has a zone, which means nothing for a date. */
    static LocalDate parseDate(String text) {
        LocalDateTime time = local(ANY.parse(text.strip()));
        require(time.toLocalTime().equals(LocalTime.MIDNIGHT) || time.equals(MAX));
        return time.toLocalDate();
    }

    private static LocalDateTime local(TemporalAccessor parsed) {
        return LocalDate.from(parsed)
                .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new DateTimeException("The time does not fit");
        }
    }
}
