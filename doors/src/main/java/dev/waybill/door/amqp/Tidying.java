package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.WaybillException;
import java.util.Collection;
import java.util.function.Consumer;

/** One thing that cannot be given back must not keep the others. */
final class Tidying {
    private Tidying() {}

    /** Throws the first failure, once all have had their turn. */
    static <T> void each(Collection<T> things, Consumer<T> tidy) {
        WaybillException first = null;
        for (T thing : things) {
            try {
                tidy.accept(thing);
            } catch (WaybillException e) {
                first = requireNonNullElse(first, e);
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
