package dev.waybill.engine.configuration;

import dev.waybill.api.Subscribers;
import dev.waybill.api.Subscribers.Subscriber;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.admin.SubscriberAdministration;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Lines.Line;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The subscribers that lines declare. One that exists keeps its backlog, and any rule, owner or target that no line gives. */
final class DeclaredSubscribers {
    private final Waybill waybill;
    private final DeclaredDestinations destinations;

    DeclaredSubscribers(Waybill waybill, DeclaredDestinations destinations) {
        this.waybill = waybill;
        this.destinations = destinations;
    }

    List<Step> check(Collection<Line> all, Problems problems) {
        List<Step> steps = new ArrayList<>();
        all.stream()
                .filter(line -> line.key().isOfSubscriber())
                .collect(Collectors.groupingBy(
                        line -> List.of(line.key().name(), line.key().detail()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(lines -> {
                    lines.forEach(line -> problems.attempt(line.typed(), () -> check(line)));
                    steps.add(new Step(lines.get(0).typed(), () -> put(lines)));
                });
        return steps;
    }

    private void check(Line line) {
        String topic = line.key().name();
        SubscriberAdministration.checkName(line.key().detail());
        if (line.key().part() == Part.OWNER) {
            var unused = Principal.parse(line.value());
        }
        if (line.key().part() == Part.TARGET && !line.value().isEmpty()) {
            destinations.require(Right.SEND, line.value());
        }
        boolean hasRule =
                line.key().part() == Part.RULE && !Selector.parse(line.value()).isAll();
        destinations.require(Right.CONFIGURE, topic);
        if (hasRule && destinations.exists(topic) && !waybill.rights(topic).contains(Right.RECEIVE)) {
            destinations.require(Right.READ_CONTENT, topic);
        }
    }

    private void put(List<Line> lines) {
        Subscribers subscribers = waybill.subscribers(lines.get(0).key().name());
        String name = lines.get(0).key().detail();
        String rule = value(lines, Part.RULE)
                .or(() -> subscribers.list().stream()
                        .filter(one -> one.name().equals(name))
                        .map(Subscriber::rule)
                        .findFirst())
                .orElse(null);
        subscribers.put(
                name,
                rule,
                value(lines, Part.OWNER).orElse(null),
                value(lines, Part.TARGET).orElse(null));
    }

    private static Optional<String> value(List<Line> lines, Part part) {
        return lines.stream()
                .filter(line -> line.key().part() == part)
                .map(Line::value)
                .findFirst();
    }
}
