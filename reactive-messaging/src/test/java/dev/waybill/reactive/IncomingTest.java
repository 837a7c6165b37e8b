package dev.waybill.reactive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.helpers.test.AssertSubscriber;
import io.smallrye.reactive.messaging.annotations.Blocking;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.junit.jupiter.api.Test;

class IncomingTest extends ChannelsTestBase {
    private static final String CONNECTOR = IN + "connector=waybill";
    private static final String NO_WAIT = IN + "stop-wait-millis=0";

    /** Takes all that it is given, and leaves it for the test to settle. */
    @Singleton
    public static class Holder {
        final BlockingQueue<Message<String>> held = new LinkedBlockingQueue<>();

        @Incoming("in")
        public CompletionStage<Void> hold(Message<String> message) {
            held.add(message);
            return CompletableFuture.completedFuture(null);
        }
    }

    @Singleton
    public static class Stream {
        @Inject
        @Channel("in")
        Multi<Message<byte[]>> messages;
    }

    public record Parcel(String to, int grams) {}

    @Singleton
    public static class Sorter {
        final BlockingQueue<List<Parcel>> sorted = new LinkedBlockingQueue<>();

        @Incoming("in")
        public void sort(List<Parcel> parcels, IncomingMetadata headers) {
            if (parcels.isEmpty()) {
                throw new IllegalArgumentException("an empty sack");
            }
            if (parcels.get(0).to().equals("Skye") && headers.deliveryCount() == 1) {
                throw new NotNow("the ferry is late");
            }
            sorted.add(parcels);
        }
    }

    @Singleton
    public static class Crew {
        final CountDownLatch together = new CountDownLatch(3);
        final BlockingQueue<Thread> threads = new LinkedBlockingQueue<>();

        @Incoming("in")
        @Blocking(ordered = false)
        public void lift(String load) throws InterruptedException {
            together.countDown();
            together.await();
            threads.add(Thread.currentThread());
        }
    }

    @Singleton
    public static class Thrower {
        @Incoming("in")
        @Acknowledgment(Acknowledgment.Strategy.POST_PROCESSING)
        public CompletionStage<Void> refuse(Message<String> message) {
            throw new IllegalStateException("no room for " + message.getPayload());
        }
    }

    @Test
    void withPostProcessingAMethodThatTakesTheMessageMayThrow() throws Exception {
        declare("in", 1);
        send("in", "a", "b");
        start(Thrower.class, CONNECTOR);

        for (String payload : List.of("a", "b")) {
            assertThat(receive(Waybill.DEAD_LETTER_QUEUE).getStringProperty(DeadLetters.DETAIL))
                    .contains("no room for " + payload);
        }
    }

    @Test
    void itTakesNoMoreThanItsSubscriberAsksFor() throws Exception {
        send("in", "a", "b", "c", "d");
        AssertSubscriber<Message<byte[]>> subscriber =
                start(Stream.class, CONNECTOR, NO_WAIT).messages.subscribe().withSubscriber(AssertSubscriber.create(2));

        subscriber.awaitItems(2, PATIENCE);
        awaitIdle();
        assertThat(receive("in").getBody(String.class)).isEqualTo("c");

        subscriber.request(1).awaitItems(3, PATIENCE);
        assertThat(subscriber.getItems())
                .extracting(message -> new String(message.getPayload(), UTF_8))
                .containsExactly("a", "b", "d");
    }

    @Test
    void itBoundsTheMessagesInFlightAndEachIsSettledByItselfFromAnyThread() throws Exception {
        send("in", "a", "b", "c", "d");
        var held = start(Holder.class, CONNECTOR, NO_WAIT, IN + "max-in-flight=2").held;
        next(held);
        Message<String> b = next(held);
        awaitIdle();
        assertThat(held).isEmpty();

        b.ack();
        b.nack(new Exception("too late"));
        assertThat(next(held).getPayload()).isEqualTo("c");
        awaitIdle();
        assertThat(held).isEmpty();
        assertThat(waybill.depth("in")).isEqualTo(3);
    }

