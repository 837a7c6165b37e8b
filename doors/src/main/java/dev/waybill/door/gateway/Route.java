package dev.waybill.door.gateway;

import dev.waybill.security.Names;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;

/**
 * One way between a name here and a name at the provider.
 *
 * @param remote a queue's name or, going out, {@code topic://NAME}
 */
record Route(boolean outbound, String local, String remote) {
    private static final String TOPIC = "topic://";

    static Route parse(boolean outbound, String text) {
        String[] ends = text.split("\\s*(->|→)\\s*", -1);
        if (ends.length != 2 || ends[0].isEmpty() || ends[1].isEmpty()) {
            throw new IllegalArgumentException("needs routes of the form FROM -> TO, not " + Names.quote(text));
        }
        var route = new Route(outbound, ends[outbound ? 0 : 1], ends[outbound ? 1 : 0]);
        if (!outbound && route.isToTopic()) {
            throw new IllegalArgumentException(
                    "reads only the provider's queues. Have a queue there subscribe to the topic");
        }
        return route;
    }

    Destination remoteIn(Session session) throws JMSException {
        return isToTopic() ? session.createTopic(remote.substring(TOPIC.length())) : session.createQueue(remote);
    }

    String source() {
        return outbound ? local : remote;
    }

    @Override
    public String toString() {
        return outbound ? "out " + local + " -> " + remote : "in " + remote + " -> " + local;
    }

    boolean isToTopic() {
        return remote.regionMatches(true, 0, TOPIC, 0, TOPIC.length());
    }
}
