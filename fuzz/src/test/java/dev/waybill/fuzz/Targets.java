package dev.waybill.fuzz;

import dev.waybill.api.format.FormatterTargets;
import dev.waybill.console.transfer.ImportTargets;
import dev.waybill.door.amqp.AmqpTargets;
import dev.waybill.engine.access.AccessTargets;
import dev.waybill.engine.audit.HeadTargets;
import dev.waybill.engine.catalogue.CatalogueTargets;
import dev.waybill.engine.database.WorkTargets;
import dev.waybill.engine.door.DoorTargets;
import dev.waybill.engine.effects.HistoryTargets;
import dev.waybill.engine.message.MessageTargets;
import dev.waybill.engine.network.member.MemberTargets;
import dev.waybill.engine.network.route.AdvertTargets;
import dev.waybill.engine.network.stream.StreamTargets;
import dev.waybill.engine.network.wire.FrameTargets;
import dev.waybill.engine.operate.ReportTargets;
import dev.waybill.engine.protection.ProtectionTargets;
import dev.waybill.engine.selector.SelectorTargets;
import dev.waybill.engine.trigger.TriggerTargets;
import dev.waybill.security.audit.AuditTargets;
import dev.waybill.security.backup.BackupTargets;
import dev.waybill.security.keys.KeyTargets;
import dev.waybill.store.file.RawFileTargets;
import dev.waybill.store.file.SlotTargets;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** Every target, by name. Each is in its parser's package. */
public final class Targets {
    static final Map<String, Callable<Target<?>>> ALL = new TreeMap<>(Map.<String, Callable<Target<?>>>ofEntries(
            Map.entry(
                    "message",
                    () -> Target.anyOf(
                            MessageTargets.stored(),
                            MessageTargets.values(),
                            ProtectionTargets.signedBytes(),
                            WorkTargets.work())),
            Map.entry(
                    "catalogue",
                    () -> Target.anyOf(
                            CatalogueTargets.destination(),
                            CatalogueTargets.subscription(),
                            TriggerTargets.definition(),
                            ProtectionTargets.dataKey())),
            Map.entry("access", AccessTargets::all),
            Map.entry("slot", SlotTargets::all),
            Map.entry("peer", MemberTargets::all),
            Map.entry(
                    "records",
                    () -> Target.anyOf(
                            HistoryTargets.event(),
                            ProtectionTargets.quarantined(),
                            ProtectionTargets.keyRecords(),
                            HeadTargets.head(),
                            StreamTargets.gap(),
                            ReportTargets.consumers(),
                            DoorTargets.status(),
                            SlotTargets.countsAndKeys())),
            Map.entry("deliveries", RawFileTargets::deliveries),
            Map.entry("salvage-log", RawFileTargets::log),
            Map.entry("salvage-table", RawFileTargets::table),
            Map.entry("audit", AuditTargets::all),
            Map.entry("backup", BackupTargets::all),
            Map.entry("keys", KeyTargets::all),
            Map.entry("queue-name", NameTargets::queues),
            Map.entry("other-names", NameTargets::others),
            Map.entry("selector", SelectorTargets::selector),
            Map.entry("frame", FrameTargets::exchange),
            Map.entry("frame-head", FrameTargets::head),
            Map.entry("shipment", StreamTargets::shipment),
            Map.entry("answer", StreamTargets::answerAndIntake),
            Map.entry("advert", AdvertTargets::advert),
            Map.entry("import", ImportTargets::lines),
            Map.entry("xml", FormatterTargets::xml),
            Map.entry("json", FormatterTargets::json),
            Map.entry("amqp", AmqpTargets::all)));

    private Targets() {}

    /** Lists the names, for {@code fuzz/run}. */
    public static void main(String[] args) {
        ALL.keySet().forEach(System.out::println);
    }
}
