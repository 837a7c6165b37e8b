package dev.waybill.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real process, killed while it sends and consumes messages that each have receipts, copies, a key and a history. */
class EffectsKillTest {
    @TempDir
    Path folder;

    @Test
    void noKillSeparatesAReceiptOrACopyFromItsCauseAndNoResendIsStoredTwice() throws Exception {
        var random = new Random(1);
        for (int round = 1; round <= 3; round++) {
            // Each run sends again from the first key.
            int confirmed = runAndKill(100 * round + random.nextInt(50));

            try (var factory = new WaybillConnectionFactory("waybill:file:" + folder)) {
                Waybill waybill = Waybill.of(factory);
                List<String> consumed = values(waybill, "orders;journal", Message::getJMSMessageID);
                List<String> sent = new ArrayList<>(consumed);
                sent.addAll(values(waybill, "orders", Message::getJMSMessageID));

                assertThat(consumed).isNotEmpty();
                assertThat(values(waybill, Waybill.NODE_JOURNAL, Message::getJMSMessageID))
                        .containsExactlyInAnyOrderElementsOf(sent);
                assertThat(values(waybill, Waybill.NODE_JOURNAL, message -> message.getBody(String.class)))
                        .hasSizeGreaterThanOrEqualTo(confirmed)
                        .doesNotHaveDuplicates();
                assertThat(values(
                                waybill,
                                "admin",
                                receipt -> receipt.getStringProperty(Receipts.CLASS) + receipt.getJMSCorrelationID()))
                        .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                        sent.stream().map(id -> "REACH_QUEUE" + id),
                                        consumed.stream().map(id -> "RECEIVE" + id))
                                .toList());
                assertThat(sent)
                        .allSatisfy(id -> assertThat(waybill.history(id)).hasSize(consumed.contains(id) ? 2 : 1));
            }
        }
    }

    private int runAndKill(int afterSends) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Worker.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.inputReader(UTF_8).lines().limit(afterSends)).hasSize(afterSends);
            return afterSends;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private interface Field {
        String of(Message message) throws JMSException;
    }

    private static List<String> values(Waybill waybill, String queue, Field field) throws JMSException {
        List<String> values = new ArrayList<>();
        for (Message message : waybill.browse(queue, true).toList()) {
            values.add(field.of(message));
        }
        return values;
    }

    static final class Worker {
        public static void main(String[] arguments) {
            var factory = new WaybillConnectionFactory("waybill:file:" + arguments[0]);
            var orders = new WaybillQueue("orders");
            Waybill.of(factory)
                    .declareQueue(
                            "orders", QueueSettings.defaults().withJournal(true).withHistory(Duration.ofDays(1)));
            var consumed = new Semaphore(0);
            factory.createContext().createConsumer(orders).setMessageListener(message -> consumed.release());
            JMSProducer producer = factory.createContext()
                    .createProducer()
                    .setProperty(Options.ADMINISTRATION_QUEUE, "admin")
                    .setProperty(Options.RECEIPTS, Receipts.ALL)
                    .setProperty(Options.JOURNAL, true);
            for (int number = 0; number < 5000; number++) {
                producer.setProperty(Options.DUPLICATE_KEY, number).send(orders, "m" + number);
                // However the threads are scheduled, something has been consumed before the kill.
                if (number == 50 && Waybill.of(factory).depth("orders;journal") == 0) {
                    consumed.acquireUninterruptibly(3);
                }
                System.out.println(number);
            }
        }
    }
}
