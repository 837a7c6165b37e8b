package dev.waybill.engine.message;

import dev.waybill.api.DeadLetters;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a message was moved to a dead-letter queue.
 *
 * @param origin the queue or topic that it died in
 * @param subscription the subscription's name, if the origin is a topic
 * @param originId the origin's id, since a name can be used again. 0 in format 1
 * @param queueId the queue or subscription that held it. 0 in format 1
 * @param failures its failed attempts, in words
 * @param ordered whether its priority did not count where it was, so that a replay must not go by it
 */
public record DeadLetter(
        DeadLetters.Reason reason,
        String detail,
        String origin,
        @Nullable String subscription,
        long at,
        int attempts,
        long originId,
        long queueId,
        String failures,
        boolean ordered) {

    static DeadLetter decode(Decoder in, boolean format1) {
        return new DeadLetter(
                in.getEnum(DeadLetters.Reason.class),
                in.getString(),
                in.getString(),
                in.getOptional(String.class),
                in.getLong(),
                in.getInt(),
                format1 ? 0 : in.getLong(),
                format1 ? 0 : in.getLong(),
                format1 ? "" : in.getString(),
                !format1 && in.getBoolean());
    }

    public DeadLetter withTexts(String otherDetail, String otherFailures) {
        return new DeadLetter(
                reason, otherDetail, origin, subscription, at, attempts, originId, queueId, otherFailures, ordered);
    }

    void encode(Encoder out) {
        out.putString(reason.name())
                .putString(detail)
                .putString(origin)
                .putValue(subscription)
                .putLong(at)
                .putInt(attempts)
                .putLong(originId)
                .putLong(queueId)
                .putString(failures)
                .putBoolean(ordered);
    }

    void addProperties(Map<String, Object> properties) {
        properties.put(DeadLetters.REASON, reason.name());
        properties.put(DeadLetters.DETAIL, detail);
        properties.put(DeadLetters.ORIGIN, origin);
        properties.put(DeadLetters.TIME, at);
        properties.put(DeadLetters.ATTEMPTS, attempts);
        if (subscription != null) {
            properties.put(DeadLetters.SUBSCRIPTION, subscription);
        }
        if (!failures.isEmpty()) {
            properties.put(DeadLetters.FAILURES, failures);
        }
    }
}
