package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.Engine;
import dev.waybill.security.Principal;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.engine.EventHandler;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;

/**
 * What the links of one open connection share.
 *
 * @param errors takes what the console shows as the last error
 * @param thread runs a task on the connection's thread. Any thread may call it, and it never blocks
 * @param guard runs a handler's work, and ends the connection if that fails
 */
record Visit(
        House house,
        Principal principal,
        String clientId,
        Answers answers,
        Consumer<String> errors,
        Executor thread,
        Executor guard) {
    Engine engine() {
        return house.engine();
    }

    /** The library throws at a word on a link that either side has ended, or whose session or connection it has. */
    static boolean isUsable(Link<?> link) {
        return link.isLocallyOpen()
                && link.isRemotelyOpen()
                && link.getSession().isRemotelyOpen()
                && link.getConnection().isRemotelyOpen()
                && link.getEngine().isRunning();
    }

    void reserve(long bytes) {
        house.budget().take(principal, bytes);
    }

    void free(long bytes) {
        house.budget().giveBack(principal, bytes);
    }

    <T> EventHandler<T> handler(Consumer<T> work) {
        return subject -> guard.execute(() -> work.accept(subject));
    }

    /** Notes a refusal, and gives it as the client is told of it. */
    ErrorCondition refusal(WaybillException cause) {
        if (cause.code() == ErrorCode.OUTCOME_UNKNOWN) {
            // Clients read any refusal as "not stored". Only a lost connection tells them that nobody knows.
            throw cause;
        }
        errors.accept(String.valueOf(cause.getMessage()));
        return Conditions.of(cause);
    }
}
