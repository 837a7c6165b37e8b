package dev.waybill.engine.delivery;

import dev.waybill.api.QueueSettings;
import java.util.function.UnaryOperator;

/** A way of consuming. They differ in what follows a failure. */
public final class ConsumerKind {
    /** One thread. A rollback redelivers at once, and after a pause its next transaction is the probe. */
    public static final ConsumerKind SESSION = new ConsumerKind(false, UnaryOperator.identity());

    /** Many threads. A retry waits in the store for the queue's delay, and after a pause one message is the probe. */
    public static final ConsumerKind BEAN = bean(UnaryOperator.identity());

    private final boolean bean;
    private final UnaryOperator<QueueSettings> ownRules;

    private ConsumerKind(boolean bean, UnaryOperator<QueueSettings> ownRules) {
        this.bean = bean;
        this.ownRules = ownRules;
    }

    /** A bean that treats its own failures by other rules than the queue's, which stay as they are. */
    public static ConsumerKind bean(UnaryOperator<QueueSettings> ownRules) {
        return new ConsumerKind(true, ownRules);
    }

    public QueueSettings rules(QueueSettings ofTheQueue) {
        return ownRules.apply(ofTheQueue);
    }

    /** The same, with its own dead-letter queue, if it has one, by this name. */
    public ConsumerKind withDeadLetterQueue(String name) {
        return name.equals(rules(QueueSettings.defaults()).deadLetterQueue())
                ? this
                : new ConsumerKind(bean, queue -> rules(queue).withDeadLetterQueue(name));
    }

    boolean isBean() {
        return bean;
    }
}
