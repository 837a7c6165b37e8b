package dev.waybill.engine.network.wire;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeRole;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Names;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a routing node may know of a parcel.
 *
 * @param id the same for a parcel that is sent again unchanged, so that a routing node need hold only one
 * @param passed the nodes that have had it, beginning with the one that it is from
 * @param heldMillis how long routing nodes and the mail have held it
 * @param ticket empty unless it is traced. Only its source can read it, and it goes back with each report
 * @param signature empty unless the body is sealed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Label(
        Kind kind,
        String to,
        OpaqueKey id,
        List<String> passed,
        int maxHops,
        long heldMillis,
        byte[] ticket,
        byte[] signature) {
    private static final int LONGEST_TICKET = 12 << 10;
    private static final int LONGEST_SIGNATURE = 1 << 10;
    private static final long LONGEST_HELD = Duration.ofDays(3650).toMillis();

    public enum Kind {
        SHIPMENT,
        ANSWER,
        /** Of a traced parcel's hop. */
        REPORT,
        /** Says why a parcel could not be opened. It is unsigned, so it is only shown. */
        COMPLAINT
    }

    public Label {
        if (passed.isEmpty()
                || maxHops > NodeRole.MOST_HOPS
                || heldMillis < 0
                || ticket.length > LONGEST_TICKET
                || signature.length > LONGEST_SIGNATURE) {
            throw new WaybillException(ErrorCode.INVALID_MESSAGE, "A parcel's label is out of range");
        }
        heldMillis = Math.min(heldMillis, LONGEST_HELD);
    }

    public static Label decode(Decoder in) {
        return new Label(
                in.getEnum(Kind.class),
                node(in),
                OpaqueKey.decode(in),
                in.getAll(NodeRole.MOST_HOPS, Label::node),
                in.getInt(),
                in.getLong(),
                in.getBytes(),
                in.getBytes());
    }

    public void encode(Encoder out) {
        id.encode(out.putString(kind.name()).putString(to));
        out.putAll(passed, (node, same) -> same.putString(node))
                .putInt(maxHops)
                .putLong(heldMillis)
                .putBytes(ticket)
                .putBytes(signature);
    }

    public String from() {
        return passed.get(0);
    }

    public boolean isTraced() {
        return ticket.length > 0;
    }

    /** As a routing node hands it on. */
    public Label via(String router, long millis) {
        return new Label(
                kind,
                to,
                id,
                Stream.concat(passed.stream(), Stream.of(router)).toList(),
                maxHops,
                heldMillis + Math.max(0, millis),
                ticket,
                signature);
    }

    /** As it comes out of the mail. */
    public Label heldFor(long millis) {
        return new Label(
                kind,
                to,
                id,
                passed,
                maxHops,
                heldMillis + Math.min(Math.max(0, millis), LONGEST_HELD),
                ticket,
                signature);
    }

    static String node(Decoder in) {
        return Names.checked("node", in.getString());
    }
}
