package dev.waybill.engine.message;

import dev.waybill.api.admin.Keys;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything about a message that its sender fixes. Times are milliseconds since the epoch.
 *
 * @param deliverAt the earliest delivery; the same as {@code sentAt} if there is no delay
 * @param expiresAt 0 for never
 * @param priority 0 to 9, highest first
 * @param persistent false for an express message, which a restart may lose
 * @param properties the application's; nobody changes the map once the message is made
 */
public record Message(
        String id,
        Address destination,
        long sentAt,
        long deliverAt,
        long expiresAt,
        int priority,
        boolean persistent,
        @Nullable String correlationId,
        @Nullable Address replyTo,
        @Nullable String type,
        Map<String, @Nullable Object> properties,
        Body body) {

    /** Messages with the same value of this property are handled one at a time, in the order sent. */
    public static final String GROUP_ID = "JMSXGroupID";

    public static final String DELIVERY_COUNT = "JMSXDeliveryCount";
    public static final String SENDER = "JMSXUserID";

    /** Whether only the engine may set this property. A door drops these from a message that is sent on. */
    public static boolean isEngineProperty(String name) {
        return name.equals(DELIVERY_COUNT) || name.equals(SENDER) || name.startsWith("JMS_Waybill_");
    }

    public Message withContent(Map<String, @Nullable Object> otherProperties, Body otherBody) {
        return new Message(
                id,
                destination,
                sentAt,
                deliverAt,
                expiresAt,
                priority,
                persistent,
                correlationId,
                replyTo,
                type,
                otherProperties,
                otherBody);
    }

    /** Whether the body is encrypted to its recipients' certificates. */
    public boolean isEnveloped() {
        return properties.containsKey(Keys.ENVELOPED);
    }

    public @Nullable String groupId() {
        Object group = properties.get(GROUP_ID);
        return group == null ? null : group.toString();
    }
}
