package dev.waybill.api.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rules on one queue. Every rule that a message meets is run, in order. A wrong value is a {@link WaybillException}.
 *
 * @param name up to 64 of a-z, 0-9, '.', '_' and '-'; case does not count
 * @param concurrency how many messages it handles at once. 1 is MSMQ's 'serialized'
 * @param enabled null leaves an existing trigger as it is, so that a redeployment does not undo an operator's switch, and
 *     starts a new one
 */
public record Trigger(
        String name,
        String queue,
        Mode mode,
        List<Rule> rules,
        int concurrency,
        @Nullable Boolean enabled) {
    private static final int MAX_RULES = 32;
    private static final int MAX_CONCURRENCY = 32;

    public enum Mode {
        /** The message stays. The trigger fires for it once, and again after each restart. */
        PEEK,
        /** The message is removed if it met a rule and no action failed. */
        RECEIVE;

        @Override
        public String toString() {
            return Spelling.of(this);
        }
    }

    public Trigger {
        rules = List.copyOf(rules);
        if (rules.isEmpty() || rules.size() > MAX_RULES) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "A trigger has 1 to " + MAX_RULES + " rules, not " + rules.size());
        }
        if (concurrency < 1 || concurrency > MAX_CONCURRENCY) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "concurrency is 1 to " + MAX_CONCURRENCY + ", not " + concurrency);
        }
    }

    /** A trigger that receives, one message at a time. */
    public static Trigger receiving(String name, String queue, Rule... rules) {
        return new Trigger(name, queue, Mode.RECEIVE, List.of(rules), 1, null);
    }

    /** A trigger that peeks, at one message at a time. */
    public static Trigger peeking(String name, String queue, Rule... rules) {
        return new Trigger(name, queue, Mode.PEEK, List.of(rules), 1, null);
    }

    /**
     * Reads settings as people type them: {@code queue}, {@code mode}, {@code concurrency}, {@code enabled}, and a rule's
     * conditions and action, such as {@code label-contains} and {@code forward}. Several rules are told apart by {@code
     * rule.1.} and so on before those.
     *
     * @throws WaybillException {@code INVALID_SETTING}, naming the setting that is misspelt, missing, repeated or wrong
     */
    public static Trigger parse(String name, Map<String, String> settings) {
        return new TriggerText(settings).toTrigger(name);
    }

    public Trigger withConcurrency(int messagesAtOnce) {
        return new Trigger(name, queue, mode, rules, messagesAtOnce, enabled);
    }

    public Trigger withEnabled(boolean value) {
        return new Trigger(name, queue, mode, rules, concurrency, value);
    }
}
