package dev.waybill.engine.configuration;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.engine.configuration.Lines.Line;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Applies declarations through one principal's {@link Waybill}, so they can do nothing that it could not. All are checked
 * before the first is applied. What they do not mention stays as it is.
 */
public final class Configuration {
    private final Waybill waybill;
    private final Problems problems = new Problems();
    private final Map<String, DestinationInfo> existing;

    /** For one use. */
    public Configuration(Waybill waybill) {
        this.waybill = waybill;
        existing = waybill.destinations().stream().collect(Collectors.toMap(DestinationInfo::name, info -> info));
    }

    /** Takes values of any type, and a {@link Properties} with its defaults. */
    public void apply(Map<?, ?> declarations) {
        Map<String, String> texts = new HashMap<>();
        if (declarations instanceof Properties properties) {
            properties.stringPropertyNames().forEach(key -> texts.put(key, properties.getProperty(key)));
        }
        declarations.forEach((key, value) -> texts.put(
                String.valueOf(key),
                value instanceof Collection<?> items
                        ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
                        : Objects.toString(value, "")));
        apply(texts, Map.of());
    }

    /** Applies an application's declarations, with the server's values for the names that they declare. */
    public void apply(Map<String, String> declarations, Map<String, String> server) {
        var own = new Lines(declarations, existingNames(), problems);
        own.unmatched()
                .forEach(variable -> problems.attempt(variable, () -> {
                    throw Grammar.invalid(
                            "No such name exists or is declared. List it in waybill.queues or waybill.topics");
                }));
        Map<Key, Line> lines = new LinkedHashMap<>(own.all());
        Set<String> declared = lines.keySet().stream()
                .filter(key -> key.section().isDestination())
                .map(Key::name)
                .collect(Collectors.toSet());
        new Lines(server, own.all().keySet(), problems).all().forEach((key, line) -> {
            // The server has applied its lines to what existed at its start, but must win again where the application
            // differs.
            boolean isNew = key.section() != Section.TRIGGER
                    && declared.contains(key.name())
                    && !existing.containsKey(key.name());
            if (isNew
                    || own.all().keySet().stream().anyMatch(mine -> mine.equals(key) || mine.sharesSubjectWith(key))) {
                lines.put(key, line);
            }
        });
        apply(lines.values());
    }

    /** Returns the keys and variables that stand for nothing yet, which an application may still declare. */
    public List<String> applyAsServer(Map<String, String> declarations) {
        var lines = new Lines(declarations, existingNames(), problems);
        List<Line> overrides = DeclaredTriggers.overrides(lines.all().values());
        List<Line> own = new ArrayList<>(lines.all().values());
        own.removeAll(overrides);
        apply(own);
        List<String> waiting = new ArrayList<>(lines.unmatched());
        waiting.addAll(DeclaredTriggers.switchStored(waybill, overrides, problems));
        problems.throwIfAny();
        return waiting;
    }

    private void apply(Collection<Line> lines) {
        var destinations = new DeclaredDestinations(waybill, existing, lines);
        List<Step> steps = new ArrayList<>(destinations.check(problems));
        steps.addAll(new DeclaredSubscribers(waybill, destinations).check(lines, problems));
        steps.addAll(new DeclaredAcls(waybill, destinations).check(lines, problems));
        steps.addAll(DeclaredTriggers.check(waybill, lines, problems));
        problems.throwIfAny();
        for (Step step : steps) {
            problems.attempt(step.key(), step.action());
            problems.throwIfAny();
        }
    }

    private List<Key> existingNames() {
        List<Key> names = new ArrayList<>();
        existing.forEach((name, info) -> {
            names.add(new Key(info.topic() ? Section.TOPIC : Section.QUEUE, name, Part.ITSELF, ""));
            if (info.topic() && waybill.rights(name).contains(Right.CONFIGURE)) {
                waybill.subscribers(name)
                        .list()
                        .forEach(one -> names.add(new Key(Section.TOPIC, name, Part.SUBSCRIBER, one.name())));
            }
        });
        waybill.triggers()
                .list()
                .forEach(one -> names.add(new Key(Section.TRIGGER, one.trigger().name(), Part.ITSELF, "")));
        return names;
    }
}
