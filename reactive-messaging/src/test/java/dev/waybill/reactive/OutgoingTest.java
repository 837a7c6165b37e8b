package dev.waybill.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Waybill;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.jms.DeliveryMode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutgoingTest extends ChannelsTestBase {
    private static final String CONNECTOR = OUT + "connector=waybill";

    @Singleton
    public static class Sender {
        @Inject
        @Channel("out")
        Emitter<Object> out;

        CompletableFuture<Void> send(Object payload) {
            return out.send(payload).toCompletableFuture();
        }
    }

    @Singleton
    public static class Loop extends Sender {
        final BlockingQueue<IncomingMetadata> seen = new LinkedBlockingQueue<>();

        @Incoming("in")
        public void see(String payload, IncomingMetadata headers) {
            seen.add(headers);
        }
    }

    @Singleton
    public static class Counter {
        final AtomicInteger made = new AtomicInteger();

        @Outgoing("out")
        public Integer next() {
            return made.incrementAndGet();
        }
    }

    @Singleton
    public static class Relay {
        @Incoming("in")
        @Outgoing("out")
        public Message<String> relay(Message<String> request) {
            IncomingMetadata headers =
                    request.getMetadata().get(IncomingMetadata.class).orElseThrow();
            return request.addMetadata(headers.reply().withPriority(Integer.parseInt(request.getPayload())));
        }
    }

    @Test
    void aMessageIsStoredBeforeItsAckWithItsChannelsSettings() throws Exception {
        declare("parcels", 1);
        Sender sender = start(
                Sender.class, CONNECTOR, OUT + "queue=parcels", OUT + "priority=7", OUT + "time-to-live-millis=600000");

        assertThat(sender.send("text")
                        .thenApply(acked -> waybill.depth("parcels"))
                        .join())
                .isOne();
        sender.send(new byte[] {1, 2}).join();
        sender.send(Map.of("grams", 5)).join();

        jakarta.jms.Message text = receive("parcels");
        assertThat(text.getBody(String.class)).isEqualTo("text");
        assertThat(text.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(text.getJMSPriority()).isEqualTo(7);
        assertThat(text.getJMSExpiration() - text.getJMSTimestamp()).isEqualTo(600_000);
        assertThat(receive("parcels").getBody(byte[].class)).containsExactly(1, 2);
        assertThat(receive("parcels").getBody(String.class)).isEqualTo("{\"grams\":5}");
    }

    @Test
    void aChannelSendsToAnotherNodesQueue(@TempDir Path othersStore) throws Exception {
        try (var other = new WaybillConnectionFactory("waybill:file:" + othersStore)) {
            Network central = other.waybill().network();
            central.setRole(central.role().withName("central"));
            waybill.network().join(Peer.of(central.card().withAddress("")));
        }
        Sender sender = start(Sender.class, CONNECTOR, OUT + "queue=parcels@central");

        sender.send("far").join();

        assertThat(waybill.network().outgoing())
                .filteredOn(queue -> queue.waiting() == 1)
                .extracting(OutgoingQueue::name)
                .containsExactly("parcels@central");
    }

    @Test
    void aRefusedMessageIsNackedAndTheChannelGoesOn() throws Exception {
        var subscriber = jms.createConsumer(jms.createTopic("news"));
        Sender sender = start(Sender.class, CONNECTOR, OUT + "topic=news", OUT + "persistent=FALSE");

        assertThatThrownBy(sender.send("half a pair: \uD800")::join).hasMessageContaining("surrogate");
        sender.out.send(Message.of("first").withAck(() -> {
            throw new IllegalStateException("a callback that fails");
        }));
        sender.send("second").join();

        assertThat(subscriber.receiveNoWait().getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(subscriber.receiveBodyNoWait(String.class)).isEqualTo("second");
    }

    @Test
    void metadataGoesOutAndComesIn() throws Exception {
        Loop loop = start(Loop.class, CONNECTOR, IN + "connector=waybill");
        var id = new CompletableFuture<String>();

        loop.out.send(Message.of("parcel")
                .addMetadata(OutgoingMetadata.none()
                        .withQueue("in")
                        .withCorrelationId("order-7")
                        .withProperty("grams", 5)
                        .withGroup("Köln")
                        .withPriority(9)
                        .withDelay(Duration.ofMillis(20))
                        .withTimeToLive(Duration.ofHours(1))
                        .withReplyTo("answers"))
                .withAckWithMetadata(metadata -> {
                    id.complete(metadata.get(SentMetadata.class).orElseThrow().messageId());
                    return CompletableFuture.completedFuture(null);
                }));

        IncomingMetadata seen = next(loop.seen);
        assertThat(seen.messageId()).startsWith("ID:").isEqualTo(id.join());
        assertThat(seen.correlationId()).contains("order-7");
        assertThat(seen.properties()).containsEntry("grams", 5).containsEntry("JMSXUserID", "system:owner");
        assertThat(seen.group()).contains("Köln");
        assertThat(seen.priority()).isEqualTo(9);
        assertThat(seen.deliveryCount()).isOne();
        assertThat(seen.dueAt()).isEqualTo(seen.sentAt().plusMillis(20));
        assertThat(seen.expiresAt()).contains(seen.sentAt().plusSeconds(3600));
        assertThat(seen.replyTo()).contains(jms.createQueue("answers"));
    }

    @Test
    void aRequestIsAckedOnceItsReplyIsStoredAndNackedIfThatIsRefused() throws Exception {
        declare("in", 1);
        start(Relay.class, CONNECTOR, IN + "connector=waybill");
        jms.createProducer()
                .setJMSReplyTo(jms.createQueue("answers"))
                .setJMSCorrelationID("order-7")
                .send(jms.createQueue("in"), "12")
                .send(jms.createQueue("in"), "3");

        jakarta.jms.Message reply = receive("answers");
        assertThat(reply.getJMSCorrelationID()).isEqualTo("order-7");
        assertThat(reply.getJMSPriority()).isEqualTo(3);
        assertThat(receive(Waybill.DEAD_LETTER_QUEUE).getStringProperty(DeadLetters.DETAIL))
                .contains("0 to 9, not 12");
        awaitDepth("in", 0);
    }

    @Test
    void aStopStoresWhatAnEmitterHasBufferedInOrder() throws Exception {
        Sender sender = start(Sender.class, CONNECTOR);
        List<CompletableFuture<Void>> acks =
                IntStream.range(0, 100).mapToObj(sender::send).toList();
        stop();

        assertThat(acks).allSatisfy(ack -> assertThat(ack).isCompleted());
        for (int i = 0; i < 100; i++) {
            assertThat(receive("out").getBody(String.class)).isEqualTo(Integer.toString(i));
        }
        assertThatThrownBy(() -> sender.send("late").get(30, TimeUnit.SECONDS)).hasCauseInstanceOf(NotNow.class);
    }

    @Test
    void whatIsStillBufferedWhenTheStopsTimeIsUpIsNacked() throws Exception {
        Sender sender = start(Sender.class, CONNECTOR, OUT + "stop-wait-millis=0");
        var held = new CompletableFuture<Void>();
        var letGo = new CompletableFuture<Void>();
        sender.out.send(Message.of("first").withAck(() -> {
            held.complete(null);
            return CompletableFuture.completedFuture(letGo.join());
        }));
        held.join();
        List<CompletableFuture<Void>> acks =
                IntStream.range(0, 100).mapToObj(sender::send).toList();
        stop();
        letGo.complete(null);

        assertThat(acks).allSatisfy(ack -> assertThat(ack).isCompletedExceptionally());
        assertThat(waybill.depth("out")).isOne();
    }

    @Test
    void anEndlessGeneratorMakesOnlyWhatIsStoredAndHoldsUpNoStop() throws Exception {
        Counter counter = start(Counter.class, CONNECTOR, OUT + "stop-wait-millis=3600000");
        assertThat(receive("out").getBody(String.class)).isEqualTo("1");
        stop();

        assertThat(waybill.depth("out")).isEqualTo(counter.made.get() - 1);
    }
}
