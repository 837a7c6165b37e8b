package dev.waybill.engine.configuration;

import dev.waybill.api.DestinationInfo;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Declarations;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.engine.configuration.Lines.Line;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import dev.waybill.security.acl.Targets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The queues and topics that lines declare, with their settings. */
final class DeclaredDestinations {

    private final Waybill waybill;
    private final Map<String, DestinationInfo> existing;
    private final Map<String, List<Line>> declared;
    private final Set<String> deadLetterQueues = new HashSet<>();

    DeclaredDestinations(Waybill waybill, Map<String, DestinationInfo> existing, Collection<Line> lines) {
        this.waybill = waybill;
        this.existing = existing;
        declared = lines.stream()
                .filter(line -> line.key().section().isDestination())
                .collect(Collectors.groupingBy(line -> line.key().name(), TreeMap::new, Collectors.toList()));
    }

    List<Step> check(Problems problems) {
        List<Step> steps = new ArrayList<>();
        declared.forEach((name, lines) -> {
            Map<String, String> texts = new HashMap<>();
            for (Line line : lines) {
                problems.attempt(line.typed(), () -> {
                    requireKind(name, line.key().section());

                    if (line.key().part() == Part.SETTING) {
                        checkSetting(line);
                        texts.put(line.key().detail(), line.value());
                    }
                });
            }
            Line first = lines.get(0);
            problems.attempt(first.typed(), () -> steps.addAll(change(first, texts)));
        });
        return steps;
    }

    boolean exists(String name) {
        return existing.containsKey(name);
    }

    /** Whether the name will be created. Ask after {@link #check}. */
    boolean creates(String name) {
        return !existing.containsKey(name) && (declared.containsKey(name) || deadLetterQueues.contains(name));
    }

    /** Passes for a name that is absent, if the caller would have the right once it had created it. */
    void require(Right right, String name) {
        try {
            waybill.describe(name, right);
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.NO_SUCH_DESTINATION) {
                throw e;
            }
        }
    }

    /** No step where all is as declared, so that an application may declare what it uses but does not own. */
    private List<Step> change(Line first, Map<String, String> texts) {
        String name = first.key().name();
        DestinationInfo current = find(name);
        QueueSettings given = QueueSettings.parse(texts);
        QueueSettings settings = current == null ? given : given.over(current.settings());
        if (current == null) {
            checkNewName(name);
        } else if (current.settings().equals(settings)) {
            return List.of();
        }
        require(Right.CONFIGURE, name);
        if (current != null && Declarations.weakens(current.settings(), settings)) {
            require(Right.MANAGE_ACL, name);
        }
        Runnable declare = first.key().section() == Section.TOPIC
                ? () -> waybill.declareTopic(name, settings)
                : () -> waybill.declareQueue(name, settings);
        return List.of(new Step(first.typed(), declare));
    }

    /** On the node that it names, {@code QUEUE@NODE} is the queue itself. */
    private @Nullable DestinationInfo find(String name) {
        if (existing.containsKey(name) || !Address.queue(name).isRemote()) {
            return existing.get(name);
        }
        try {
            return waybill.describe(name);
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.NO_SUCH_DESTINATION) {
                throw e;
            }
            return null;
        }
    }

    private void checkSetting(Line line) {
        QueueSettings one = QueueSettings.parse(Map.of(line.key().detail(), line.value()));
        one.recipients().forEach(recipient -> {
            var unused = Principal.parse(recipient);
        });
        String deadLetters = one.deadLetterQueue();
        DestinationInfo current = existing.get(line.key().name());
        if (deadLetters.equals(Waybill.DEAD_LETTER_QUEUE)
                || deadLetters.equals(Waybill.TRANSACTIONAL_DEAD_LETTER_QUEUE)
                || (current != null && current.settings().deadLetterQueue().equals(deadLetters))) {
            return;
        }
        if (deadLetters.equals(line.key().name())) {
            throw Grammar.invalid("Dead letters need another queue");
        }
        checkNewName(deadLetters);
        requireKind(deadLetters, Section.QUEUE);
        require(Right.SEND, deadLetters);
        deadLetterQueues.add(deadLetters);
    }

    private void requireKind(String name, Section wanted) {
        DestinationInfo current = existing.get(name);
        boolean topic = wanted == Section.TOPIC;
        if (topic && Address.queue(name).isRemote()) {
            throw Grammar.invalid(
                    "What is sent to '" + name + "' waits in an outgoing queue, so declare it as a queue");
        }
        if (current != null && current.topic() != topic) {
            throw Grammar.invalid("'" + name + "' exists as a " + (topic ? "queue" : "topic"));
        }
        if (declared.getOrDefault(name, List.of()).stream()
                .anyMatch(line -> line.key().section() != wanted)) {
            throw Grammar.invalid("'" + name + "' is also declared as a " + (topic ? "queue" : "topic"));
        }
    }

    private static void checkNewName(String name) {
        DestinationNames.checkTarget(name);
        if (Targets.isPattern(name)) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "Only an ACL can be for a pattern such as " + name);
        }
    }
}
