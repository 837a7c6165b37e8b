package dev.waybill.adapter.core;

import static org.awaitility.Awaitility.await;

import dev.waybill.api.Waybill;
import dev.waybill.jms.classic.JmsConnection;
import dev.waybill.jms.extension.Extensions;
import dev.waybill.jms.simplified.Contexts;
import dev.waybill.security.Principal;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import jakarta.resource.ResourceException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** A started adapter on a real store, and a way in beside it. */
@Tag(EachStore.TAG)
abstract class AdapterTestBase {
    final ScriptedServer server = new ScriptedServer();
    final Map<String, String> settings = new HashMap<>();
    RunningCore adapter;

    @TempDir
    Path data;

    void start() throws ResourceException {
        settings.put("waybill.data", data.toString());
        if (EachStore.isPostgres()) {
            settings.putIfAbsent("waybill.url", EachStore.urlFor(data));
        }
        adapter = new RunningCore(server.context(), name -> Optional.ofNullable(settings.get(name)));
    }

    @AfterEach
    void stopLeavesNoThread() {
        if (adapter != null) {
            adapter.stop();
        }
        await().until(() -> server.threads.stream().noneMatch(Thread::isAlive));
    }

    /** Outside a server, the adapter takes every caller for this application. */
    Waybill application() {
        return new Extensions(adapter.engine(), Applications.current());
    }

    Waybill waybill() {
        return new Extensions(adapter.engine(), Principal.OWNER);
    }

    JMSContext context() {
        return Contexts.over(new JmsConnection(adapter.engine(), Principal.OWNER), JMSContext.AUTO_ACKNOWLEDGE);
    }
}
