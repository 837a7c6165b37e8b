package com.example.sales;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The orders that this laptop has taken. Waybill's queues hold all that it knows. */
final class OrderBook {
    /** Without {@code @central} it would be a local queue, and {@link #take} would be the same. */
    static final String ORDERS = "orders@central";

    private static final String RECEIPTS = "order-receipts";

    enum State {
        WAITING,
        ARRIVED,
        REFUSED
    }

    /** @param reason empty unless it was refused */
    record Order(String text, State state, String reason) {}

    private final ConnectionFactory factory;
    private final Waybill waybill;

    OrderBook(ConnectionFactory factory) {
        this.factory = factory;
        waybill = Waybill.of(factory);
        waybill.declareQueue(RECEIPTS, QueueSettings.defaults());
    }

    /** Returns once the order is on this laptop's disk. */
    void take(String text) {
        try (JMSContext jms = factory.createContext()) {
            jms.createProducer()
                    // These three are only for list(): a copy stays here, and a receipt says what became of the order.
                    .setProperty(Options.JOURNAL, true)
                    .setProperty(Options.ADMINISTRATION_QUEUE, RECEIPTS)
                    .setProperty(Options.RECEIPTS, Receipts.ARRIVED | Receipts.NOT_ARRIVED)
                    .send(jms.createQueue(ORDERS), text);
        }
    }

    /** Oldest first. */
    List<Order> list() throws JMSException {
        Map<String, Receipts.Kind> lastReceipts = new HashMap<>();
        for (Message receipt : messagesOf(RECEIPTS)) {
            lastReceipts.put(
                    receipt.getJMSCorrelationID(), Receipts.kindOf(receipt).orElseThrow());
        }
        Map<String, String> reasons = new HashMap<>();
        for (Message letter : messagesOf(Waybill.DEAD_LETTER_QUEUE)) {
            reasons.put(letter.getJMSMessageID(), letter.getStringProperty(DeadLetters.DETAIL));
        }
        List<Order> orders = new ArrayList<>();
        for (Message copy : messagesOf(Waybill.NODE_JOURNAL)) {
            String text = copy.getBody(String.class);
            Receipts.Kind receipt = lastReceipts.get(copy.getJMSMessageID());
            if (receipt == null) {
                orders.add(new Order(text, State.WAITING, ""));
            } else if (receipt.isNegative()) {
                String reason = reasons.getOrDefault(copy.getJMSMessageID(), "It has since been replayed or purged");
                orders.add(new Order(text, State.REFUSED, reason));
            } else {
                orders.add(new Order(text, State.ARRIVED, ""));
            }
        }
        return orders;
    }

    /** Whether the central node has answered for every order. */
    boolean isSettled() {
        return waybill.network().outgoing().stream().allMatch(queue -> queue.waiting() + queue.inTransit() == 0);
    }

    private List<Message> messagesOf(String queue) {
        return waybill.browse(queue, true).toList();
    }
}
