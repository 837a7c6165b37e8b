package dev.waybill.engine.configuration;

/**
 * What a declaration's key means, however it was spelt.
 *
 * @param name of a queue, a topic or an ACL's target
 * @param detail a setting, a subscriber or a right, as the part has it; otherwise empty
 */
record Key(Section section, String name, Part part, String detail) {
    enum Section {
        QUEUE,
        TOPIC,
        ACL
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
        ALLOW,
        DENY
    }

    boolean isOfSubscriber() {
        return part == Part.SUBSCRIBER || part == Part.RULE || part == Part.OWNER;
    }
}