    @Test
    void aNackedMessageWaitsForItsQueuesRetryDelayWhileOthersFlow() throws Exception {
        waybill.declareQueue("in", QueueSettings.defaults().withRetryDelay(Duration.ofHours(1), Duration.ofHours(1)));
        send("in", "a", "b");
        var held = start(Holder.class, CONNECTOR, IN + "max-in-flight=1").held;

        next(held).nack(new Exception("no stock"));
        Message<String> b = next(held);
        b.ack();
        awaitIdle();
        assertThat(b.getPayload()).isEqualTo("b");
        assertThat(held).isEmpty();
        assertThat(waybill.depth("in")).isOne();
    }

    @Test
    void whatFailsOrCannotBeReadEndsAsADeadLetterAndTheChannelGoesOn() throws Exception {
        declare("in", 2);
        send("in", "[]", "[{\"to\":", "null");
        jms.createProducer().send(jms.createQueue("in"), new byte[] {(byte) 0xff});
        jms.createProducer().send(jms.createQueue("in"), jms.createMessage());
        jms.createProducer().send(jms.createQueue("in"), "\uFEFF[{\"to\":\"Köln\",\"grams\":5}]".getBytes(UTF_8));

        assertThat(next(start(Sorter.class, CONNECTOR).sorted)).containsExactly(new Parcel("Köln", 5));

        for (String cause : List.of("an empty sack", "JsonParsingException", "null", "MalformedInput", "no body")) {
            String detail = receive(Waybill.DEAD_LETTER_QUEUE).getStringProperty(DeadLetters.DETAIL);
            assertThat(detail.lines().findFirst().orElseThrow())
                    .startsWith("Failed 2 attempts")
                    .contains(cause);
        }
        awaitDepth("in", 0);
    }

    @Test
    void notNowUsesNoAttempt() throws Exception {
        declare("in", 1);
        send("in", "[{\"to\":\"Skye\",\"grams\":1}]");

        assertThat(next(start(Sorter.class, CONNECTOR).sorted)).containsExactly(new Parcel("Skye", 1));
        assertThat(waybill.depth(Waybill.DEAD_LETTER_QUEUE)).isZero();
    }

    @Test
    void aDurableSubscriptionKeepsWhatItSelectsWhileTheApplicationIsDown() throws Exception {
        String[] settings = {CONNECTOR, IN + "topic=news", IN + "subscription=desk", IN + "selector=JMSPriority > 4"};
        start(Holder.class, settings);
        stop();
        jms.createProducer().send(jms.createTopic("news"), "dull");
        jms.createProducer().setPriority(5).send(jms.createTopic("news"), "urgent");

        Message<String> first = next(start(Holder.class, settings).held);
        first.ack();
        assertThat(first.getPayload()).isEqualTo("urgent");
    }

    @Test
    void theCopiesOfAChannelShareOneSubscription() throws Exception {
        var held = start(Holder.class, CONNECTOR, IN + "topic=news", IN + "durable=false", IN + "concurrency=3").held;
        jms.createProducer().send(jms.createTopic("news"), "once");

        next(held).ack();
        awaitIdle();
        assertThat(held).isEmpty();
    }

    @Test
    void blockingMethodsRunSideBySideOnTheServersThreads() throws Exception {
        send("in", "a", "b", "c");
        var threads = start(Crew.class, CONNECTOR).threads;

        assertThat(List.of(next(threads), next(threads), next(threads)))
                .doesNotHaveDuplicates()
                .isSubsetOf(THREADS);
        awaitDepth("in", 0);
    }

    @Test
    void aStopTakesNoMoreAndWaitsForTheAck() throws Exception {
        send("in", "a");
        var held = start(Holder.class, CONNECTOR).held;
        Message<String> a = next(held);

        var stopper = new Thread(this::stop);
        stopper.start();
        await().atMost(PATIENCE).until(() -> stopper.getState() == Thread.State.TIMED_WAITING);
        send("in", "b");
        a.ack();
        stopper.join();

        assertThat(held).isEmpty();
        assertThat(waybill.depth("in")).isOne();
        assertThat(receive("in").getBody(String.class)).isEqualTo("b");
    }

    @Test
    void aMessageThatIsUnsettledAtTheStopComesAgainWithNoAttemptUsed() throws Exception {
        declare("in", 1);
        send("in", "a");
        Message<String> abandoned = next(start(Holder.class, CONNECTOR, NO_WAIT).held);
        stop();

        abandoned.ack();
        assertThat(receive("in").getBody(String.class)).isEqualTo("a");
    }
}
