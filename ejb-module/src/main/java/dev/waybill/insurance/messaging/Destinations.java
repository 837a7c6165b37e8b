package dev.waybill.insurance.messaging;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import java.util.Set;
import java.util.stream.Stream;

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

    /** The MDBs' own identities. Each may receive from its destination, and do only what {@link #declare} adds. */
    static final String HEALTH_BEAN = "health";

    static final String RETIREMENT_BEAN = "retirement";
    static final String ANSWERS_BEAN = "answers";
    static final String DEAD_LETTERS_BEAN = "dead-letters";

    private static final QueueSettings PROTECTED = QueueSettings.defaults()
            .withEncryption(true)
            .withRequiredSignature(true)
            .withAudit(true);

    private Destinations() {}

    public static void declare(Waybill waybill, int attemptsPerOrder) {
        // The last resort: were a dead letter given up, its change would stay pending.
        waybill.declareQueue(DEAD_LETTERS, PROTECTED.withMaxAttempts(Integer.MAX_VALUE));
        QueueSettings watched = PROTECTED.withDeadLetterQueue(DEAD_LETTERS);
        waybill.declareTopic(ORDERS, watched.withMaxAttempts(attemptsPerOrder));
        waybill.declareQueue(ANSWERS, watched);
        // A member is owed the notice however long it takes.
        waybill.declareQueue(NOTICES, PROTECTED.withMaxAttempts(Integer.MAX_VALUE));
        waybill.declareQueue(STRAYS, PROTECTED);

        // Waybill leaves a queue from before it had ACLs open to every application.
        Stream.of(ORDERS, ANSWERS, NOTICES, DEAD_LETTERS, STRAYS)
                .forEach(name -> waybill.acls().remove(name, "app:*", Set.of(Right.values())));
        allow(waybill, HEALTH_BEAN, Right.SEND, ANSWERS);
        allow(waybill, RETIREMENT_BEAN, Right.SEND, ANSWERS);
        allow(waybill, ANSWERS_BEAN, Right.SEND, NOTICES, STRAYS);
        allow(waybill, DEAD_LETTERS_BEAN, Right.SEND, NOTICES, STRAYS);
        // A dead letter is guarded by the queue that it came from.
        allow(waybill, DEAD_LETTERS_BEAN, Right.READ_CONTENT, ORDERS, ANSWERS);
    }

    private static void allow(Waybill waybill, String bean, Right right, String... destinations) {
        for (String name : destinations) {
            waybill.acls().add(name, AclEntry.allowing(waybill.principal() + "/" + bean, right));
        }
    }
}
