package dev.waybill.engine;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;

/** The words that the contracts for MSMQ's and Oracle AQ's features share. */
abstract class FeatureTestBase extends ProtectionTestBase {
    static final QueueSettings DEFAULTS = QueueSettings.defaults();
    static final TestXid XID = new TestXid(1);

    FeatureTestBase(StoreFixture fixture) {
        super(fixture);
    }

    void orders(QueueSettings settings) {
        engine.declare(APP, ORDERS, settings);
    }

    Receiver consumer(String queue) {
        return consumerAs(APP, queue);
    }

    Receiver consumerAs(Principal principal, String queue) {
        return engine.consume(principal, queue, Selector.ALL, ConsumerKind.SESSION);
    }

    List<String> drain(String queue) {
        return drain(queue, null);
    }

    List<String> texts(String queue) {
        return browse(queue).stream().map(EngineTestBase::text).toList();
    }

    List<StoredMessage> browseAs(Principal reader, String queue) {
        return Stream.generate(engine.browse(reader, queue, Selector.ALL, true)::next)
                .takeWhile(Objects::nonNull)
                .map(Browser.Seen::stored)
                .toList();
    }

    long depth(String queue) {
        return engine.status(APP, queue).depth();
    }

    /** Does the work in a branch, and leaves that prepared. */
    void prepare(Consumer<Transaction> work) throws XAException {
        XaBranches branches = engine.branches(APP);
        work.accept(branches.begin(XID, Duration.ZERO));
        branches.leave(XID, true, XaBranches.Leaving.DONE);
        branches.prepare(XID);
    }

    void finishPrepared(boolean commits) throws XAException {
        if (commits) {
            engine.branches(APP).commitPrepared(XID);
        } else {
            engine.branches(APP).rollback(XID);
        }
    }
}
