package dev.waybill.api;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a queue, or a topic and each of its subscriptions, behaves. Immutable. A wrong value is an {@link
 * IllegalArgumentException}.
 *
 * <p>It knows which settings it mentions. A declaration leaves the others as they are, so a redeployment cannot switch off
 * a protection or undo an operator's quota. Only the attempts, the retry delays and the dead-letter queue go back to
 * their defaults.
 */
public final class QueueSettings {
    private static final Duration LONGEST_RETRY_DELAY = Duration.ofDays(365);
    private static final QueueSettings DEFAULTS = new QueueSettings(new EnumMap<>(Setting.class));

    private final EnumMap<Setting, Object> mentioned;

    private QueueSettings(EnumMap<Setting, Object> mentioned) {
        this.mentioned = mentioned;
    }

    /** Ten attempts, an MDB's retries backing off from a second to a minute, and the system's dead-letter queue. */
    public static QueueSettings defaults() {
        return DEFAULTS;
    }

    /**
     * Reads settings as people type them, such as {@code max-bytes} and {@code 10MB}. The names are those of {@link #asMap}.
     *
     * @throws WaybillException {@code INVALID_SETTING}, naming the setting that is misspelt, repeated or wrong
     */
    public static QueueSettings parse(Map<String, String> texts) {
        try {
            var values = new EnumMap<Setting, Object>(Setting.class);
            texts.forEach((name, text) -> {
                Setting setting = Setting.named(name);
                if (values.put(setting, setting.checked(setting.read(text))) != null) {
                    throw new IllegalArgumentException(setting.key + " is given twice");
                }
            });
            return new QueueSettings(values).withCheckedDelays();
        } catch (IllegalArgumentException e) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, String.valueOf(e.getMessage()), e);
        }
    }

    /** An MDB's first retry waits {@code first}; each later one waits twice as long, up to {@code max}. */
    public QueueSettings withRetryDelay(Duration first, Duration max) {
        if (first.isNegative() || max.compareTo(first) < 0 || max.compareTo(LONGEST_RETRY_DELAY) > 0) {
            throw new IllegalArgumentException(
                    "Retry delays must satisfy 0 <= first <= max <= 365 days, not " + first + " and " + max);
        }
        return with(Setting.FIRST_RETRY_DELAY, first).with(Setting.MAX_RETRY_DELAY, max);
    }

    /** Bodies are encrypted to these principals' certificates, and nobody else can read them. None switches that off. */
    public QueueSettings withRecipients(Set<String> principals) {
        return with(Setting.RECIPIENTS, Set.copyOf(principals));
    }

    /** A message that has failed this many deliveries becomes a dead letter. */
    public QueueSettings withMaxAttempts(int attempts) {
        return with(Setting.MAX_ATTEMPTS, attempts);
    }

    /** Dead letters go to this queue, which is created if it is absent. */
    public QueueSettings withDeadLetterQueue(String name) {
        return with(Setting.DEAD_LETTER_QUEUE, name.strip());
    }

    /** A plain JMS session's rollback waits for the retry delay, as an MDB's does, and does not redeliver at once. */
    public QueueSettings withDelayedSessionRetries(boolean delayed) {
        return with(Setting.DELAY_SESSION_RETRIES, delayed);
    }

    /** An expired message is dropped and counted, and does not become a dead letter. */
    public QueueSettings withExpiredDropped(boolean dropped) {
        return with(Setting.DROP_EXPIRED, dropped);
    }

    /** Bodies and properties that are sent from now on are encrypted in the store, and so are their dead letters and copies. */
    public QueueSettings withEncryption(boolean encrypted) {
        return with(Setting.ENCRYPTED, encrypted);
    }

    /** A message that is not signed is refused. Waybill signs for a sender whose key it holds. */
    public QueueSettings withRequiredSignature(boolean required) {
        return with(Setting.REQUIRE_SIGNATURE, required);
    }

    /** Each send and receive is in the audit trail. */
    public QueueSettings withAudit(boolean audited) {
        return with(Setting.AUDITED, audited);
    }

    /** Up to 124 characters. The name {@code Label:TEXT} reaches the one queue that has it. */
    public QueueSettings withLabel(String label) {
        return with(Setting.LABEL, label.strip());
    }

    /** A GUID that related queues share. All zeros, the default, is none. */
    public QueueSettings withCategory(UUID category) {
        return with(Setting.CATEGORY, category);
    }

    /** A public queue's path name is {@code .\NAME}, and a private one's {@code .\private$\NAME}. */
    public QueueSettings withPublic(boolean isPublic) {
        return with(Setting.PUBLIC, isPublic);
    }

    /** Its plain name reaches it in any letter case, unless another queue has that very name. A path name creates a queue so. */
    public QueueSettings withIgnoredCase(boolean ignored) {
        return with(Setting.IGNORE_CASE, ignored);
    }

    /** Express messages are refused, and the order is that of commits, whatever the priority. It can change only while the queue is empty. */
    public QueueSettings withTransactional(boolean transactional) {
        return with(Setting.TRANSACTIONAL, transactional);
    }

    /** The quota of a queue, or of each of a topic's subscriptions, with its dead letters. {@link Quantities#UNLIMITED} is the default. */
    public QueueSettings withMaxBytes(long bytes) {
        return with(Setting.MAX_BYTES, bytes);
    }

    /** While it is off, a send fails with {@link ErrorCode#DISABLED}. */
    public QueueSettings withSendEnabled(boolean enabled) {
        return with(Setting.SEND_ENABLED, enabled);
    }

    /** While it is off, consumers wait. */
    public QueueSettings withReceiveEnabled(boolean enabled) {
        return with(Setting.RECEIVE_ENABLED, enabled);
    }

    /** A copy of each message that is consumed goes to {@code NAME;journal}. */
    public QueueSettings withJournal(boolean journal) {
        return with(Setting.JOURNAL, journal);
    }

    /** While the journal has no room for the next copy, consumers wait. */
    public QueueSettings withJournalMaxBytes(long bytes) {
        return with(Setting.JOURNAL_MAX_BYTES, bytes);
    }

    /** How long the journal keeps each copy that it gets from now on. Zero, the default, is for ever. */
    public QueueSettings withJournalMaxAge(Duration age) {
        return with(Setting.JOURNAL_MAX_AGE, age);
    }

    /** How long each event of {@link Waybill#history} is kept. Zero, the default, keeps none. */
    public QueueSettings withHistory(Duration kept) {
        return with(Setting.HISTORY, kept);
    }

    /** How long a {@link Options#DUPLICATE_KEY} is remembered. The default is an hour. */
    public QueueSettings withDuplicateWindow(Duration window) {
        return with(Setting.DUPLICATE_WINDOW, window);
    }

    /** A message that none of a topic's subscriptions wants fails with {@link ErrorCode#NO_RECIPIENT}. */
    public QueueSettings withRequiredSubscriber(boolean required) {
        return with(Setting.REQUIRE_SUBSCRIBER, required);
    }

    /** These settings, with the other's value for each that they do not mention. */
    public QueueSettings over(QueueSettings other) {
        var values = new EnumMap<>(other.mentioned);
        values.replaceAll(this::givingWay);
        values.putAll(mentioned);
        return new QueueSettings(values);
    }

    /** What a declaration of these settings makes of the old ones. */
    public QueueSettings declaredOver(QueueSettings old) {
        var kept = new EnumMap<>(old.mentioned);
        kept.keySet().removeIf(Setting::isRetryRule);
        return over(new QueueSettings(kept));
    }

    public Duration firstRetryDelay() {
        return (Duration) get(Setting.FIRST_RETRY_DELAY);
    }

    public Duration maxRetryDelay() {
        return (Duration) get(Setting.MAX_RETRY_DELAY);
    }

    @SuppressWarnings("unchecked") // Only a set of names is ever put there.
    public Set<String> recipients() {
        return (Set<String>) get(Setting.RECIPIENTS);
    }

    public int maxAttempts() {
        return (Integer) get(Setting.MAX_ATTEMPTS);
    }

    public String deadLetterQueue() {
        return (String) get(Setting.DEAD_LETTER_QUEUE);
    }

    public boolean delaysSessionRetries() {
        return (Boolean) get(Setting.DELAY_SESSION_RETRIES);
    }

    public boolean dropsExpired() {
        return (Boolean) get(Setting.DROP_EXPIRED);
    }

    public boolean encrypted() {
        return (Boolean) get(Setting.ENCRYPTED);
    }

    public boolean requiresSignature() {
        return (Boolean) get(Setting.REQUIRE_SIGNATURE);
    }

    public boolean audited() {
        return (Boolean) get(Setting.AUDITED);
    }

    public String label() {
        return (String) get(Setting.LABEL);
    }

    public UUID category() {
        return (UUID) get(Setting.CATEGORY);
    }

    public boolean ignoresCase() {
        return (Boolean) get(Setting.IGNORE_CASE);
    }

    public boolean isPublic() {
        return (Boolean) get(Setting.PUBLIC);
    }

    public boolean transactional() {
        return (Boolean) get(Setting.TRANSACTIONAL);
    }

    public long maxBytes() {
        return (Long) get(Setting.MAX_BYTES);
    }

    public boolean sendEnabled() {
        return (Boolean) get(Setting.SEND_ENABLED);
    }

    public boolean receiveEnabled() {
        return (Boolean) get(Setting.RECEIVE_ENABLED);
    }

    public boolean journal() {
        return (Boolean) get(Setting.JOURNAL);
    }

    public long journalMaxBytes() {
        return (Long) get(Setting.JOURNAL_MAX_BYTES);
    }

    public Duration journalMaxAge() {
        return (Duration) get(Setting.JOURNAL_MAX_AGE);
    }

    public Duration history() {
        return (Duration) get(Setting.HISTORY);
    }

    public Duration duplicateWindow() {
        return (Duration) get(Setting.DUPLICATE_WINDOW);
    }

    public boolean requiresSubscriber() {
        return (Boolean) get(Setting.REQUIRE_SUBSCRIBER);
    }

    /** Every setting by name, mentioned or not, in a fixed order. */
    public Map<String, Object> asMap() {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Setting setting : Setting.values()) {
            values.put(setting.key, get(setting));
        }
        return values;
    }

    /** A setting that is not mentioned equals its default. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueSettings that && asMap().equals(that.asMap());
    }

    @Override
    public int hashCode() {
        return asMap().hashCode();
    }

    /** The settings that differ from their defaults. */
    @Override
    public String toString() {
        Map<String, Object> changed = asMap();
        changed.entrySet().removeAll(DEFAULTS.asMap().entrySet());
        return changed.isEmpty()
                ? "defaults"
                : changed.entrySet().stream().map(Object::toString).collect(Collectors.joining(", "));
    }

    private QueueSettings withCheckedDelays() {
        withRetryDelay(firstRetryDelay(), maxRetryDelay());
        return this;
    }

    private Object get(Setting setting) {
        Object value = mentioned.get(setting);
        return value != null ? value : givingWay(setting, setting.byDefault);
    }

    /** A retry delay that is not mentioned moves as far as it must for the one that is. */
    private Object givingWay(Setting setting, Object value) {
        if (setting == Setting.FIRST_RETRY_DELAY && mentioned.get(Setting.MAX_RETRY_DELAY) instanceof Duration max) {
            return Collections.min(List.of((Duration) value, max));
        }
        if (setting == Setting.MAX_RETRY_DELAY && mentioned.get(Setting.FIRST_RETRY_DELAY) instanceof Duration first) {
            return Collections.max(List.of((Duration) value, first));
        }
        return value;
    }

    private QueueSettings with(Setting setting, Object value) {
        var values = new EnumMap<>(mentioned);
        values.put(setting, setting.checked(value));
        return new QueueSettings(values);
    }
}
