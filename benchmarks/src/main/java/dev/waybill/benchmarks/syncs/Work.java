package dev.waybill.benchmarks.syncs;

import dev.waybill.benchmarks.Fork;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.XAJMSContext;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** One kind of work in a forked JVM. Arguments: kind, folder, sessions, messages to store, steps for each session. */
public final class Work {
    enum Kind {
        SEND("A persistent send", JMSContext.AUTO_ACKNOWLEDGE, 1),
        RECEIVE("A receive, acknowledged automatically", JMSContext.AUTO_ACKNOWLEDGE, 1),
        DUPS_OK("A receive with `DUPS_OK_ACKNOWLEDGE`", JMSContext.DUPS_OK_ACKNOWLEDGE, 0),
        ACKNOWLEDGE("A receive and `acknowledge()`", JMSContext.CLIENT_ACKNOWLEDGE, 1),
        COMMIT("A receive, a send and a commit", JMSContext.SESSION_TRANSACTED, 1),
        XA_ONE_PHASE("The same under XA, in one phase", JMSContext.SESSION_TRANSACTED, 1),
        XA_TWO_PHASES("The same under XA, in two phases", JMSContext.SESSION_TRANSACTED, 2);

        final String title;
        final int mode;

        /** What each step of a lone session must take. */
        final int promisedSyncs;

        Kind(String title, int mode, int promisedSyncs) {
            this.title = title;
            this.mode = mode;
            this.promisedSyncs = promisedSyncs;
        }
    }

    private record Branch(String id) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return id.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    private final Kind kind;
    private final JMSContext jms;
    private final Queue out;
    private final JMSConsumer consumer;

    private Work(WaybillConnectionFactory waybill, Kind kind) {
        this.kind = kind;
        boolean xa = kind == Kind.XA_ONE_PHASE || kind == Kind.XA_TWO_PHASES;
        jms = xa ? waybill.createXAContext() : waybill.createContext(kind.mode);
        out = jms.createQueue("out");
        consumer = jms.createConsumer(jms.createQueue("in"));
    }

    public static void main(String[] arguments) throws InterruptedException {
        Kind kind = Kind.valueOf(arguments[0]);
        int steps = Integer.parseInt(arguments[4]);
        try (var waybill = new WaybillConnectionFactory("waybill:file:" + arguments[1])) {
            fill(waybill, Integer.parseInt(arguments[3]));
            List<Thread> sessions = Stream.generate(() -> Fork.spawn(() -> new Work(waybill, kind).run(steps)))
                    .limit(Integer.parseInt(arguments[2]))
                    .toList();
            for (Thread session : sessions) {
                session.join();
            }
        }
    }

    private static void fill(WaybillConnectionFactory waybill, int messages) {
        try (JMSContext jms = waybill.createContext(JMSContext.SESSION_TRANSACTED)) {
            jms.createProducer().send(jms.createQueue("out"), "makes the queue");
            for (int i = 0; i < messages; i++) {
                jms.createProducer().send(jms.createQueue("in"), "message " + i);
            }
            jms.commit();
        }
    }

    private void run(int steps) throws Exception {
        try (jms) {
            for (int step = 0; step < steps; step++) {
                switch (kind) {
                    case SEND -> jms.createProducer().send(out, "message " + step);
                    case RECEIVE, DUPS_OK -> receive();
                    case ACKNOWLEDGE -> receive().acknowledge();
                    case COMMIT -> {
                        jms.createProducer().send(out, receive());
                        jms.commit();
                    }
                    case XA_ONE_PHASE, XA_TWO_PHASES -> forwardInBranch(((XAJMSContext) jms).getXAResource());
                }
            }
        }
    }

    private void forwardInBranch(XAResource resource) throws XAException {
        var branch = new Branch(UUID.randomUUID().toString());
        resource.start(branch, XAResource.TMNOFLAGS);
        jms.createProducer().send(out, receive());
        resource.end(branch, XAResource.TMSUCCESS);
        if (kind == Kind.XA_TWO_PHASES) {
            resource.prepare(branch);
        }
        resource.commit(branch, kind == Kind.XA_ONE_PHASE);
    }

    private Message receive() {
        return Objects.requireNonNull(consumer.receive(10_000), "A message is missing");
    }
}
