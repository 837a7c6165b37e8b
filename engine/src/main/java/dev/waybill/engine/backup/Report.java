package dev.waybill.engine.backup;

import dev.waybill.engine.store.Check;
import dev.waybill.engine.store.PreparedBranch;
import java.util.List;

/**
 * What an inspection found.
 *
 * @param messages in queues, journals and subscriptions
 * @param keys the names of those that the store needs
 * @param faults the first {@value #FAULTS_PER_CHECK} of each check
 * @param faultCount all of them
 * @param notes what the reader should know, though it is no fault
 */
public record Report(
        long messages,
        long auditRecords,
        List<String> keys,
        List<PreparedBranch> inDoubt,
        List<Fault> faults,
        long faultCount,
        List<String> notes) {
    static final int FAULTS_PER_CHECK = 20;

    public record Fault(Check check, String message) {}

    public boolean isSound() {
        return faultCount == 0;
    }
}
