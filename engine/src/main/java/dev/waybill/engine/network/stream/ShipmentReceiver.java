package dev.waybill.engine.network.stream;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.protocol.Answer;
import dev.waybill.engine.network.protocol.Intake;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import java.util.Arrays;
import java.util.stream.Stream;

/** Takes in shipments for this node's queues, and answers each once that is durable. Thread-safe. */
public final class ShipmentReceiver {
    private static final String PREFIX = "network/taken/";
    private static final int MOST_QUEUES_OF_A_PEER = 10_000;
    private static final int TRIES = 3;

    private final Object[] locks = Stream.generate(Object::new).limit(64).toArray();
    private final EngineParts engine;

    /** An answer, and the name of the queue that it is about. */
    public record Reply(String queue, Answer answer) {
        public static Reply decode(byte[] bytes) {
            var in = new Decoder(bytes);
            return new Reply(in.getString(), Answer.decode(in));
        }

        byte[] encode() {
            var out = new Encoder().putString(queue);
            answer.encode(out);
            return out.toBytes();
        }
    }

    public ShipmentReceiver(EngineParts engine) {
        this.engine = engine;
    }

    /** Returns the answer's parcel. */
    public Parcel take(Member source, byte[] opened, long heldMillis) {
        Manifest manifest = Manifest.decode(opened);
        String key = PREFIX + source.name() + "/" + manifest.queue();
        Answer answer;
        synchronized (locks[Math.floorMod(key.hashCode(), locks.length)]) {
            answer = take(source, manifest, key, manifest.madeAt() + heldMillis);
        }
        return Parcel.sealed(
                Label.Kind.ANSWER,
                engine.own(),
                source,
                Parcel.newId(),
                new byte[0],
                new Reply(manifest.queue(), answer).encode());
    }

    /** Only a commit knows whether there is room, so it tries half as many until they fit. */
    private Answer take(Member source, Manifest manifest, String key, long sourcesNow) {
        int room = manifest.shipment().items().size();
        String whyNoMore = "";
        for (int tries = 1; ; ) {
            CatalogueEntry stored = engine.store().readCatalogue(key);
            if (stored == null) {
                Limits.require(
                        "Queues that one peer has sent to",
                        engine.store()
                                        .listCatalogue(PREFIX + source.name() + "/")
                                        .size()
                                + 1L,
                        MOST_QUEUES_OF_A_PEER);
            }
            Intake intake = stored == null ? new Intake() : Intake.decode(stored.value());
            var batch = new Batch();
            try {
                Answer answer = intake.take(
                        manifest.shipment(),
                        new Customs(engine, source, manifest.queue(), sourcesNow, batch, room, whyNoMore),
                        engine.now());
                byte[] next = intake.encode();
                if (stored == null || !batch.isEmpty() || !Arrays.equals(next, stored.value())) {
                    engine.store()
                            .commit(batch.change(key, CatalogueEntry.versionOf(stored), next))
                            .await();
                }
                return answer;
            } catch (WaybillException e) {
                if (e.code() == ErrorCode.FULL && room > 0) {
                    room /= 2;
                    whyNoMore = String.valueOf(e.getMessage());
                } else if (e.code() == ErrorCode.OUTCOME_UNKNOWN || tries++ == TRIES) {
                    throw e;
                }
            }
        }
    }
}
