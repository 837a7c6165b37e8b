package dev.waybill.trials;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.XAException;

/** The process whose power is cut. It prints a line for each thing that Waybill has confirmed, and never ends by itself. */
final class Clerks {
    /** Each is numbered from 0 in each round. */
    static final List<String> SENT_TO = List.of("plain", "secret", "work");

    private final WaybillConnectionFactory factory;
    private final String round;

    private Clerks(WaybillConnectionFactory factory, String round) {
        this.factory = factory;
        this.round = round;
    }

    static ProcessBuilder launcher(Path data, String round, String... javaOptions) {
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(List.of(javaOptions));
        words.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), Clerks.class.getName(), Embedded.urlOf(data), round));
        return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    public static void main(String[] arguments) {
        var factory = new WaybillConnectionFactory(arguments[0]);
        String round = arguments[1];
        factory.waybill()
                .declareQueue(
                        round + "secret",
                        QueueSettings.defaults().withEncryption(true).withAudit(true));
        var clerks = new Clerks(factory, round);
        SENT_TO.forEach(queue -> new Thread(() -> clerks.send(queue)).start());
        new Thread(clerks::move).start();
        new Thread(clerks::prepare).start();
    }

    private void send(String queue) {
        JMSContext jms = factory.createContext();
        for (int number = 0; ; number++) {
            Embedded.send(jms, round + queue, number + " ".repeat(queue.equals("plain") ? 6000 : 100));
            confirm(queue);
        }
    }

    /** One receive and two sends, together. */
    private void move() {
        JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED);
        JMSConsumer work = jms.createConsumer(jms.createQueue(round + "work"));
        while (true) {
            String text = work.receiveBody(String.class);
            Embedded.send(jms, round + "left", text);
            Embedded.send(jms, round + "right", text);
            jms.commit();
            confirm("moved");
        }
    }

    private void prepare() {
        XAJMSContext jms = factory.createXAContext();
        try {
            for (int number = 0; ; number++) {
                var xid = new TestXid(number);
                String text = "" + number;
                xid.prepare(jms.getXAResource(), () -> Embedded.send(jms, round + "xa", text));
                confirm("prepared");
                jms.getXAResource().commit(xid, false);
                confirm("committed");
            }
        } catch (XAException e) {
            throw new AssertionError(e);
        }
    }

    private static void confirm(String what) {
        System.out.print(what + "\n");
    }
}
