package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutboxTest {
    private final List<Changes> writes = new ArrayList<>();

    @Test
    void allThatWaitIsOneWriteInWhichTheLastValueOfAKeyStands() {
        var outbox = new Outbox(writes::add);
        long first = outbox.add(setting(1));
        long second = outbox.add(setting(2));

        outbox.writeUpTo(first);

        assertThat(outbox.writeAll()).isEqualTo(second);
        assertThat(writes).hasSize(1);
        assertThat(writes.get(0).all())
                .singleElement()
                .satisfies(
                        change -> assertThat(Changes.bytesOf(change.getValue())).containsExactly(2));
    }

    @Test
    void nothingIsWrittenOrCalledWrittenAfterAFailedWrite() {
        var outbox = new Outbox(changes -> {
            writes.add(changes);
            throw new IllegalStateException("I/O error");
        });
        long lost = outbox.add(setting(1));
        assertThatThrownBy(outbox::writeAll).hasMessage("I/O error");
        outbox.add(setting(2));

        assertFails(ErrorCode.STORE_UNAVAILABLE, "I/O error", () -> outbox.writeUpTo(lost));
        assertFails(ErrorCode.STORE_UNAVAILABLE, "I/O error", outbox::writeAll);
        assertThat(writes).hasSize(1);
    }

    /** Or its sender would give up its turn, and the next large send begin, while the body is still in the heap. */
    @Test
    void aLargeCommitStaysPressingOnceAnotherThreadHasTakenIt() {
        var outbox = new Outbox(writes::add);
        assertThat(outbox.isPressing(outbox.add(setting(1)))).isFalse();
        var large = new Changes();
        large.put(Keys.PAYLOAD.of(1, 0), new byte[1 << 20]);
        long ticket = outbox.add(large);

        outbox.writeAll();

        assertThat(outbox.isPressing(ticket)).isTrue();
        assertThat(outbox.isPressing(outbox.add(setting(2)))).isFalse();
    }

    private static Changes setting(int value) {
        var changes = new Changes();
        changes.put(Keys.TOTALS.of(), new byte[] {(byte) value});
        return changes;
    }
}
