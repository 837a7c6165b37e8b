package dev.waybill.engine.trigger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Options;
import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which of a trigger's rules a message meets. */
public final class Conditions {
    private record Compiled(Rule rule, Predicate<Candidate> test) {}

    private final List<Compiled> rules;

    Conditions(List<Rule> rules) {
        this.rules = rules.stream()
                .map(rule -> new Compiled(
                        rule,
                        rule.conditions().stream().map(Conditions::compile).reduce(any -> true, Predicate::and)))
                .toList();
    }

    /** Fails with {@code INVALID_SELECTOR}. */
    public static void check(List<Rule> rules) {
        rules.forEach(rule -> rule.conditions().forEach(Conditions::compile));
    }

    /** Picks the messages that meet any rule, so that the others are never claimed. */
    Selector selector() {
        return rules.stream().anyMatch(compiled -> compiled.rule().conditions().isEmpty())
                ? Selector.ALL
                : Selector.where((stored, deliveryCount) ->
                        metBy(stored, deliveryCount).findAny().isPresent());
    }

    Stream<Rule> metBy(StoredMessage stored, int deliveryCount) {
        var candidate = new Candidate(stored, deliveryCount);
        return rules.stream()
                .filter(compiled -> compiled.test().test(candidate))
                .map(Compiled::rule);
    }

    private static Predicate<Candidate> compile(Condition condition) {
        String text = condition.text();
        return switch (condition.kind()) {
            case LABEL_CONTAINS -> message -> message.label().contains(text);
            case LABEL_LACKS -> message -> !message.label().contains(text);
            case BODY_CONTAINS -> message -> message.isText() && message.text().contains(text);
            case BODY_LACKS -> message -> message.isText() && !message.text().contains(text);
            case SELECTOR -> {
                Selector selector = Selector.parse(text);
                yield message -> selector.matches(message.stored, message.deliveryCount);
            }
        };
    }

    /** Decodes the body once, however many conditions read it. */
    private static final class Candidate {
        final StoredMessage stored;
        final int deliveryCount;
        private @Nullable String text;

        Candidate(StoredMessage stored, int deliveryCount) {
            this.stored = stored;
            this.deliveryCount = deliveryCount;
        }

        String label() {
            return Objects.toString(stored.message().properties().get(Options.LABEL), "");
        }

        boolean isText() {
            return stored.message().body().type() == Body.Type.TEXT
                    && !stored.message().isEnveloped();
        }

        String text() {
            if (text == null) {
                text = new String(stored.message().body().bytesOrNone(), UTF_8);
            }
            return text;
        }
    }
}
