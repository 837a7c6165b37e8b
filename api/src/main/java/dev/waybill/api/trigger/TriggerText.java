package dev.waybill.api.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A trigger's settings as people type them. */
final class TriggerText {
    private static final List<String> OWN = List.of("queue", "mode", "concurrency", "enabled");
    private static final Pattern NUMBERED = Pattern.compile("rules?(\\d{1,6})(\\D.*)");
    private static final int UNNUMBERED = -1;

    private final Map<String, String> own = new HashMap<>();
    private final SortedMap<Integer, SortedMap<String, String>> rules = new TreeMap<>();

    TriggerText(Map<String, String> settings) {
        settings.forEach(this::add);
    }

    Trigger toTrigger(String name) {
        if (rules.size() > 1 && rules.containsKey(UNNUMBERED)) {
            throw invalid("A trigger with several rules numbers them all, as in rule.1.forward");
        }
        if (rules.isEmpty()) {
            throw invalid("A trigger needs one of " + List.of(Rule.Action.values()));
        }
        return new Trigger(
                name,
                read("queue", String::strip).orElseThrow(() -> invalid("A trigger needs a queue")),
                read("mode", Function.identity())
                        .flatMap(text -> Spelling.find(Trigger.Mode.values(), text))
                        .orElseThrow(() -> invalid("A trigger needs a mode, which is peek or receive")),
                rules.entrySet().stream()
                        .map(rule -> toRule(rule.getKey(), rule.getValue()))
                        .toList(),
                read("concurrency", TriggerText::count).orElse(1),
                read("enabled", Quantities::flag).orElse(null));
    }

    private void add(String typed, String value) {
        Matcher numbered = NUMBERED.matcher(Spelling.fold(typed));
        boolean hasNumber = numbered.matches();
        String key = hasNumber ? numbered.group(2) : Spelling.fold(typed);
        Map<String, String> place;
        if (!hasNumber && OWN.contains(key)) {
            place = own;
        } else if (Spelling.find(Condition.Kind.values(), key).isPresent()
                || Spelling.find(Rule.Action.values(), key).isPresent()) {
            place = rules.computeIfAbsent(
                    hasNumber ? Integer.parseInt(numbered.group(1)) : UNNUMBERED, any -> new TreeMap<>());
        } else {
            throw invalid("A trigger has no setting '%s'. It has %s, and a rule has %s and one of %s"
                    .formatted(
                            typed.replaceAll("\\p{C}", "?"),
                            OWN,
                            List.of(Condition.Kind.values()),
                            List.of(Rule.Action.values())));
        }
        if (place.put(key, value) != null) {
            throw invalid("'" + typed.strip() + "' is given twice");
        }
    }

    private static Rule toRule(int number, Map<String, String> settings) {
        List<Condition> conditions = new ArrayList<>();
        List<Rule> actions = new ArrayList<>();
        settings.forEach((key, value) -> {
            Spelling.find(Condition.Kind.values(), key)
                    .ifPresent(kind -> conditions.add(new Condition(kind, value.strip())));
            Spelling.find(Rule.Action.values(), key)
                    .ifPresent(action -> actions.add(new Rule(List.of(), action, value)));
        });
        if (actions.size() != 1) {
            throw invalid("%s needs exactly one of %s"
                    .formatted(number == UNNUMBERED ? "A rule" : "Rule " + number, List.of(Rule.Action.values())));
        }
        return actions.get(0).when(conditions.toArray(Condition[]::new));
    }

    private <T> Optional<T> read(String key, Function<String, T> reader) {
        try {
            return Optional.ofNullable(own.get(key))
                    .filter(text -> !text.isBlank())
                    .map(reader);
        } catch (IllegalArgumentException e) {
            throw invalid(key + " " + e.getMessage());
        }
    }

    private static int count(String text) {
        if (!text.strip().matches("\\d{1,9}")) {
            throw new IllegalArgumentException("needs a whole number");
        }
        return Integer.parseInt(text.strip());
    }

    private static WaybillException invalid(String problem) {
        return new WaybillException(ErrorCode.INVALID_SETTING, problem);
    }
}
