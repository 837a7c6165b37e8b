package dev.waybill.jms.error;

import jakarta.jms.JMSException;

/** Calls the classic API and throws the simplified API's exceptions. */
public final class Unchecked {
    public interface Call<T> {
        T call() throws JMSException;
    }

    public interface Action {
        void run() throws JMSException;
    }

    private Unchecked() {}

    public static <T> T call(Call<T> call) {
        try {
            return call.call();
        } catch (JMSException failure) {
            throw JmsErrors.toRuntime(failure);
        }
    }

    public static void run(Action action) {
        try {
            action.run();
        } catch (JMSException failure) {
            throw JmsErrors.toRuntime(failure);
        }
    }
}
