package dev.waybill.engine.configuration;

import dev.waybill.api.admin.Acls;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.settings.DeclarationKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The declarations of one source, each under the meaning of its key. */
final class Lines {
    private static final Pattern VARIABLE = Pattern.compile("\\w+");

    private final Map<Key, Line> lines = new LinkedHashMap<>();
    private final List<String> unmatched = new ArrayList<>();
    private final Collection<Key> known;

    /** The key as it was typed, for errors. */
    record Line(Key key, String typed, String value) {
        List<String> items() {
            return Lines.items(value);
        }
    }

    /**
     * Reads the keys that are declarations. An environment variable has lost its name's capitals and punctuation, so it
     * stands for a name that another line gives, or that is {@code known}.
     */
    Lines(Map<String, String> source, Collection<Key> known, Problems problems) {
        this.known = known;
        SortedMap<String, String> variables = new TreeMap<>();
        new TreeMap<>(source).forEach((raw, value) -> {
            if (!DeclarationKeys.isMeant(raw)) {
                return;
            }
            String typed = raw.replaceFirst("^\\P{ASCII}+", "").strip(); // Less any byte order mark.
            if (DeclarationKeys.isListOfNames(typed)) {
                Section section = fold(typed).endsWith("QUEUES") ? Section.QUEUE : Section.TOPIC;
                items(value).forEach(name -> add(new Key(section, name, Part.ITSELF, ""), typed, ""));
            } else if (VARIABLE.matcher(typed).matches()) {
                variables.put(typed, value);
            } else {
                problems.attempt(typed, () -> addOnce(Grammar.read(typed), typed, value.strip()));
            }
        });
        // Lists of subscribers, and triggers' queues, come first, because they give names.
        for (boolean lists : List.of(true, false)) {
            variables.forEach((variable, value) -> {
                if (fold(variable).matches(".*_SUBSCRIBERS|WAYBILL_TRIGGER_.*_QUEUE") == lists) {
                    problems.attempt(variable, () -> addVariable(variable, value.strip()));
                }
            });
        }
    }

    Map<Key, Line> all() {
        return lines;
    }

    /** The variables that are well formed, but stand for no name. */
    List<String> unmatched() {
        return unmatched;
    }

    private void addOnce(Key key, String typed, String value) {
        Line other = lines.get(key);
        if (other != null && !other.value().equals(value)) {
            throw Grammar.invalid(other.typed() + " gives this another value");
        }
        add(key, typed, value);
    }

    private void add(Key key, String typed, String value) {
        if (key.part() == Part.SUBSCRIBERS) {
            add(new Key(key.section(), key.name(), Part.ITSELF, ""), typed, "");
            items(value).forEach(name -> add(new Key(key.section(), key.name(), Part.SUBSCRIBER, name), typed, ""));
        } else {
            lines.putIfAbsent(key, new Line(key, typed, value));
        }
    }

    private void addVariable(String variable, String value) {
        List<Key> guesses = Grammar.readings(variable.replace('_', '.'));
        List<Key> meanings =
                guesses.stream().flatMap(this::withRealNames).distinct().toList();
        if (meanings.size() > 1) {
            throw Grammar.invalid("This could be about '%s' or '%s'. Use a key with dots"
                    .formatted(subject(meanings.get(0)), subject(meanings.get(1))));
        }
        meanings.stream()
                .findFirst()
                .or(() -> newTrigger(guesses))
                .ifPresentOrElse(key -> add(key, variable, value), () -> unmatched.add(variable));
    }

    /** A trigger's name has no capitals, so the variable for its queue can give it one. */
    private static Optional<Key> newTrigger(List<Key> guesses) {
        return guesses.stream()
                .filter(guess ->
                        guess.section() == Section.TRIGGER && guess.detail().equals("queue"))
                .map(guess -> new Key(guess.section(), guess.name().replace('.', '-'), guess.part(), guess.detail()))
                .findFirst();
    }

    private Stream<Key> withRealNames(Key guess) {
        Key node = new Key(Section.ACL, Acls.NODE, Part.ITSELF, "");
        return Stream.of(lines.keySet(), known, List.of(node))
                .flatMap(Collection::stream)
                .filter(real -> real.section() == guess.section()
                        || (guess.section() == Section.ACL && real.section().isDestination()))
                .filter(real -> fold(real.name()).equals(fold(guess.name())))
                .flatMap(real -> detail(guess, real).stream()
                        .map(detail -> new Key(guess.section(), real.name(), guess.part(), detail)));
    }

    private static Optional<String> detail(Key guess, Key real) {
        if (!guess.isOfSubscriber()) {
            return Optional.of(guess.detail());
        }
        return Optional.of(real.detail())
                .filter(name -> real.isOfSubscriber() && fold(name).equals(fold(guess.detail())));
    }

    private static String subject(Key key) {
        return key.isOfSubscriber() ? key.name() + ";subscriber;" + key.detail() : key.name();
    }

    /** As MicroProfile Config makes a variable's name. */
    private static String fold(String name) {
        return name.replaceAll("[^A-Za-z0-9]", "_").toUpperCase(Locale.ROOT);
    }

    private static List<String> items(String list) {
        return Stream.of(list.split("[,\\r\\n]", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
