package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Waybill;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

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
