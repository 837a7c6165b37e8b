package dev.waybill.trials.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Store;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.transaction.xa.XAException;

/** An engine on a real store. Its clock, its housekeeping, its failures and its restarts come only when a history says. */
final class Rig implements AutoCloseable {
    private static final Set<String> WRITES = Set.of("commit", "prepare", "commitPrepared", "rollbackPrepared");

    /** Always a multiple of 100, and no due time is, so that none falls on the very moment. */
    long now = 1_800_000_000_000L;

    Engine engine;

    private final Supplier<Store> opening;
    private final Path keys;
    private Store store;
    private Fault armed = Fault.NONE;
    private Fault met = Fault.NONE;

    interface Work {
        void run() throws XAException;
    }

    Rig(Supplier<Store> opening, Path keys) {
        this.opening = opening;
        this.keys = keys;
        start();
    }

    /** Has the work's first write meet the fault, which its caller must be told of. Returns NONE if it wrote nothing. */
    Fault attempt(Fault fault, Work work) {
        armed = fault;
        met = Fault.NONE;
        Throwable told = catchThrowable(work::run);
        armed = Fault.NONE;
        if (met == Fault.NONE) {
            assertThat(told).doesNotThrowAnyException();
        } else {
            assertThat(told).as("what " + met + " threw").isInstanceOfAny(WaybillException.class, XAException.class);
        }
        return met;
    }

    /** After a crash the engine has had no chance to tidy. */
    void restart(boolean crash) {
        if (crash) {
            store.close();
            var unused = catchThrowable(engine::close);
        } else {
            engine.close();
        }
        start();
    }

    @Override
    public void close() {
        engine.close();
    }

    private void start() {
        store = opening.get();
        Store real = store;
        var faulty = (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, arguments) -> call(real, method, arguments));
        engine = Engine.start(
                faulty,
                KeySettings.in(keys),
                Retention.read(name -> Optional.empty()),
                () -> Instant.ofEpochMilli(now),
                NodeSettings.read(name -> Optional.empty(), "simulated").orServerId(() -> "simulated"),
                housekeeping -> {});
    }

    private Object call(Store real, Method method, Object[] arguments) throws Throwable {
        Fault fault = Fault.NONE;
        if (armed != Fault.NONE && WRITES.contains(method.getName())) {
            fault = armed;
            // The first send to an encrypted queue begins by storing a key.
            boolean beforehand = arguments[0] instanceof Batch batch
                    && !batch.catalogueChanges().isEmpty();
            met = beforehand && fault.isCrash() ? Fault.CRASH_BEFORE : fault;
            armed = Fault.NONE;
        }
        Object result = null;
        try {
            result = fault.takesEffect ? method.invoke(real, arguments) : null;
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
        if (fault == Fault.NONE) {
            return result;
        } else if (result instanceof Commit commit) {
            commit.await();
        }
        throw new WaybillException(fault.code, "Injected");
    }
}
