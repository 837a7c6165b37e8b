package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Carries a failure across the line between the engine's exceptions and JMS's. */
public final class Calls {
    private Calls() {}

    public interface JmsCall<T> {
        T call() throws JMSException;
    }

    public static <T extends @Nullable Object> T get(Supplier<T> engineCall) throws JMSException {
        try {
            return engineCall.get();
        } catch (WaybillException e) {
            throw JmsErrors.toJms(e);
        }
    }

    static void run(Runnable engineCall) throws JMSException {
        try {
            engineCall.run();
        } catch (WaybillException e) {
            throw JmsErrors.toJms(e);
        }
    }

    public static <T> T unchecked(JmsCall<T> call) {
        try {
            return call.call();
        } catch (JMSException e) {
            throw JmsErrors.toRuntime(e);
        }
    }

    static JMSException closed(String what) {
        return new jakarta.jms.IllegalStateException("The " + what + " is closed", ErrorCode.CLOSED.name());
    }

    static JMSException notSupported(String feature) {
        return new jakarta.jms.IllegalStateException(
                "Waybill does not have " + feature, ErrorCode.NOT_SUPPORTED.name());
    }

    /** A time-out that is negative does not wait, and one too long to count waits for ever. */
    static long nanos(Duration timeout) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
    }
}
