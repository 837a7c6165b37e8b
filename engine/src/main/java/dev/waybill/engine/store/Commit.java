package dev.waybill.engine.store;

import dev.waybill.api.WaybillException;

/** A batch that is applied, and on its way to being durable. */
public interface Commit {
    Commit DURABLE = () -> {};

    /**
     * Returns once the batch would survive a power cut. An interrupt does not end the wait.
     *
     * @throws WaybillException with {@code OUTCOME_UNKNOWN} if the store failed first
     */
    void await();
}
