package dev.waybill.api;

/**
 * The properties by which a sender asks for more than JMS has. Consumers see only the label, so a message that is sent
 * on does not ask for the rest again. Any other name that begins {@code JMS_Waybill_} fails the send.
 */
public final class Options {
    /** A description of up to 249 characters. */
    public static final String LABEL = "JMS_Waybill_Label";

    /** The name of the queue that gets this message's {@link Receipts}. The sender needs {@code send} there. */
    public static final String ADMINISTRATION_QUEUE = "JMS_Waybill_AdministrationQueue";

    /** Which receipts to make: an {@code int} of flags from {@link Receipts}, or their names with commas between. */
    public static final String RECEIPTS = "JMS_Waybill_Receipts";

    /** If true, a copy goes to {@link Waybill#NODE_JOURNAL} as the send commits. */
    public static final String JOURNAL = "JMS_Waybill_Journal";

    /** Milliseconds from the send. A message that has not committed, or reached its node, by then becomes a dead letter. */
    public static final String TIME_TO_REACH_QUEUE = "JMS_Waybill_TimeToReachQueue";

    /** The names of a topic's durable subscribers, with commas between. They alone get the message, whatever their rules. */
    public static final String RECIPIENTS = "JMS_Waybill_Recipients";

    /** If true, the send commits at once, whatever becomes of the transaction that it was made in. */
    public static final String IMMEDIATE = "JMS_Waybill_Immediate";

    /**
     * Text of up to 255 characters. If this sender has sent it to this destination within its {@link
     * QueueSettings#duplicateWindow}, the send succeeds and stores nothing.
     */
    public static final String DUPLICATE_KEY = "JMS_Waybill_DuplicateKey";

    /** If true, each hop on the way to another node is reported to {@link dev.waybill.api.network.Network#REPORT_QUEUE}. */
    public static final String TRACE = "JMS_Waybill_Trace";

    private Options() {}
}
