package dev.waybill.tests.samples.domain;

import dev.waybill.tests.samples.IdleResource;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import javax.transaction.xa.Xid;

/** Answers the request when its transaction reaches {@code stall-prepare} or {@code stall-commit}, and never goes on. */
public record Stall(String phase, HttpServletResponse response) implements IdleResource {
    @Override
    public int prepare(Xid xid) {
        stallAt("stall-prepare");
        return XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) {
        stallAt("stall-commit");
    }

    private void stallAt(String reached) {
        if (phase.equals(reached)) {
            try {
                response.setStatus(202);
                response.setContentLength(0);
                response.flushBuffer();
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
            new Semaphore(0).acquireUninterruptibly();
        }
    }
}
