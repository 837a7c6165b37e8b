package dev.waybill.engine.names;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.message.Address;
import org.jspecify.annotations.Nullable;

/**
 * What a name reaches.
 *
 * @param address the queue or topic by its plain name, whose rights apply. It may not exist
 * @param subscriber the name of one of a topic's subscriptions
 * @param firstUse the settings that the name implies, for a queue that it creates
 */
public record Target(
        Address address, boolean journal, @Nullable String subscriber, boolean exclusive, QueueSettings firstUse) {
    static Target of(Address address) {
        return new Target(address, false, null, false, QueueSettings.defaults());
    }

    /** Whether it is the queue or topic itself. */
    public boolean isWhole() {
        return !journal && subscriber == null;
    }

    Target withJournal() {
        return new Target(address, true, subscriber, exclusive, firstUse);
    }

    Target withSubscriber(String name) {
        return new Target(Address.topic(address.name()), journal, name, exclusive, firstUse);
    }

    Target withExclusive() {
        return new Target(address, journal, subscriber, true, firstUse);
    }
}
