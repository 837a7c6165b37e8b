package dev.waybill.jms.simplified;

import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSException;

/** Calls the classic API and throws the simplified API's exceptions. */
final class Unchecked {
    interface Call<T> {
        T call() throws JMSException;
    }

    interface Action {
        void run() throws JMSException;
    }

    private Unchecked() {}

    static <T> T call(Call<T> call) {
        try {
            return call.call();
        } catch (JMSException failure) {
            throw JmsErrors.toRuntime(failure);
        }
    }

    static void run(Action action) {
        try {
            action.run();
        } catch (JMSException failure) {
            throw JmsErrors.toRuntime(failure);
        }
    }
}
