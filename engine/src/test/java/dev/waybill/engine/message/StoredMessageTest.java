package dev.waybill.engine.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Receipts;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.store.OpaqueKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class StoredMessageTest {
    @Provide
    Arbitrary<Map<String, Object>> properties() {
        Arbitrary<String> text = Arbitraries.strings().all().ofMaxLength(12).filter(Utf8::isEncodable);
        List<Arbitrary<?>> values = List.of(
                text,
                Arbitraries.of(true, false),
                Arbitraries.bytes(),
                Arbitraries.shorts(),
                Arbitraries.integers(),
                Arbitraries.longs(),
                Arbitraries.floats().withStandardSpecialValues(),
                Arbitraries.doubles().withStandardSpecialValues());
        Arbitrary<Object> value = Arbitraries.of(values).flatMap(Arbitrary::asGeneric);
        return Arbitraries.maps(text, value).ofMaxSize(8);
    }

    @Property(seed = "1", tries = 300)
    void anyPropertiesComeBackAndGiveTheSameBytesInAnyOrder(@ForAll("properties") Map<String, Object> properties) {
        var reversed = new TreeMap<String, Object>(Comparator.reverseOrder());
        reversed.putAll(properties);

        byte[] bytes = stored(properties, Body.NONE).encode();

        assertThat(StoredMessage.decode(bytes)).isEqualTo(stored(properties, Body.NONE));
        assertThat(stored(reversed, Body.NONE).encode()).isEqualTo(bytes);
    }

    @Test
    void anAbsentBodyDiffersFromAnEmptyOne() {
        assertThat(roundTrip(new Body(Body.Type.TEXT, null)).bytes()).isNull();
        assertThat(roundTrip(new Body(Body.Type.TEXT, new byte[0])).bytes()).isEmpty();
    }

    @Test
    void everyTruncationIsReportedAsDamage() {
        byte[] bytes =
                stored(Map.of("a", "b"), new Body(Body.Type.BYTES, new byte[9])).encode();

        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> StoredMessage.decode(cut)).hasMessageContaining("malformed");
        }
    }

    @Test
    void aNewerFormatIsRefused() {
        byte[] bytes = stored(Map.of(), Body.NONE).encode();
        bytes[0] = 4;

        assertThatThrownBy(() -> StoredMessage.decode(bytes)).hasMessageContaining("has format 4");
    }

    @Test
    void aPlainHashTellsGroupsApart() {
        OpaqueKey first = StoredMessage.opaque("a");

        assertThat(first).isEqualTo(new OpaqueKey(0xca978112ca1bbdcaL, 0xfac231b39a23dc4dL));
        assertThat(StoredMessage.opaque("A")).isNotEqualTo(first);
    }

    private static Body roundTrip(Body body) {
        return StoredMessage.decode(stored(Map.of(), body).encode()).message().body();
    }

    private static StoredMessage stored(Map<String, Object> properties, Body body) {
        var message = new Message(
                "ID:1", Address.topic("t"), 1, 2, 3, 9, true, "c\0", Address.queue("r"), "", properties, body);
        return new StoredMessage("app:a", message, null)
                .with(new DeadLetter(DeadLetters.Reason.EXPIRED, "d", "t", "s", 4, 5, 6, 7, "f", true))
                .with(new Marks(
                        new Marks.ReceiptRequest(8, "q", 9),
                        Receipts.Kind.RECEIVE,
                        new Marks.Copy(10, "s", "c", 11, 12),
                        true));
    }
}
