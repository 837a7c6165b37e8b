package dev.waybill.engine.configuration;

import dev.waybill.api.Quantities;
import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.engine.configuration.Lines.Line;
import dev.waybill.engine.trigger.Conditions;
import dev.waybill.security.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The triggers that lines declare. Each is replaced whole. */
final class DeclaredTriggers {
    private DeclaredTriggers() {}

    /** The server's lines that give a trigger no queue, or no mode, change one that an application declares. */
    static List<Line> overrides(Collection<Line> lines) {
        List<Line> ofTriggers = lines.stream()
                .filter(line -> line.key().section() == Section.TRIGGER)
                .toList();
        Set<List<String>> given = ofTriggers.stream()
                .map(line -> List.of(line.key().name(), line.key().detail()))
                .collect(Collectors.toSet());
        return ofTriggers.stream()
                .filter(line -> !given.containsAll(List.of(
                        List.of(line.key().name(), "queue"), List.of(line.key().name(), "mode"))))
                .toList();
    }

    /**
     * Applies {@code enabled} now, since a stored trigger runs before its application is deployed. Returns the keys that name no
     * stored trigger.
     */
    static List<String> switchStored(Waybill waybill, List<Line> overrides, Problems problems) {
        Set<String> stored = waybill.triggers().list().stream()
                .map(one -> one.trigger().name())
                .collect(Collectors.toSet());
        List<String> unknown = new ArrayList<>();
        for (Line line : overrides) {
            if (!stored.contains(line.key().name())) {
                unknown.add(line.typed());
            } else if (line.key().detail().equals("enabled") && !line.value().isBlank()) {
                problems.attempt(
                        line.typed(),
                        () -> waybill.triggers().setEnabled(line.key().name(), flag(line.value())));
            }
        }
        return unknown;
    }

    static List<Step> check(Waybill waybill, Collection<Line> lines, Problems problems) {
        List<Step> steps = new ArrayList<>();
        lines.stream()
                .filter(line -> line.key().section() == Section.TRIGGER)
                .collect(Collectors.groupingBy(
                        line -> line.key().name(),
                        TreeMap::new,
                        Collectors.toMap(line -> line.key().detail(), Line::value)))
                .forEach((name, settings) -> {
                    String key = "waybill.trigger." + name;
                    problems.attempt(key, () -> {
                        Trigger trigger = Trigger.parse(Names.checked("trigger", name), settings);
                        Conditions.check(trigger.rules());
                        steps.add(new Step(key, () -> waybill.triggers().put(trigger)));
                    });
                });
        return steps;
    }

    private static boolean flag(String text) {
        try {
            return Quantities.flag(text);
        } catch (IllegalArgumentException e) {
            throw Grammar.invalid("It " + e.getMessage());
        }
    }
}
