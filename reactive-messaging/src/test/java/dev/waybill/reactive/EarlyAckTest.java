package dev.waybill.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.smallrye.mutiny.Multi;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;
import org.eclipse.microprofile.reactive.streams.operators.ProcessorBuilder;
import org.eclipse.microprofile.reactive.streams.operators.ReactiveStreams;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyAckTest extends ChannelsTestBase {
    private static final String CONNECTORS = IN + "connector=waybill\n" + OUT + "connector=waybill";

    @Singleton
    public static class Splitter {
        @Incoming("in")
        @Outgoing("out")
        public Multi<String> split(String text) {
            return Multi.createFrom().items(text.split(" "));
        }
    }

    @Singleton
    public static class Transformer {
        @Incoming("in")
        @Outgoing("out")
        public Multi<String> transform(Multi<String> texts) {
            return texts;
        }
    }

    @Singleton
    public static class Processor {
        @Incoming("in")
        @Outgoing("out")
        public ProcessorBuilder<String, String> process() {
            return ReactiveStreams.builder();
        }
    }

    @Singleton
    public static class InjectedFurtherOn {
        @Inject
        @Channel("in-memory")
        Multi<String> texts;

        @Incoming("in")
        @Outgoing("in-memory")
        public String pass(String text) {
            return text;
        }
    }

    @Singleton
    public static class Deliberate {
        @Incoming("in")
        @Outgoing("out")
        @Acknowledgment(Acknowledgment.Strategy.PRE_PROCESSING)
        public Multi<String> transform(Multi<String> texts) {
            return texts;
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {Splitter.class, Transformer.class, Processor.class, InjectedFurtherOn.class})
    void aShapeThatWouldAckBeforeHandlingFailsTheStart(Class<?> bean) {
        assertThatThrownBy(() -> start(bean, CONNECTORS))
                .hasMessageContainingAll("channel in would be acked before", bean.getName(), "Message<T>");
    }

    @Test
    void aMethodMayAskForIt() throws Exception {
        send("in", "a");
        start(Deliberate.class, CONNECTORS);
        assertThat(receive("out").getBody(String.class)).isEqualTo("a");
    }
}
