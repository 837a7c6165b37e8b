package dev.waybill.insurance.messaging;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import java.time.Duration;

/** The application's topic and queues. */
public final class Destinations {
    public static final String CONNECTION_FACTORY = "java:app/jms/insurance";

    static final String ORDERS = "insurance.orders";
    static final String HEALTH_SUBSCRIPTION = "insurance.health";
    static final String RETIREMENT_SUBSCRIPTION = "insurance.retirement";
    static final String ANSWERS = "insurance.answers";
    static final String DEAD_LETTERS = "insurance.dead-letters";
    static final String STRAYS = "insurance.strays";

    private Destinations() {}

    public static void declare(Waybill waybill, int attemptsPerOrder) {
        // The last resort: if the database is away, a dead letter waits for it, or its change would stay pending.
        waybill.declareQueue(DEAD_LETTERS, QueueSettings.defaults().withMaxAttempts(Integer.MAX_VALUE));
        QueueSettings watched = QueueSettings.defaults().withDeadLetterQueue(DEAD_LETTERS);
        waybill.declareTopic(ORDERS, watched.withMaxAttempts(attemptsPerOrder));
        // An answer fails only while the database does, so it gets more attempts, and the first retry comes soon.
        waybill.declareQueue(
                ANSWERS, watched.withMaxAttempts(20).withRetryDelay(Duration.ofMillis(200), Duration.ofMinutes(1)));
    }
}
