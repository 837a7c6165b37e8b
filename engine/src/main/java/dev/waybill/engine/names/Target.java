package dev.waybill.engine.names;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.message.Address;
import org.jspecify.annotations.Nullable;

/**
 * What a name reaches.
 *
 * @param address the queue or topic by its plain name, whose rights apply. It may not exist
 * @param subscriber the name of one of a topic's subscriptions
 * @param path the path or direct name, if it matched no queue and so may create one
 */
public record Target(
        Address address,
        boolean journal,
        @Nullable String subscriber,
        boolean exclusive,
        @Nullable Path path) {
    public record Path(String text, boolean isPublic) {}

    static Target of(Address address) {
        return new Target(address, false, null, false, null);
    }

    /** The settings that the name implies, for a queue that it creates. */
    public QueueSettings firstUse() {
        return path == null
                ? QueueSettings.defaults()
                : QueueSettings.defaults().withPublic(path.isPublic()).withIgnoredCase(true);
    }

    /** Whether it is the queue or topic itself. */
    public boolean isWhole() {
        return !journal && subscriber == null;
    }

    Target withJournal() {
        return new Target(address, true, subscriber, exclusive, path);
    }

    Target withSubscriber(String name) {
        return new Target(Address.topic(address.name()), journal, name, exclusive, path);
    }

    Target withExclusive() {
        return new Target(address, journal, subscriber, true, path);
    }
}
