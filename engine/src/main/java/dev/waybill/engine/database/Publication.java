package dev.waybill.engine.database;

import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.StoreReader;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what catalogue entries mean to a database's own functions. A store keeps these facts in the commit that changes them. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public final class Publication {
    /** What one catalogue key now stands for. */
    public sealed interface Fact {
        String key();
    }

    /** The salt is hashed before a group or correlation id. It is null if only the engine can make those keys. */
    public record Destination(String key, DestinationDefinition definition, byte @Nullable [] salt) implements Fact {}

    /** A subscription. Its role is null unless a database role owns it. */
    public record Subscriber(
            String key,
            SubscriptionDefinition definition,
            @Nullable String ownerRole) implements Fact {}

    /** An ACL's entries for database roles. Its target is a name or a pattern. */
    public record Acl(String key, String target, List<Grant> grants) implements Fact {}

    public record Gone(String key) implements Fact {}

    public record Grant(String role, Right right, boolean allowed) {}

    private final NodeSettings node;
    private final Function<DestinationDefinition, byte @Nullable []> salts;

    public Publication(NodeSettings node, Payloads payloads) {
        this.node = node;
        this.salts = payloads.sharedSalts();
    }

    public NodeSettings node() {
        return node;
    }

    /** Empty for a key that the functions need not know. A null value deletes. It never calls the store. */
    public Optional<Fact> of(String key, byte @Nullable [] value) {
        boolean isDestination = DestinationDefinition.nameIn(key) != null;
        boolean isAcl = key.startsWith(Gate.ACL_PREFIX) && !key.equals(Gate.ACL_PREFIX + Acls.NODE);
        if (!isDestination && !isAcl && !SubscriptionDefinition.isKey(key)) {
            return Optional.empty();
        } else if (value == null) {
            return Optional.of(new Gone(key));
        } else if (isDestination) {
            return Optional.of(destination(key, DestinationDefinition.decode(value)));
        } else if (isAcl) {
            return Optional.of(new Acl(key, key.substring(Gate.ACL_PREFIX.length()), grants(Gate.decodeAcl(value))));
        }
        SubscriptionDefinition subscription = SubscriptionDefinition.decode(key, value);
        return Optional.of(new Subscriber(key, subscription, Principal.databaseRoleIn(subscription.owner())));
    }

    /** The node's journal is left out: each of its copies has the rights of another queue. */
    public List<Fact> all(StoreReader store) {
        return Stream.concat(
                        SystemQueues.definitions()
                                .filter(queue -> !queue.address().equals(SystemQueues.JOURNAL))
                                .map(queue -> destination(queue.address().name(), queue)),
                        store.listCatalogue("").stream().flatMap(entry -> of(entry.key(), entry.value()).stream()))
                .toList();
    }

    private Fact destination(String key, DestinationDefinition definition) {
        return new Destination(key, definition, salts.apply(definition));
    }

    private static List<Grant> grants(List<AclEntry> entries) {
        List<Grant> grants = new ArrayList<>();
        for (AclEntry entry : entries) {
            String role = Principal.databaseRoleIn(entry.principal());
            if (role != null) {
                entry.allow().forEach(right -> grants.add(new Grant(role, right, true)));
                entry.deny().forEach(right -> grants.add(new Grant(role, right, false)));
            }
        }
        return grants;
    }
}
