package dev.waybill.api.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlFormatterTest {
    enum Size {
        SMALL,
        EXTRA_LARGE {
            @Override
            public String toString() {
                return "XL";
            }
        }
    }

    sealed interface Event {}

    record Order(int orderId, String item, Size size) implements Event {
        Order {
            if (orderId < 0) {
                throw new IllegalArgumentException("orderId is negative");
            }
        }
    }

    record Refund(BigDecimal amount) implements Event {}

    record Basket(List<String> items) {}

    private static final BodyFormatter<Object> XML = BodyFormatter.xml(
            Event.class,
            String.class,
            int.class,
            Boolean.class,
            Double.class,
            Float.class,
            BigDecimal.class,
            BigInteger.class,
            UUID.class,
            Character.class,
            byte[].class,
            Instant.class,
            Size.class);

    @Test
    void theRootChoosesAmongTheListedTypes() {
        for (Object value :
                List.of(new Order(1, "tea", Size.SMALL), new Refund(BigDecimal.TEN), Size.EXTRA_LARGE, 1, "1")) {
            assertThat(XML.fromBytes(XML.toBytes(value))).isEqualTo(value);
        }
        Refused.invalid(() -> XML.toBytes(1L), "'java.lang.Long' is not one that the formatter lists");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "<Order><Size>ExtraLarge</Size><Item>tea</Item><OrderId>7</OrderId></Order>",
                "\r\n <?xml version='1.0' encoding='utf-16'?>\r\n<order\r\n>\r<order_id> +7\r\n</order_id><ITEM>tea</ITEM><size> extra-large </size></order>\r\n\0\0",
                "<o:Order xmlns:o='urn:shop' a='>\r'><o:OrderId>7</o:OrderId><New><Deep/></New><Item>t<!-- <!DOCTYPE \r --><?c x?><![CDATA[e]]>&#97;</Item><Size>EXTRA_LARGE</Size></o:Order>"
            })
    void aRecordMayBeWrittenAsOtherProgramsAndPeopleWriteIt(String xml) {
        assertThat(read(xml)).isEqualTo(new Order(7, "tea", Size.EXTRA_LARGE));
    }

    @Test
    void textKeepsEveryCharacter() {
        var all = new StringBuilder();
        for (int point = 0; point < 0x10100; point++) {
            if (Character.getType(point) != Character.SURROGATE) {
                all.appendCodePoint(point);
            }
        }
        assertThat(XML.fromBytes(XML.toBytes(all.toString()))).isEqualTo(all.toString());
        assertThat(read("<string>  </string>")).isEqualTo("  ");
        assertThat(read("<string>&#001;&#x0d;<![CDATA[\r\n&#x1;<!DOCTYPE]]></string>"))
                .isEqualTo("\u0001\r\r\n&#x1;<!DOCTYPE");
    }

    /** More than newer JDKs' parsers allow by default. */
    @Test
    void aStringMayHoldManyEscapes() {
        String text = "&".repeat(150_000);
        assertThat(XML.fromBytes(XML.toBytes(text))).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false", "UTF-16BE,false", "windows-1252,false"
    })
    void theEncodingIsFound(String charset, boolean marked) {
        String xml =
                (marked ? "\uFEFF" : "") + "<?xml version=\"1.0\" encoding=\"" + charset + "\"?><string>€ é</string>";

        assertThat(XML.fromBytes(xml.getBytes(Charset.forName(charset)))).isEqualTo("€ é");
    }

    @Test
    void textIsNeverAlteredToFitAnEncoding() {
        Refused.invalid(() -> XML.fromBytes("<string>é</string>".getBytes(ISO_8859_1)), "not UTF-8 text at byte 8");
        Refused.invalid(() -> read("<?xml version='1.0' encoding='klingon'?><string/>"), "encoding 'klingon'");
        Refused.invalid(() -> XML.toBytes("\ud83d"), "surrogate");
    }

    @Test
    void aDoctypeIsRefused(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private.txt"), "private");
        for (String doctype : List.of(
                "<!DOCTYPE string [<!ENTITY x SYSTEM '" + file.toUri() + "'>]>",
                "<?xml version='1.0'?><!-- c --><!DOCTYPE string SYSTEM '" + file.toUri() + "'>",
                "<!DOCTYPE string [<!ENTITY y 'yy'><!ENTITY x '&y;&y;'>]>")) {
            Refused.invalid(() -> read(doctype + "<string>&x;</string>"), "DOCTYPE");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ` `                                                  | is empty
            hello                                                | not XML
            <string>a                                            | not XML
            <string>a</string><string/>                          | not XML
            <string>&x;</string>                                 | not XML
            <string>&#xD800;</string>                            | not XML
            <java.lang.Thread/>                                  | 'java.lang.Thread' is not one that the formatter lists: Order, Refund, string
            <unsignedInt>1</unsignedInt>                         | 'unsignedInt' is not one
            <string>a<b/></string>                               | holds elements
            <int xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='1'/> | is null
            <int/>                                               | whole number
            <int>1.0</int>                                       | whole number
            <int>2147483648</int>                                | 32 bits
            <unsignedLong>-1</unsignedLong>                      | from 0
            <char>65536</char>                                   | 65535
            <boolean>yes</boolean>                               | true or false
            <double>1d</double>                                  | double
            <double>1,5</double>                                 | double
            <double>1e999</double>                               | double
            <float>1e39</float>                                  | float
            <decimal>1e999999999</decimal>                       | plain number
            <guid>1-2-3-4-5</guid>                               | GUID
            <base64Binary>A!</base64Binary>                      | Base64
            <dateTime>2024-01-02T03:04:05</dateTime>             | with a zone
            <dateTime>2023-02-29T03:04:05Z</dateTime>            | date and time
            <Order><OrderId>x</OrderId></Order>                  | Order.OrderId must be a whole number
            <Order><OderId>1</OderId></Order>                    | no value for OrderId
            <Order><OrderId>-1</OrderId></Order>                 | orderId is negative
            <Order><OrderId>1</OrderId><Size>Huge</Size></Order> | Order.Size must be one of Small, ExtraLarge
            <Order><Item/><item/></Order>                        | Item twice
            <Refund>12</Refund>                                  | text outside
            """)
    void aBadBodyIsRefusedWithItsCause(String xml, String words) {
        Refused.invalid(() -> read(xml), words);
    }

    @Test
    void anErrorQuotesNoValue() {
        Refused.invalid(() -> read("<int>hunter2</int>"), "must be")
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aTimesZoneIsNotDropped() {
        byte[] zoned = "<dateTime>2024-01-02T03:04:05+02:00</dateTime>".getBytes(UTF_8);

        assertThat(XML.fromBytes(zoned)).isEqualTo(Instant.parse("2024-01-02T01:04:05Z"));
        Refused.invalid(() -> BodyFormatter.xml(LocalDateTime.class).fromBytes(zoned), "no zone");
        Refused.invalid(() -> BodyFormatter.xml(LocalDate.class).fromBytes(zoned), "midnight");
        assertThat(BodyFormatter.xml(OffsetDateTime.class).toBytes(OffsetDateTime.parse("2024-01-02T18:00+18:00")))
                .asString(UTF_8)
                .contains(">2024-01-02T00:00:00Z<");
    }

    @Test
    void aValueThatDotNetCannotHoldIsNotWritten() {
        for (String number :
                List.of("1e-29", "79228162514264337593543950336", "1e999999999", "9.9999999999999999999999999999")) {
            Refused.invalid(() -> XML.toBytes(new Refund(new BigDecimal(number))), "Refund.Amount must be");
        }
        Refused.invalid(() -> XML.toBytes(Instant.parse("+10000-01-01T00:00:00Z")), "years 1 to 9999");
        Refused.invalid(() -> XML.toBytes(Instant.MAX), "years 1 to 9999");
        assertThat(XML.fromBytes(XML.toBytes(BigDecimal.ONE.setScale(40)))).isEqualTo(BigDecimal.ONE);
    }

    @Test
    void depthAndSizeAreLimited() {
        assertThat(read("<Refund>" + "<a>".repeat(63) + "</a>".repeat(63) + "</Refund>"))
                .isEqualTo(new Refund(null));
        Refused.with(ErrorCode.TOO_LARGE, () -> read("<Refund>" + "<a>".repeat(64)), "64 levels");
        Refused.invalid(() -> read("<decimal>" + "1".repeat(1001) + "</decimal>"), "plain number");

        String large = "x".repeat(BodyFormatter.DEFAULT_MAX_BYTES);
        Refused.with(ErrorCode.TOO_LARGE, () -> XML.toBytes(large), "limit is 4194304");
        byte[] body = XML.withMaxBytes(5_000_000).toBytes(large);
        Refused.with(ErrorCode.TOO_LARGE, () -> XML.fromBytes(body), "limit is 4194304");
        assertThat(XML.withMaxBytes(body.length).fromBytes(body)).isEqualTo(large);
    }

    /** Each would overflow the stack, or take hours, with a careless pattern. */
    @ParameterizedTest
    @ValueSource(strings = {"<!--", "<?a", "<![CDATA[", "<\"", "''", "&#0"})
    void aLongRunOfUnclosedMarkupIsRefused(String piece) {
        Refused.invalid(() -> read("<string><" + piece.repeat(300_000)), "not XML");
    }

    @Test
    void aListThatCannotWorkIsRefusedAtOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BodyFormatter.xml(Basket.class))
                .withMessageContaining("Basket.Items cannot be a java.util.List");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> BodyFormatter.<Object>xml(Instant.class, LocalDate.class))
                .withMessageContaining("both be called 'dateTime'");
        assertThatIllegalArgumentException().isThrownBy(BodyFormatter::xml).withMessageContaining("List the types");
    }

    private static Object read(String xml) {
        return XML.fromBytes(xml.getBytes(UTF_8));
    }
}
