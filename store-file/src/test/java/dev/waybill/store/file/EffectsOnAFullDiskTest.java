package dev.waybill.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Receipts and journals must not use up the room that a full disk keeps for consumers. */
class EffectsOnAFullDiskTest {
    private static final Principal OWNER = Principal.OWNER;

    @TempDir
    Path folder;

    @Test
    void aJournalWaitsForRoomAndANegativeReceiptComesWithoutItsBody() throws Exception {
        try (Engine engine = start(FileStore.open(folder.resolve("store")))) {
            engine.declare(
                    OWNER, Address.queue("orders"), QueueSettings.defaults().withJournal(true));
            Map<String, Object> options =
                    Map.of(Options.ADMINISTRATION_QUEUE, "admin", Options.RECEIPTS, Receipts.NOT_RECEIVED);
            var body = new Body(Body.Type.BYTES, new byte[1000]);
            engine.send(
                            OWNER,
                            null,
                            new Message(
                                    "ID:1", Address.queue("orders"), 1, 1, 0, 4, true, null, null, null, options, body),
                            null)
                    .await();
        }
        try (Engine engine = start(FileStore.open(
                folder.resolve("store"),
                1 << 20,
                HeadMemory.defaultLimitBytes(),
                path -> path.toFile().getTotalSpace() * 2))) {
            assertThat(engine.consume(OWNER, "orders", Selector.ALL, ConsumerKind.SESSION)
                            .receive(0))
                    .isNull();

            assertThat(engine.purge(OWNER, "orders")).isOne();

            StoredMessage receipt =
                    engine.browse(OWNER, "admin", Selector.ALL, true).next().stored();
            assertThat(receipt.marks().receipt()).isEqualTo(Receipts.Kind.QUEUE_PURGED);
            assertThat(receipt.message().body()).isEqualTo(Body.NONE);
        }
    }

    private Engine start(Store store) {
        return Engine.start(
                store,
                KeySettings.in(folder.resolve("keys")),
                Retention.UNSET,
                InstantSource.system(),
                NodeSettings.read(name -> Optional.empty(), "test"),
                housekeeping -> {});
    }
}
