package dev.waybill.engine.message;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillMessage;
import dev.waybill.api.admin.Keys;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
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

    static final String VENDOR_PREFIX = "JMS_Waybill_";

    private static final Set<String> ENGINE_PROPERTIES = Set.of(
            DELIVERY_COUNT,
            SENDER,
            Keys.SIGNER,
            Keys.SIGNER_CERTIFICATE,
            Keys.ENVELOPED,
            DeadLetters.REASON,
            DeadLetters.DETAIL,
            DeadLetters.ORIGIN,
            DeadLetters.SUBSCRIPTION,
            DeadLetters.TIME,
            DeadLetters.ATTEMPTS,
            DeadLetters.FAILURES,
            Receipts.CLASS,
            Receipts.CODE,
            WaybillMessage.ARRIVED_TIME,
            WaybillMessage.JOURNAL_TIME,
            WaybillMessage.JOURNAL_CONSUMER,
            WaybillMessage.JOURNAL_SUBSCRIPTION);

    /** Whether only the engine may set this property. A door drops these from a message that is sent on. */
    public static boolean isEngineProperty(String name) {
        return ENGINE_PROPERTIES.contains(name);
    }

    public Message withId(String other) {
        return new Message(
                other,
                destination,
                sentAt,
                deliverAt,
                expiresAt,
                priority,
                persistent,
                correlationId,
                replyTo,
                type,
                properties,
                body);
    }

    /** As a consumer sees it. Sent on with its duplicate key, it would be dropped; with its receipts, reported twice. */
    public Message withoutSendOptions() {
        for (String name : properties.keySet()) {
            if (SendOptions.isInstruction(name)) {
                Map<String, @Nullable Object> shown = new LinkedHashMap<>(properties);
                shown.keySet().removeIf(SendOptions::isInstruction);
                return withContent(shown, body);
            }
        }
        return this;
    }

    public Message withAddresses(Address to, @Nullable Address replies) {
        return new Message(
                id,
                to,
                sentAt,
                deliverAt,
                expiresAt,
                priority,
                persistent,
                correlationId,
                replies,
                type,
                properties,
                body);
    }

    public Message withTimes(long sent, long deliver, long expires) {
        return new Message(
                id,
                destination,
                sent,
                deliver,
                expires,
                priority,
                persistent,
                correlationId,
                replyTo,
                type,
                properties,
                body);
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
