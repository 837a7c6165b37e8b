package dev.waybill.engine.configuration;

import dev.waybill.security.Names;

/**
 * What a declaration's key means, however it was spelt.
 *
 * @param name of a queue, a topic, an ACL's target or a trigger
 * @param detail a setting, a subscriber or a right, as the part has it; otherwise empty
 */
record Key(Section section, String name, Part part, String detail) {
    /** A node's name ignores case. */
    Key {
        int at = name.lastIndexOf('@');
        if (at > 0) {
            name = name.substring(0, at).strip() + "@" + Names.fold(name.substring(at + 1));
        }
    }

    enum Section {
        QUEUE,
        TOPIC,
        ACL,
        TRIGGER;

        boolean isDestination() {
            return this == QUEUE || this == TOPIC;
        }
    }

    enum Part {
        /** The destination exists. */
        ITSELF,
        SETTING,
        /** A list, which is read as a {@link #SUBSCRIBER} for each name. */
        SUBSCRIBERS,
        /** The subscriber exists. */
        SUBSCRIBER,
        RULE,
        OWNER,
        TARGET,
        ALLOW,
        DENY
    }

    /** Whether both are about one subscriber, or one trigger. */
    boolean sharesSubjectWith(Key other) {
        return section == other.section
                && name.equals(other.name)
                && (section == Section.TRIGGER
                        || (isOfSubscriber() && other.isOfSubscriber() && detail.equals(other.detail)));
    }

    boolean isOfSubscriber() {
        return part == Part.SUBSCRIBER || part == Part.RULE || part == Part.OWNER || part == Part.TARGET;
    }
}
