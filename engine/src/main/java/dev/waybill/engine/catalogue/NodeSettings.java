package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.security.ProcessSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What holds for the node as a whole.
 *
 * @param name its name in path names, and on its XA branches
 * @param address where other nodes can call it, or empty
 * @param maxBytes the quota of all its queues together
 * @param journalMaxAge zero for ever
 * @param serverId gives the lasting id on its XA branches, if it has one. It is asked when XA is first used
 */
public record NodeSettings(
        String name,
        String address,
        long maxBytes,
        long journalMaxBytes,
        Duration journalMaxAge,
        Supplier<Optional<String>> serverId) {
    public static final String SERVER_ID = "[A-Za-z0-9._-]{1,64}";

    public static NodeSettings read(Function<String, Optional<String>> source, String defaultName) {
        QueueSettings all = setting(source, "waybill.max.bytes", "maxBytes")
                .over(setting(source, "waybill.journal.max.bytes", "journalMaxBytes"))
                .over(setting(source, "waybill.journal.max.age", "journalMaxAge"));
        Optional<String> id = text(source, "waybill.server.id");
        if (id.isPresent() && !id.get().matches(SERVER_ID)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "WAYBILL_SERVER_ID must be up to 64 letters, digits, '.', '_' or '-'");
        }
        return new NodeSettings(
                text(source, "waybill.node").orElse(defaultName),
                text(source, "waybill.address").orElse(""),
                all.maxBytes(),
                all.journalMaxBytes(),
                all.journalMaxAge(),
                () -> id);
    }

    /** With an id for when the settings give none. */
    public NodeSettings orServerId(Supplier<String> kept) {
        return new NodeSettings(
                name,
                address,
                maxBytes,
                journalMaxBytes,
                journalMaxAge,
                () -> serverId.get().or(() -> Optional.of(kept.get())));
    }

    /** The node's settings take the values that a queue's do. */
    private static QueueSettings setting(Function<String, Optional<String>> source, String name, String ofAQueue) {
        try {
            return QueueSettings.parse(
                    text(source, name).map(text -> Map.of(ofAQueue, text)).orElse(Map.of()));
        } catch (WaybillException e) {
            throw new WaybillException(
                    e.code(), String.valueOf(e.getMessage()).replace(ofAQueue, ProcessSettings.variable(name)), e);
        }
    }

    private static Optional<String> text(Function<String, Optional<String>> source, String name) {
        return source.apply(name).map(String::strip).filter(value -> !value.isEmpty());
    }
}
