package dev.waybill.engine.backup;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.StoppedTrail;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.catalogue.StoredQueues;
import dev.waybill.engine.protection.KeysAtHand;
import dev.waybill.engine.protection.PayloadCheck;
import dev.waybill.engine.store.Check;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.StoppedStore;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.security.backup.BackupFile;
import dev.waybill.security.keys.KeySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Checks a stopped store or a backup, and changes neither. Damage is reported; any other failure is thrown. */
public final class Inspector {
    private final Map<Check, Long> faultCounts = new EnumMap<>(Check.class);
    private final List<Report.Fault> faults = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> keyNames = new ArrayList<>();
    private final List<PreparedBranch> inDoubt = new ArrayList<>();
    private long messages;
    private long auditRecords;

    private interface Step {
        void run() throws IOException;
    }

    private Inspector() {}

    /** It may write in the scratch folder, which the caller then deletes. */
    public static Report ofStore(String url, KeySettings settings, Path scratch) throws IOException {
        var inspector = new Inspector();
        inspector.attempt(Check.CHECKSUMS, () -> {
            StoreProvider.Place place = StoreProvider.placeOfUrl(url);
            try (StoppedStore store = place.provider().openStopped(place.location(), scratch)) {
                boolean inUse = store.isInUse();
                if (inUse) {
                    inspector.notes.add(
                            "Nodes are using it, so the trail's end was not compared with the keys folder. For that,"
                                    + " run: waybill audit verify");
                }
                inspector.inspect(store, KeysAtHand.of(store, settings), !inUse);
            }
        });
        return inspector.report();
    }

    /** Unpacks the backup in the scratch folder, which the caller then deletes. */
    public static Report ofBackup(Path file, KeySettings settings, Path scratch) throws IOException {
        var inspector = new Inspector();
        inspector.attempt(Check.CHECKSUMS, () -> {
            BackupFile backup = BackupFile.open(file);
            KeysAtHand keys = KeysAtHand.of(settings);
            inspector.notes.add("The backup was taken at " + backup.manifest().takenAt() + ".");
            for (String name : Restore.differentKeys(backup.manifest(), keys)) {
                inspector.fault(Check.KEYS, "The key '%s' in %s is not the backup's.".formatted(name, keys.places()));
            }
            StoreProvider.Place place = StoreProvider.placeOfUrl("waybill:file:" + scratch.resolve("store"));
            place.provider().restore(place.location(), backup::openSnapshot, store -> {});
            try (StoppedStore store = place.provider().openStopped(place.location(), scratch)) {
                inspector.inspect(store, keys, false);
            }
        });
        return inspector.report();
    }

    private void inspect(StoppedStore store, KeysAtHand keys, boolean isCurrent) throws IOException {
        keyNames.addAll(KeysAtHand.neededBy(store).values());
        for (String name : keyNames) {
            if (keys.fingerprint(name) == null && !keys.isGivenUp(name)) {
                fault(Check.KEYS, "The key '%s' is not in %s.".formatted(name, keys.places()));
            }
        }
        checkEntries(store, keys);
        attempt(Check.BRANCHES, () -> inDoubt.addAll(store.preparedBranches()));
        attempt(
                Check.AUDIT,
                () -> auditRecords =
                        new StoppedTrail(store, keys).verify(isCurrent, what -> fault(Check.AUDIT, what), notes::add));
    }

    private void checkEntries(StoppedStore store, KeysAtHand keys) {
        var queues = new StoredQueues(store);
        var payloads = new PayloadCheck(
                store, StoreIdentity.storedIn(store).orElse(""), keys, what -> fault(Check.KEYS, what));
        var quarantined = new AtomicLong();
        store.check(new StoppedStore.Observer() {
            @Override
            public void entry(Entry entry, byte[] payload) {
                StoredQueues.Queue queue = queues.find(entry.queue());
                if (queue != null) {
                    messages += queue.role() == LiveQueue.Role.HISTORY ? 0 : 1;
                    String why = payloads.faultOf(queue, entry, payload);
                    if (why != null) {
                        fault(
                                Check.PAYLOADS,
                                "Entry %d of %s cannot be read: %s.".formatted(entry.id(), queue.name(), why));
                    }
                } else if (entry.queue() == ReservedQueues.QUARANTINE) {
                    quarantined.incrementAndGet();
                }
            }

            @Override
            public void fault(Check check, String sentence) {
                Inspector.this.fault(check, sentence);
            }

            @Override
            public String nameOf(long number) {
                return queues.describe(number);
            }
        });
        if (payloads.undecrypted() > 0) {
            notes.add(
                    "Encrypted entries that could not be checked without their keys: " + payloads.undecrypted() + ".");
        }
        if (quarantined.get() > 0) {
            notes.add("Records in quarantine: " + quarantined + ". See: waybill key quarantine");
        }
    }

    private void attempt(Check check, Step step) throws IOException {
        try {
            step.run();
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.STORE_DAMAGED) {
                throw e;
            }
            fault(check, String.valueOf(e.getMessage()));
        }
    }

    private void fault(Check check, String message) {
        var fault = new Report.Fault(check, message);
        if (!faults.contains(fault) && faultCounts.merge(check, 1L, Long::sum) <= Report.FAULTS_PER_CHECK) {
            faults.add(fault);
        }
    }

    private Report report() {
        long faultCount =
                faultCounts.values().stream().mapToLong(Long::longValue).sum();
        return new Report(messages, auditRecords, keyNames, inDoubt, faults, faultCount, notes);
    }
}
