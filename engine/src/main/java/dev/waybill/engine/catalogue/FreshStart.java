package dev.waybill.engine.catalogue;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** Gives each empty destination the {@link Holdings} of a new one. It must run inside {@link Definitions#change}. */
record FreshStart(
        Store store, Definitions definitions, Destinations destinations, LiveQueues queues, Tombstones tombstones) {

    /** Gives whether the destination with an id held nothing. */
    LongPredicate run() {
        Set<String> occupied = store.occupiedQueues().stream()
                .map(queues::find)
                .filter(Objects::nonNull)
                .map(queue -> queue.origin().name())
                .collect(Collectors.toSet());
        // A prepared branch may hold sends for any of them.
        boolean inDoubt = !store.preparedBranches().isEmpty();
        Set<Long> notEmpty = new HashSet<>(tombstones.destinationIds().toList());
        var batch = new Batch();
        for (DestinationDefinition definition : destinations.all().toList()) {
            // SQL may be sending with the salt just now.
            boolean salted = definition.holdings().index() == Holdings.Index.SALTED;
            DestinationDefinition fresh = definition.with(Holdings.ofNew(definition.settings(), salted));
            if (inDoubt || occupied.contains(definition.address().name())) {
                notEmpty.add(definition.id());
            } else if (!fresh.equals(definition)) {
                definitions.add(batch, fresh.key(), fresh.encode());
            }
        }
        definitions.commit(batch);
        return id -> !notEmpty.contains(id);
    }
}
