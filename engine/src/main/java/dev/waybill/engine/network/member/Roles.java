package dev.waybill.engine.network.member;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeRole;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.Names;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks and stores a {@link NodeRole}. */
final class Roles {
    private static final int FORMAT = 1;
    private static final int MOST_SITES = 1000;

    private Roles() {}

    static NodeRole checked(NodeRole typed) {
        if (typed.maxHops() < 1 || typed.maxHops() > NodeRole.MOST_HOPS) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "maxHops is from 1 to " + NodeRole.MOST_HOPS + ", not " + typed.maxHops());
        }
        Limits.require("Sites with a cost", typed.siteCosts().size(), MOST_SITES);
        Map<String, Integer> costs = new HashMap<>();
        typed.siteCosts().forEach((site, cost) -> {
            if (costs.put(Names.checked("site", site), checkedCost(cost)) != null) {
                throw new WaybillException(
                        ErrorCode.INVALID_SETTING, "The site " + Names.quote(site) + " is given twice");
            }
        });
        return new NodeRole(
                Names.checked("node", typed.name()),
                Addresses.checked(typed.address()),
                typed.site().isBlank() ? "" : Names.checked("site", typed.site()),
                typed.routes(),
                typed.maxHops(),
                costs);
    }

    static int checkedCost(int cost) {
        if (cost < 1 || cost > NodeRole.HIGHEST_COST) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "A cost is from 1 to " + NodeRole.HIGHEST_COST + ", not " + cost);
        }
        return cost;
    }

    static NodeRole decode(byte[] stored) {
        var in = new Decoder(stored).expectVersion(FORMAT, "node's role");
        return new NodeRole(
                in.getString(),
                in.getString(),
                in.getString(),
                in.getBoolean(),
                in.getInt(),
                in.getAll(MOST_SITES, site -> Map.entry(site.getString(), site.getInt())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> {
                            throw Decoder.damaged("one site twice");
                        })));
    }

    static byte[] encode(NodeRole role) {
        return new Encoder()
                .putByte(FORMAT)
                .putString(role.name())
                .putString(role.address())
                .putString(role.site())
                .putBoolean(role.routes())
                .putInt(role.maxHops())
                .putAll(
                        role.siteCosts().entrySet(),
                        (site, out) -> out.putString(site.getKey()).putInt(site.getValue()))
                .toBytes();
    }
}
