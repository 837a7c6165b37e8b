package dev.waybill.engine.catalogue;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds lasting queues by number, and by name or label in any letter case. One thread at a time changes it. */
public final class Lookups {
    private final Map<Long, DestinationDefinition> byId = new ConcurrentHashMap<>();
    private final Map<String, Set<Long>> byName = new ConcurrentHashMap<>();
    private final Map<String, Set<Long>> byLabel = new ConcurrentHashMap<>();

    public List<DestinationDefinition> withId(long id) {
        return Stream.ofNullable(byId.get(id)).toList();
    }

    public List<DestinationDefinition> named(String name) {
        return find(byName, name);
    }

    public List<DestinationDefinition> labelled(String label) {
        return find(byLabel, label);
    }

    void put(DestinationDefinition queue) {
        DestinationDefinition old = byId.put(queue.id(), queue);
        add(byName, queue.address().name(), queue.id());
        add(byLabel, queue.settings().label(), queue.id());
        if (old != null
                && !fold(old.settings().label()).equals(fold(queue.settings().label()))) {
            remove(byLabel, old.settings().label(), old.id());
        }
    }

    void remove(DestinationDefinition queue) {
        byId.remove(queue.id());
        remove(byName, queue.address().name(), queue.id());
        remove(byLabel, queue.settings().label(), queue.id());
    }

    private List<DestinationDefinition> find(Map<String, Set<Long>> index, String text) {
        return index.getOrDefault(fold(text), Set.of()).stream()
                .sorted()
                .flatMap(id -> withId(id).stream())
                .toList();
    }

    private static void add(Map<String, Set<Long>> index, String text, long id) {
        if (!text.isEmpty()) {
            index.computeIfAbsent(fold(text), absent -> ConcurrentHashMap.newKeySet())
                    .add(id);
        }
    }

    private static void remove(Map<String, Set<Long>> index, String text, long id) {
        index.computeIfPresent(fold(text), (same, ids) -> ids.remove(id) && ids.isEmpty() ? null : ids);
    }

    private static String fold(String text) {
        return text.strip().toUpperCase(Locale.ROOT);
    }
}
