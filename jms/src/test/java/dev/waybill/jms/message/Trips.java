package dev.waybill.jms.message;

import dev.waybill.jms.WaybillQueue;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.Map;

/** Takes messages to the engine's form and back, as a send and a receive do. */
final class Trips {
    static final SendHeaders HEADERS = new SendHeaders("ID:1", new WaybillQueue("orders"), 10, 20, 30, 7, false);

    private Trips() {}

    static dev.waybill.engine.message.Message send(Message message) throws JMSException {
        return JmsMessages.toEngine(message, HEADERS);
    }

    static <M extends Message> M receive(dev.waybill.engine.message.Message sent, Class<M> type) {
        return type.cast(JmsMessages.fromEngine(sent, 1, Map.of(), Receipt.NONE));
    }

    static <M extends Message> M deliver(Message message, Class<M> type) throws JMSException {
        return receive(send(message), type);
    }
}
