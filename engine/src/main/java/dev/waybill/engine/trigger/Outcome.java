package dev.waybill.engine.trigger;

/** How an action ended. */
public sealed interface Outcome {
    Outcome DONE = new Done();

    record Done() implements Outcome {}

    /** No fault of the message's. The trigger pauses, and no attempt is used. */
    record NotNow(String reason) implements Outcome {}

    /**
     * It uses an attempt.
     *
     * @param summary for logs and operators, so it holds nothing of the message's content
     * @param inFull for the dead letter and the trigger's owner
     */
    record Failed(String summary, String inFull) implements Outcome {
        public Failed(String summary) {
            this(summary, summary);
        }
    }
}
