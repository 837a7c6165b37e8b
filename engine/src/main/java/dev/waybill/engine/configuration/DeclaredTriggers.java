package dev.waybill.engine.configuration;

import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.engine.configuration.Lines.Line;
import dev.waybill.engine.trigger.Conditions;
import dev.waybill.security.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The triggers that lines declare. Each is replaced whole. */
final class DeclaredTriggers {
    private DeclaredTriggers() {}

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
}
