package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.engine.trigger.Outcome;
import dev.waybill.engine.trigger.Outlet;
import dev.waybill.engine.trigger.Webhook;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** Triggers that run on the test's own thread, whenever it moves the clock. */
abstract class TriggerTestBase extends EngineTestBase {
    static final Principal BILLING = Principal.application("billing");
    static final long LONGEST_PAUSE = 10_000;

    /** What the handlers and the webhook were given, as {@code text#attempt}. */
    final List<String> calls = new ArrayList<>();

    Function<String, Outcome> answer = text -> Outcome.DONE;
    int tasks;

    TriggerTestBase(StoreFixture fixture) {
        super(fixture);
    }

    @BeforeEach
    void startTriggers() {
        engine.triggers()
                .start(
                        task -> {
                            tasks++;
                            task.run();
                        },
                        List.of(new Webhook("crm", Set.of("app:shop"), this::record)));
    }

    @Override
    protected void restart() {
        super.restart();
        startTriggers();
    }

    Outcome record(Outlet.Firing firing) {
        String text = new String(firing.message().body().bytes(), UTF_8);
        calls.add(text + "#" + firing.attempt());
        return answer.apply(text);
    }

    Runnable register(String handler) {
        return engine.triggers().register(APP, handler, this::record);
    }

    void put(Trigger trigger) {
        engine.triggers().put(APP, trigger);
    }

    void send(String... texts) {
        for (String text : texts) {
            message(ORDERS, text).send();
        }
    }

    TriggerStatus status() {
        return engine.triggers().list(APP).get(0);
    }

    List<String> texts(String queue) {
        return browse(queue).stream().map(EngineTestBase::text).toList();
    }
}
