package dev.waybill.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.mutiny.Multi;
import io.smallrye.reactive.messaging.GenericPayload;
import io.smallrye.reactive.messaging.MessageConverter;
import jakarta.inject.Singleton;
import jakarta.jms.JMSException;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.eclipse.microprofile.reactive.streams.operators.ReactiveStreams;
import org.eclipse.microprofile.reactive.streams.operators.SubscriberBuilder;
import org.junit.jupiter.api.Test;

class SignaturesTest extends ChannelsTestBase {
    @Singleton
    public static class Shapes implements MessageConverter {
        final BlockingQueue<Object> got = new LinkedBlockingQueue<>();

        @Incoming("primitive")
        public void primitive(long number) {
            got.add(number);
        }

        @Incoming("subscriber")
        public SubscriberBuilder<Long, Void> subscriber() {
            return ReactiveStreams.<Long>builder().forEach(got::add);
        }

        @Incoming("stream")
        @Outgoing("in-memory")
        public Multi<Message<Long>> stream(Multi<Message<Long>> numbers) {
            return numbers;
        }

        @Incoming("in-memory")
        public void inMemory(Object number) {
            got.add(number);
        }

        @Incoming("generic")
        public void generic(GenericPayload<Long> number) {
            got.add(number.getPayload());
        }

        @Incoming("jms")
        public void jms(jakarta.jms.Message message) throws JMSException {
            got.add(Long.valueOf(message.getBody(String.class)));
        }

        @Incoming("converted")
        public void converted(Locale locale) {
            got.add(locale);
        }

        @Override
        public boolean canConvert(Message<?> in, Type target) {
            return target == Locale.class;
        }

        @Override
        public Message<?> convert(Message<?> in, Type target) {
            return in.withPayload(Locale.forLanguageTag((String) in.getPayload()));
        }
    }

    @Singleton
    public static class AtOdds {
        @Incoming("in")
        public void text(String text) {}

        @Incoming("in")
        public void number(Long number) {}
    }

    @Test
    void eachShapeOfConsumerGetsTheTypeThatItAsksFor() throws Exception {
        List<String> channels = List.of("primitive", "subscriber", "stream", "generic", "jms");
        var got = start(
                        Shapes.class,
                        channels.stream()
                                .map("mp.messaging.incoming.%s.connector=waybill"::formatted)
                                .collect(Collectors.joining("\n")),
                        "mp.messaging.incoming.converted.connector=waybill")
                .got;

        for (String channel : channels) {
            send(channel, "7");
            assertThat(next(got)).as(channel).isEqualTo(7L);
            awaitDepth(channel, 0);
        }
        send("converted", "de-DE");
        assertThat(next(got)).isEqualTo(Locale.GERMANY);
    }

    @Test
    void consumersOfOneChannelMustAgreeOnItsType() {
        assertThatThrownBy(() -> start(AtOdds.class, IN + "connector=waybill", IN + "broadcast=true"))
                .hasMessageContaining("channel in ask for different payload types");
    }
}
