package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.database.Publication;
import dev.waybill.engine.effects.ReceiptMaker;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.StoreReader;
import dev.waybill.engine.store.WorkQueues;
import dev.waybill.security.acl.Targets;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the tables that the SQL functions check in step with the catalogue. */
final class Publisher {
    private final Database database;
    private volatile @Nullable Publication publication;

    Publisher(Database database) {
        this.database = database;
    }

    /** Mends the tables, whatever was done to them or the catalogue while no engine ran. */
    void start(Publication terms, StoreReader store) {
        publication = terms;
        NodeSettings node = terms.node();
        var quotas = new Json()
                .put("max_bytes", quota(node.maxBytes()))
                .put("journal", SystemQueues.JOURNAL_ID)
                .put("journal_max_bytes", quota(node.journalMaxBytes()));
        database.run("SELECT waybill.publish_all(?::jsonb, ?::jsonb)", json(terms.all(store)), quotas.toString());
    }

    void addTo(Trip trip, Batch batch) {
        Publication terms = publication;
        if (terms == null || batch.catalogueChanges().isEmpty()) {
            return;
        }
        List<Publication.Fact> facts = batch.catalogueChanges().stream()
                .flatMap(change -> terms.of(change.key(), change.value()).stream())
                .toList();
        if (!facts.isEmpty()) {
            trip.call(Sql.of("waybill.publish(?::jsonb)", json(facts)));
        }
    }

    private static String json(List<Publication.Fact> facts) {
        return array(facts.stream().map(fact -> {
            var json = new Json().putName("entry", fact.key());
            if (fact instanceof Publication.Destination destination) {
                json.put("destination", row(destination.definition()).putBytes("salt", destination.salt()));
            } else if (fact instanceof Publication.Subscriber subscriber) {
                json.put("subscription", row(subscriber.definition())).putName("owner", subscriber.ownerRole());
            } else if (fact instanceof Publication.Acl acl) {
                json.put("rights", array(acl.grants().stream().map(grant -> row(acl.target(), grant))));
            }
            return json;
        }));
    }

    private static Json row(DestinationDefinition place) {
        QueueSettings settings = place.settings();
        boolean temporary = place.address().isTemporary();
        return new Json()
                .put("id", place.id())
                .putName("name", place.address().name())
                .putWords("kind", place.address().kind().toString())
                .put("temporary", temporary)
                .put("system", place.isSystem())
                .put("send_enabled", settings.sendEnabled())
                .put("receive_enabled", settings.receiveEnabled())
                .put("transactional", settings.transactional())
                .put("audited", settings.audited())
                .put("keeps_history", !settings.history().isZero())
                .put("keeps_journal", settings.journal())
                .put("max_bytes", quota(settings.maxBytes()))
                .put("journal_max_bytes", quota(settings.journalMaxBytes()))
                .put("journal", temporary || place.isSystem() ? null : LiveQueue.Role.JOURNAL.idIn(place))
                .put("work", WorkQueues.of(place.id()))
                .putWords("protection", protection(settings))
                .putWords("receipt_objection", ReceiptMaker.objectionTo(place));
    }

    private static Json row(SubscriptionDefinition subscription) {
        return new Json()
                .put("id", subscription.queueId())
                .putName("topic", subscription.terms().topic().name())
                .putName("name", subscription.name())
                .putName("qualified_name", subscription.qualifiedName())
                .put("durable", subscription.terms().durable())
                .put("shared", subscription.terms().shared() && subscription.target() == null)
                .put("managed", subscription.managed())
                .put("has_rule", !subscription.terms().selector().isAll());
    }

    /** A pattern covers the names from its prefix to a byte that UTF-8 never uses. */
    private static Json row(String target, Publication.Grant grant) {
        boolean pattern = Targets.isPattern(target);
        byte[] low = target.substring(0, target.length() - (pattern ? 1 : 0)).getBytes(UTF_8);
        return new Json()
                .putBytes("low", low)
                .putBytes("high", pattern ? Encoder.join(low, new byte[] {(byte) 0xff}) : low)
                .putName("role", grant.role())
                .putWords("action", grant.right().toString())
                .put("allowed", grant.allowed());
    }

    private static @Nullable String protection(QueueSettings settings) {
        if (settings.requiresSignature()) {
            return "requires a signature";
        } else if (!settings.recipients().isEmpty()) {
            return "is encrypted to its recipients";
        }
        return settings.encrypted() ? "is encrypted" : null;
    }

    private static @Nullable Long quota(long bytes) {
        return bytes == Quantities.UNLIMITED ? null : bytes;
    }

    private static String array(Stream<Json> objects) {
        return objects.map(Json::toString).collect(joining(",", "[", "]"));
    }

    /** Users' text goes in as hex, so nothing needs escaping, and the database's encoding does not matter. */
    private static final class Json {
        private final StringJoiner members = new StringJoiner(",", "{", "}");

        Json put(String name, @Nullable Object json) {
            if (json != null) {
                members.add("\"" + name + "\":" + json);
            }
            return this;
        }

        /** For Waybill's own. */
        Json putWords(String name, @Nullable String words) {
            return put(name, words == null ? null : "\"" + words + "\"");
        }

        Json putBytes(String name, byte @Nullable [] bytes) {
            return putWords(
                    name, bytes == null ? null : "\\\\x" + HexFormat.of().formatHex(bytes));
        }

        Json putName(String name, @Nullable String text) {
            return putBytes(name, text == null ? null : text.getBytes(UTF_8));
        }

        @Override
        public String toString() {
            return members.toString();
        }
    }
}
