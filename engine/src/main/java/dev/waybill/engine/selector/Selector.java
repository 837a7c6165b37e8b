package dev.waybill.engine.selector;

import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import org.jspecify.annotations.Nullable;

/** A checked selector. Two are equal if their text is, apart from the space around it. */
public final class Selector {
    /** No selector: it matches every message. */
    public static final Selector ALL = new Selector("", Expression.constant(Expression.Type.BOOLEAN, true));

    private final String text;
    private final Expression condition;

    private Selector(String text, Expression condition) {
        this.text = text;
        this.condition = condition;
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
        return Boolean.TRUE.equals(condition.valueIn(name -> valueOf(name, stored, deliveryCount)));
    }

    /** The one correlation id that any match must have, if there is one. It lets a store use its index. */
    public @Nullable String requiredCorrelationId() {
        return condition.requiredCorrelationId();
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
