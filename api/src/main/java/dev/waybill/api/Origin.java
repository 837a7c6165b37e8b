package dev.waybill.api;

/**
 * Where a request came from, for the audit trail and for throttling.
 *
 * @param address the remote address
 * @param requestId empty if there is none
 */
public record Origin(String address, String requestId) {
    /** Code in this JVM. */
    public static final Origin LOCAL = new Origin("local", "");
}
