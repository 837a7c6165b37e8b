package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.Origin;
import dev.waybill.api.Receipts;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.Right;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sends as somebody, and finds out what became of it. */
final class Outcomes {
    private Outcomes() {}

    /** A new user, who may send to these. */
    static Waybill user(TestNode node, String name, String... targets) {
        Waybill owner = node.waybill();
        char[] password = "a password for tests".toCharArray();
        owner.users().create(name, Set.of(), password);
        Stream.of(targets).forEach(target -> owner.acls().add(target, AclEntry.allowing(name, Right.SEND)));
        return owner.signIn(name, password, Origin.LOCAL).orElseThrow().waybill(Origin.LOCAL);
    }

    static void sendAs(Waybill sender, String queue, Consumer<JMSProducer> options, String text) {
        try (JMSContext jms = sender.connectionFactory().createContext()) {
            JMSProducer producer = jms.createProducer();
            options.accept(producer);
            producer.send(jms.createQueue(queue), text);
        }
    }

    static void sendAs(Waybill sender, String queue, String text) {
        sendAs(sender, queue, options -> {}, text);
    }

    static Consumer<JMSProducer> receiptsTo(String queue) {
        return options ->
                options.setProperty(Options.ADMINISTRATION_QUEUE, queue).setProperty(Options.RECEIPTS, "all");
    }

    static List<Receipts.Kind> awaitKinds(TestNode node, String queue, int count) {
        return node.awaitMessages(queue, count).stream()
                .map(receipt -> Receipts.Kind.valueOf(property(receipt, Receipts.CLASS)))
                .toList();
    }

    static List<Message> awaitDeadLetters(TestNode node, String origin, int count) {
        return eventually()
                .until(
                        () -> node.waybill()
                                .browse(Waybill.DEAD_LETTER_QUEUE, true)
                                .filter(letter -> origin.equals(property(letter, DeadLetters.ORIGIN)))
                                .toList(),
                        letters -> letters.size() >= count);
    }

    /** Waits for the queue's one dead letter. */
    static void assertDied(TestNode node, String origin, DeadLetters.Reason reason, String words) {
        assertThat(awaitDeadLetters(node, origin, 1)).singleElement().satisfies(letter -> {
            assertThat(property(letter, DeadLetters.DETAIL)).contains(words);
            assertThat(property(letter, DeadLetters.REASON)).isEqualTo(reason.name());
        });
    }

    static void assertRefused(TestNode node, String origin, String words) {
        assertDied(node, origin, DeadLetters.Reason.REFUSED, words);
    }

    static void assertFails(Runnable call, ErrorCode code, String words) {
        assertThatThrownBy(call::run)
                .hasMessageContaining(words)
                .extracting(e -> e instanceof JMSRuntimeException jms
                        ? jms.getErrorCode()
                        : ((WaybillException) e).code().name())
                .isEqualTo(code.name());
    }

    static List<AuditRecord> audited(TestNode node, String action, String target) {
        return node.waybill()
                .audit()
                .search(AuditQuery.all().withAction(action).withTarget(target))
                .records();
    }

    static void awaitRoute(TestNode from, String... nodes) {
        eventually()
                .until(() -> from.network().nodes().stream()
                        .anyMatch(node -> node.reachable() && node.route().equals(List.of(nodes))));
    }

    /** All the files of a stopped node, with a character for each byte. */
    static String bytesIn(TestNode node) throws IOException {
        var all = new StringBuilder();
        try (Stream<Path> files = Files.walk(node.folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1).replace("\0", ""));
            }
        }
        return all.toString();
    }

    static String property(Message message, String name) {
        try {
            return message.getStringProperty(name);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }
}
