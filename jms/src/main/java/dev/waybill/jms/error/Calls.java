package dev.waybill.jms.error;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import jakarta.jms.JMSException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls the engine and throws the classic API's exceptions. */
public final class Calls {
    private Calls() {}

    public static <T extends @Nullable Object> T get(Supplier<T> engineCall) throws JMSException {
        try {
            return engineCall.get();
        } catch (WaybillException e) {
            throw JmsErrors.toJms(e);
        }
    }

    public static void run(Runnable engineCall) throws JMSException {
        try {
            engineCall.run();
        } catch (WaybillException e) {
            throw JmsErrors.toJms(e);
        }
    }

    public static JMSException closed(String what) {
        return new jakarta.jms.IllegalStateException("The " + what + " is closed", ErrorCode.CLOSED.name());
    }

    public static JMSException notSupported(String feature) {
        return new jakarta.jms.IllegalStateException(
                "Waybill does not have " + feature, ErrorCode.NOT_SUPPORTED.name());
    }
}
