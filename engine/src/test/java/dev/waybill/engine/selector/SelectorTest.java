package dev.waybill.engine.selector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
    private static final Map<String, Object> PROPERTIES = Map.ofEntries(
            Map.entry("n", 7),
            Map.entry("tiny", (byte) 3),
            Map.entry("maxInt", Integer.MAX_VALUE),
            Map.entry("big", (1L << 53) + 1),
            Map.entry("f", 0.1f),
            Map.entry("nan", Double.NaN),
            Map.entry("yes", true),
            Map.entry("text", "it's 5%\n😀"),
            Map.entry("digits", "2"),
            Map.entry("_é$1", "x"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = 7",
                " n\t=\r\n7 ",
                "n <> 8",
                "n = 7.",
                "n = .7e1",
                "n = 0x7",
                "n = 07L",
                "n + 1 = 010",
                "n = 70E-1",
                "n < 1_000",
                "n > -9223372036854775808",
                "-n = -7",
                "- -n = +7",
                "n - 2 - 1 = 4",
                "1 + n * 2 = 15",
                "(1 + n) * 2 = 16",
                "n / 2 = 3",
                "n / 2.0 = 3.5",
                "tiny * n = 21",
                "maxInt + maxInt = -2",
                "maxInt + 1 > maxInt",
                "big <> 9007199254740992",
                "f = 0.1f",
                "f <> 0.1",
                "nan <> nan",
                "n BETWEEN 7 AND 7",
                "n not between 8 and 9",
                "yes",
                "yes = TRUE",
                "true",
                "yes and not false",
                "TRUE OR FALSE AND FALSE",
                "NOT n = 8",
                "missing = 1 OR yes",
                "digits IN ('1', '2')",
                "digits NOT IN ('1')",
                "text LIKE 'it''s%'",
                "text LIKE '%5!%__' ESCAPE '!'",
                "text NOT LIKE 'it.s%'",
                "missing IS NULL",
                "n IS NOT NULL",
                "N IS NULL",
                "_é$1 = 'x'",
                "JMSType IS NULL",
                "JMSDeliveryMode = 'PERSISTENT'",
                "JMSPriority = 4 AND JMSTimestamp = 1",
                "JMSMessageID = 'ID:1'",
                "JMSCorrelationID = 'c'",
                "JMSXUserID = 'app:a'",
                "JMSXDeliveryCount = 3"
            })
    void isTrue(String selector) {
        assertThat(truthOf(selector)).isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n = 8",
                "digits > 1",
                "digits = 2",
                "digits <> 2",
                "digits + 1 = 3",
                "yes = 1",
                "text > digits",
                "nan = nan",
                "nan < 1",
                "n IN ('7')",
                "n NOT IN ('8')",
                "n LIKE '7'",
                "n NOT LIKE '8'",
                "text LIKE 'IT%'",
                "digits LIKE '__'",
                "digits NOT BETWEEN 5 AND 6",
                "missing = 1 AND n = 8",
                "n IS NULL"
            })
    void isFalse(String selector) {
        assertThat(truthOf(selector)).isEqualTo("false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "missing",
                "missing = missing",
                "missing <> 1",
                "missing + 1 > 0",
                "missing NOT IN ('a')",
                "missing NOT LIKE 'a'",
                "missing NOT BETWEEN 1 AND 2",
                "missing = 1 AND yes",
                "missing = 1 OR n = 8",
                "n / 0 = 1",
                "n"
            })
    void isUnknown(String selector) {
        assertThat(truthOf(selector)).isEqualTo("unknown");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n =",
                "= 1",
                "n == 1",
                "n != 1",
                "n = \"a\"",
                "n = 'a",
                "(n = 1",
                "n = 1)",
                "n = 1 m",
                "n = NULL",
                "NULL = 0",
                "TRUE = 0",
                "n + 1 <> 'a'",
                "n IN ()",
                "n IN (1)",
                "'a' IN ('a')",
                "n LIKE 1",
                "n LIKE 'a' ESCAPE 'ab'",
                "n LIKE 'a!' ESCAPE '!'",
                "n NOT 1",
                "n IS 1",
                "n BETWEEN 1",
                "n BETWEEN 'a' AND 'b'",
                "n > 'a'",
                "n < TRUE",
                "'a' + 1 = 2",
                "1",
                "'a'",
                "n + 1",
                "NOT 1",
                "1 AND yes",
                "n = 1 = 2",
                "n = 09",
                "n = 1x",
                "n = 9223372036854775808",
                "n = 1e999",
                "and = 1",
                "a.b = 1",
                "n = 1; --",
                "n % 2 = 1"
            })
    void isRefusedWithItsPlace(String selector) {
        assertThatThrownBy(() -> Selector.parse(selector))
                .isInstanceOf(WaybillException.class)
                .hasMessageMatching("The selector is invalid at (character \\d+|its end): .+");
    }

    @Test
    void aLongSelectorWorksAndOnePastALimitIsRefused() {
        assertThat(truthOf("n = 0 OR ".repeat(3000) + "n = 1" + " + 0".repeat(3000) + " + 6"))
                .isEqualTo("true");

        for (String nested : List.of("(", "NOT ", "- ")) {
            assertThatThrownBy(() -> Selector.parse(nested.repeat(10_000) + "n"))
                    .hasMessageContaining("deeper than 64");
        }
        assertThatThrownBy(() -> Selector.parse("n".repeat(65_537))).hasMessageContaining("65536");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "JMSCorrelationID = 'a',a",
                "yes AND ('a' = JMSCorrelationID AND yes),a",
                "JMSCorrelationID = 'a' OR yes,",
                "NOT JMSCorrelationID = 'a',",
                "JMSCorrelationID <> 'a',",
                "(JMSCorrelationID = 'a') = FALSE,",
                "JMSCorrelationID = text,"
            })
    void aCorrelationIdIsRequiredOnlyWhereNoOtherCouldMatch(String selector, String required) {
        assertThat(Selector.parse(selector).requiredCorrelationId()).isEqualTo(required);
    }

    @Property(seed = "1", tries = 3000)
    void likeAgreesWithARegularExpression(
            @ForAll @Chars({'a', 'b', '%', '_'}) @StringLength(max = 7) String pattern,
            @ForAll @Chars({'a', 'b'}) @StringLength(max = 8) String text) {
        assertThat(LikePattern.parse(pattern, LikePattern.NO_ESCAPE).matches(text))
                .isEqualTo(text.matches(pattern.replace("%", ".*").replace('_', '.')));
    }

    private static String truthOf(String selector) {
        var stored = new StoredMessage(
                "app:a",
                new Message("ID:1", Address.queue("q"), 1, 1, 0, 4, true, "c", null, null, PROPERTIES, Body.NONE),
                null);
        if (Selector.parse(selector).matches(stored, 3)) {
            return "true";
        }
        return Selector.parse("NOT (" + selector + ")").matches(stored, 3) ? "false" : "unknown";
    }
}
