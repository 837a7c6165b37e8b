package dev.waybill.engine.network.route;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.security.Names;
import dev.waybill.security.keys.Certificates;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.UUID;

/**
 * What a node says of itself to the directory.
 *
 * @param start changes at each start, which may have been a restore
 */
public record Advert(
        String name,
        X509Certificate certificate,
        long start,
        String site,
        boolean routes,
        List<Edge> links,
        List<PublicQueue> queues) {
    public static final int MOST_QUEUES = 2000;

    /** A link, as one of its ends sees it. */
    public record Edge(String to, int cost, boolean up) {
        public Edge {
            if (cost < 0 || cost > NodeRole.HIGHEST_COST) {
                throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A link's cost is out of range");
            }
        }
    }

    static Advert decode(Decoder in) {
        String name = Names.checked("node", in.getString());
        return new Advert(
                name,
                Certificates.parse(in.getBytes()),
                in.getLong(),
                site(in.getString()),
                in.getBoolean(),
                in.getAll(
                        Membership.MOST_NODES,
                        edge -> new Edge(Names.checked("node", edge.getString()), edge.getInt(), edge.getBoolean())),
                in.getAll(
                        MOST_QUEUES,
                        queue -> new PublicQueue(
                                queueName(queue.getString()),
                                name,
                                Verdict.shortened(queue.getString()),
                                guid(queue),
                                guid(queue))));
    }

    void encode(Encoder out) {
        out.putString(name)
                .putBytes(Certificates.der(certificate))
                .putLong(start)
                .putString(site)
                .putBoolean(routes)
                .putAll(
                        links,
                        (edge, to) ->
                                to.putString(edge.to()).putInt(edge.cost()).putBoolean(edge.up()))
                .putAll(
                        queues,
                        (queue, to) -> put(
                                put(to.putString(queue.name()).putString(queue.label()), queue.category()),
                                queue.id()));
    }

    private static String site(String text) {
        return text.isEmpty() ? text : Names.checked("site", text);
    }

    private static String queueName(String name) {
        if (name.indexOf('@') >= 0) {
            throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A node lists only its own queues");
        }
        DestinationNames.checkTarget(name);
        return name;
    }

    private static UUID guid(Decoder in) {
        return new UUID(in.getLong(), in.getLong());
    }

    private static Encoder put(Encoder out, UUID guid) {
        return out.putLong(guid.getMostSignificantBits()).putLong(guid.getLeastSignificantBits());
    }
}
