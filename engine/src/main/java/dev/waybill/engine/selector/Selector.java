package dev.waybill.engine.selector;

import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A checked selector. Two are equal if their text is, apart from the space around it. */
public final class Selector {
    /** No selector: it matches every message. */
    public static final Selector ALL = new Selector("", Expression.constant(Expression.Type.BOOLEAN, true));

    private final String text;
    private final BiPredicate<StoredMessage, Integer> test;
    private final @Nullable String requiredCorrelationId;

    private Selector(String text, Expression condition) {
        this(
                text,
                (stored, count) -> Boolean.TRUE.equals(condition.valueIn(name -> valueOf(name, stored, count))),
                condition.requiredCorrelationId());
    }

    private Selector(String text, BiPredicate<StoredMessage, Integer> test, @Nullable String requiredCorrelationId) {
        this.text = text;
        this.test = test;
        this.requiredCorrelationId = requiredCorrelationId;
    }

    /** For what the grammar cannot say, and so for no subscription. The test is given a message and its delivery count. */
    public static Selector where(BiPredicate<StoredMessage, Integer> test) {
        return new Selector("(in code)", test, null);
    }

    /**
     * Reads a selector; null or blank gives {@link #ALL}.
     *
     * @throws WaybillException {@code INVALID_SELECTOR}, saying where and why
     */
    public static Selector parse(@Nullable String text) {
        return text == null || text.isBlank() ? ALL : new Selector(text.strip(), Parser.parse(text, true));
    }

    /** Reads a subscription's stored selector. Format 1 allows one such as {@code 1 = 'a'}, which is false. */
    public static Selector restore(String text) {
        return text.isEmpty() ? ALL : new Selector(text, Parser.parse(text, false));
    }

    public boolean isAll() {
        return text.isEmpty();
    }

    public boolean matches(StoredMessage stored, int deliveryCount) {
        return test.test(stored, deliveryCount);
    }

    /** The one correlation id that any match must have, if there is one. It lets a store use its index. */
    public @Nullable String requiredCorrelationId() {
        return requiredCorrelationId;
    }

    private static @Nullable Object valueOf(String name, StoredMessage stored, int deliveryCount) {
        Message message = stored.message();
        return switch (name) {
            case "JMSDeliveryMode" -> message.persistent() ? "PERSISTENT" : "NON_PERSISTENT";
            case "JMSPriority" -> message.priority();
            case "JMSMessageID" -> message.id();
            case "JMSTimestamp" -> message.sentAt();
            case Parser.CORRELATION_ID -> message.correlationId();
            case "JMSType" -> message.type();
            case Message.DELIVERY_COUNT -> deliveryCount;
            default ->
                Message.isEngineProperty(name) && !name.equals(Keys.ENVELOPED)
                        ? stored.engineProperties().get(name)
                        : message.properties().get(name);
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Selector that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
