package dev.waybill.insurance.messaging;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;

/** The application's topic and queues. */
public final class Destinations {
    public static final String CONNECTION_FACTORY = "java:app/jms/insurance";

    static final String ORDERS = "insurance.orders";
    static final String HEALTH_SUBSCRIPTION = "insurance.health";
    static final String RETIREMENT_SUBSCRIPTION = "insurance.retirement";
    static final String ANSWERS = "insurance.answers";
    static final String NOTICES = "insurance.notices";
    static final String DEAD_LETTERS = "insurance.dead-letters";
    static final String STRAYS = "insurance.strays";

    private Destinations() {}

    public static void declare(Waybill waybill, int attemptsPerOrder) {
        // The last resort: were a dead letter given up, its change would stay pending.
        waybill.declareQueue(DEAD_LETTERS, QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE));
        QueueSettings watched = QueueSettings.defaults().withDeadLetterQueue(DEAD_LETTERS);
        waybill.declareTopic(ORDERS, watched.withMaxAttempts(attemptsPerOrder));
        waybill.declareQueue(ANSWERS, watched);
        // A member is owed the notice however long it takes.
        waybill.declareQueue(NOTICES, QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE));
    }
}
