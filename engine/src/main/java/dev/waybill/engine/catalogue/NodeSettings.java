package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.security.ProcessSettings;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What holds for the node as a whole.
 *
 * @param name its name in path names, and on its XA branches
 * @param maxBytes the quota of all its queues together
 * @param journalMaxAge zero for ever
 */
public record NodeSettings(String name, long maxBytes, long journalMaxBytes, Duration journalMaxAge) {
    public static NodeSettings read(Function<String, Optional<String>> source, String defaultName) {
        QueueSettings all = setting(source, "waybill.max.bytes", "maxBytes")
                .over(setting(source, "waybill.journal.max.bytes", "journalMaxBytes"))
                .over(setting(source, "waybill.journal.max.age", "journalMaxAge"));
        return new NodeSettings(
                text(source, "waybill.node").orElse(defaultName),
                all.maxBytes(),
                all.journalMaxBytes(),
                all.journalMaxAge());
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
