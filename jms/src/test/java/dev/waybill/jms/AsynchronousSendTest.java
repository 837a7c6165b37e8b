package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsynchronousSendTest extends EmbeddedTestBase {
    private final List<String> completed = new CopyOnWriteArrayList<>();

    private interface Work {
        void on(Message message) throws JMSException;
    }

    @Test
    void callbacksComeInSendOrderOffTheSendersThreadAndBeforeCloseReturns() throws JMSException {
        Thread sender = Thread.currentThread();
        MessageProducer producer = session.createProducer(ORDERS);
        List<String> texts = IntStream.range(0, 1500).mapToObj(String::valueOf).toList();

        for (String text : texts) {
            int mode = text.endsWith("7") ? DeliveryMode.NON_PERSISTENT : DeliveryMode.PERSISTENT;
            producer.send(session.createTextMessage(text), mode, 4, 0, then(message -> {
                assertThat(Thread.currentThread()).isNotSameAs(sender);
                completed.add(message.getBody(String.class));
            }));
        }
        producer.close();

        assertThat(completed).isEqualTo(texts);
        assertThat(drain(session.createConsumer(ORDERS))).isEqualTo(texts);
    }

    @Test
    void aCommitWaitsForCallbacksWhichCannotCommitOrClose() throws JMSException {
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        MessageProducer producer = transacted.createProducer(ORDERS);
        List<Work> forbidden = List.of(
                message -> transacted.commit(),
                message -> transacted.rollback(),
                message -> producer.close(),
                message -> transacted.close(),
                message -> connection.close());

        for (Work call : forbidden) {
            producer.send(transacted.createTextMessage("a"), then(call));
        }
        transacted.commit();

        assertThat(completed).hasSize(5).containsOnly("jakarta.jms.IllegalStateException");
        assertThat(Waybill.of(factory).depth("orders")).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"producer", "session", "connection"})
    void aSendReturnsBeforeTheSyncForWhichItsCallbackAndACloseWait(String what) throws Exception {
        close();
        var sync = new AtomicReference<>(CompletableFuture.completedFuture(true));
        try (Engine engine = engineWhoseSyncsWaitFor(sync)) {
            Connection slow = new JmsConnection(engine, Principal.OWNER);
            Session sending = slow.createSession();
            MessageProducer producer = sending.createProducer(ORDERS);
            producer.send(sending.createTextMessage("makes the queue"));
            AutoCloseable owner = Map.of("producer", producer, "session", sending, "connection", slow)
                    .get(what);
            var sendAndClose = new FutureTask<>(() -> {
                for (String text : List.of("a", "b")) {
                    producer.send(sending.createTextMessage(text), then(message -> completed.add(text)));
                }
                completed.add("sent");
                owner.close();
                return completed.add("closed");
            });
            var sender = new Thread(sendAndClose);
            sync.set(new CompletableFuture<>());

            sender.start();
            try {
                await().until(() -> !completed.isEmpty() && sender.getState() != Thread.State.RUNNABLE);
                assertThat(completed).containsExactly("sent");
            } finally {
                sync.get().complete(true);
            }

            sendAndClose.get();
            assertThat(completed).containsExactly("sent", "a", "b", "closed");
        }
    }

    @Test
    void aSendThatFailsAtOnceThrowsAndCallsNobody() throws JMSException {
        MessageProducer producer = session.createProducer(new WaybillQueue("bad;name"));

        assertThatThrownBy(() -> producer.send(session.createMessage(), then(message -> completed.add("called"))))
                .isInstanceOf(InvalidDestinationException.class);
        assertThatThrownBy(() -> producer.send(session.createMessage(), null))
                .isInstanceOf(IllegalArgumentException.class);
        producer.close();
        assertThat(completed).isEmpty();
    }

    private Engine engineWhoseSyncsWaitFor(AtomicReference<CompletableFuture<Boolean>> sync) {
        String url = EachStore.urlFor(folder);
        Store real = StoreProvider.openUrl(url);
        var store = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    try {
                        Object result = method.invoke(real, arguments);
                        return !(result instanceof Commit commit)
                                ? result
                                : (Commit) () -> {
                                    sync.get().join();
                                    commit.await();
                                };
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return Engine.start(
                store,
                KeySettings.in(StoreProvider.keysFolderOfUrl(url)),
                Retention.UNSET,
                real.clock(),
                NodeSettings.read(name -> Optional.empty(), "embedded"),
                housekeeping -> {});
    }

    private CompletionListener then(Work work) {
        return new CompletionListener() {
            @Override
            public void onCompletion(Message message) {
                try {
                    work.on(message);
                } catch (JMSException e) {
                    completed.add(e.getClass().getName());
                }
            }

            @Override
            public void onException(Message message, Exception e) {
                completed.add("failed");
            }
        };
    }
}
