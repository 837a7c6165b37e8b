package dev.waybill.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.jms.WaybillConnectionFactory;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Alternative;
import jakarta.enterprise.inject.se.SeContainer;
import jakarta.enterprise.inject.se.SeContainerInitializer;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.spi.ConfigProviderResolver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An application in Weld SE, on an embedded Waybill. */
abstract class ChannelsTestBase {
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final String IN = "mp.messaging.incoming.in.";
    static final String OUT = "mp.messaging.outgoing.out.";
    static final List<Thread> THREADS = new CopyOnWriteArrayList<>();

    static WaybillConnectionFactory factory;

    final Map<String, String> environment = new HashMap<>();
    JMSContext jms;
    Waybill waybill;
    private SeContainer container;

    @Dependent
    @Alternative
    @Priority(1)
    static class Embedded implements ChannelResources {
        @Override
        public ConnectionFactory connectionFactory(String name) {
            return factory;
        }

        @Override
        public ThreadFactory threads() {
            return task -> {
                var thread = new Thread(task);
                THREADS.add(thread);
                return thread;
            };
        }
    }

    @BeforeEach
    void openStore(@TempDir Path folder) {
        factory = new WaybillConnectionFactory("waybill:file:" + folder);
        waybill = Waybill.of(factory);
        jms = factory.createContext();
    }

    @AfterEach
    void leaveNoThread() {
        try {
            stop();
            await().pollDelay(Duration.ZERO)
                    .atMost(PATIENCE)
                    .until(() -> THREADS.stream().noneMatch(Thread::isAlive));
        } finally {
            THREADS.clear();
            jms.close();
            factory.close();
        }
    }

    /** Starts an application of one bean, with settings as a properties file has them, and returns the bean. */
    <T> T start(Class<T> bean, String... lines) {
        var settings = new Properties();
        try {
            settings.load(new StringReader(String.join("\n", lines)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ConfigProviderResolver configs = ConfigProviderResolver.instance();
        configs.releaseConfig(configs.getConfig());
        configs.registerConfig(
                new SmallRyeConfigBuilder()
                        .withSources(
                                new PropertiesConfigSource(settings, "test"), new EnvConfigSource(environment, 300))
                        .build(),
                Thread.currentThread().getContextClassLoader());
        container = SeContainerInitializer.newInstance()
                .addBeanClasses(Embedded.class, bean)
                .initialize();
        return container.select(bean).get();
    }

    void stop() {
        if (container != null && container.isRunning()) {
            container.close();
        }
    }

    void declare(String queue, int attempts) {
        waybill.declareQueue(
                queue, QueueSettings.defaults().withMaxAttempts(attempts).withRetryDelay(Duration.ZERO, Duration.ZERO));
    }

    void send(String queue, String... texts) {
        for (String text : texts) {
            jms.createProducer().send(jms.createQueue(queue), text);
        }
    }

    Message receive(String queue) {
        try (var consumer = jms.createConsumer(jms.createQueue(queue))) {
            Message message = consumer.receive(PATIENCE.toMillis());
            assertThat(message).as("a message in %s", queue).isNotNull();
            return message;
        }
    }

    void awaitDepth(String queue, long depth) {
        await().pollDelay(Duration.ZERO).atMost(PATIENCE).until(() -> waybill.depth(queue), found -> found == depth);
    }

    static <T> T next(BlockingQueue<T> arrivals) throws InterruptedException {
        T next = arrivals.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(next).as("the next arrival").isNotNull();
        return next;
    }

    /** Waits until the channels' threads can do no more, so that what has not happened will not. */
    static void awaitIdle() {
        await().atMost(PATIENCE)
                .during(Duration.ofMillis(200))
                .until(() -> THREADS.stream()
                        .map(Thread::getState)
                        .allMatch(state -> state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING));
    }
}
