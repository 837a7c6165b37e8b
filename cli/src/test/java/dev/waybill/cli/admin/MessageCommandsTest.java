package dev.waybill.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.console.json.StrictJson;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MessageCommandsTest extends CommandFixture {
    private static final String HOSTILE = "\u001b[2J\u009b\u202e";

    @Test
    void aBodyKeepsEveryByteByEveryWayInAndOut() throws IOException {
        byte[] binary = new byte[200_000];
        new Random(1).nextBytes(binary);
        for (byte[] body :
                List.of(binary, ("\uFEFFé\r\n" + HOSTILE + " \n").getBytes(UTF_8), new byte[] {(byte) 0xE9})) {
            Path in = Files.write(folder.resolve("in.json"), body);
            String id = pipe(body, "send", queue).expect(0).out().strip();
            ok("message", "send", queue, "--file", in);

            assertThat(ok("message", "show", queue, id, "--body").bytes()).isEqualTo(body);
            assertThat(ok("receive", queue).bytes()).isEqualTo(body);
            ok("receive", queue, "--out", folder.resolve("out"), "--overwrite");
            assertThat(folder.resolve("out")).hasBinaryContent(body);
        }
        run("receive", queue).expect(12);
    }

    @Test
    void headersAndTypedPropertiesArrive() throws Exception {
        Object[] send = {
            "send",
            queue,
            "a&b=c",
            "--label",
            "rush é",
            "--priority",
            7,
            "--correlation-id",
            "c 1",
            "--group",
            "g",
            "--ttl",
            "1h",
            "-p",
            "count:int=2",
            "-p",
            "note=a=b",
            "--idempotency-key",
            "k"
        };
        String id = ok(send).out().strip();

        assertThat(ok(send).out().strip()).isEqualTo(id);
        assertThat(messagesIn(queue)).singleElement().isInstanceOfSatisfying(TextMessage.class, message -> {});
        Message message = messagesIn(queue).get(0);
        assertThat(message.getObjectProperty("count")).isEqualTo(2);
        assertThat(message.getObjectProperty("note")).isEqualTo("a=b");
        assertThat(message.getJMSExpiration() - message.getJMSTimestamp()).isEqualTo(3_600_000);
        assertThat(ok("message", "show", queue, id).out())
                .contains("rush é", "a&b=c")
                .containsPattern("priority +7")
                .containsPattern("group +g")
                .containsPattern("count +2 \\(int\\)");
        assertThat(ok("message", "search", "c 1").out()).contains(queue, id);
        assertThat(ok("receive", queue, "--json").object().getString("body")).isEqualTo("a&b=c");
    }

    @Test
    void aSendByCommandOrByRestIsPersistentUnlessItSaysOtherwise() throws Exception {
        ok("send", queue, "by command");
        ask("POST", "/queues/" + queue + "/messages");
        ok("send", queue, "express", "--express");

        assertThat(messagesIn(queue))
                .map(Message::getJMSDeliveryMode)
                .containsExactly(DeliveryMode.PERSISTENT, DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT);
    }

    @Test
    void aForgottenOrDoubledBodyIsNotSent() {
        assertThat(run("send", queue).expect(2).err()).contains("empty");
        run("send", queue, "text", "--file", "x").expect(2);
        run("send", queue, "caf\uFFFD").expect(2);
        assertThat(pipe("secret".getBytes(UTF_8), "send", queue, "--token-file", "-")
                        .expect(2)
                        .err())
                .contains("both");

        assertThat(owner.depth(queue)).isZero();
    }

    @Test
    void aMessageThatCannotBeWrittenStaysWithItsAttempts() throws IOException {
        send(queue, "precious");
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(between(InputStream.nullInputStream(), closed, "receive", queue)
                        .expect(1)
                        .err())
                .contains("back in its queue");
        between(InputStream.nullInputStream(), closed, "receive", queue, "--json")
                .expect(1);
        run("receive", queue, "--out", folder.resolve("no/folder")).expect(2);
        run("receive", queue, "--out", Files.createFile(folder.resolve("earlier")))
                .expect(7);

        assertThat(ok("receive", queue).out()).isEqualTo("precious");
    }

    @Test
    void aFileThatAppearsWhileACommandRunsIsNotReplaced() throws Exception {
        send(queue, "second");
        Path out = folder.resolve("out");
        String id = messagesIn(queue).get(0).getJMSMessageID();
        onRequest = request -> {
            try {
                Files.writeString(out, "first");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };

        for (List<Object> words : List.<List<Object>>of(
                List.of("receive", queue, "--out", out),
                List.of("message", "show", queue, id, "--out", out),
                List.of("export", queue, out, "--remove"))) {
            assertThat(run(words.toArray()).expect(7).err()).contains("--overwrite");
            assertThat(out).hasContent("first");
            assertThat(textsIn(queue)).containsExactly("second");
            Files.delete(out);
        }
    }

    @Test
    void standardInputIsNotReadForTwoPurposes() {
        for (String words : List.of(
                "user add ana --new-password-file -",
                "user password ana --new-password-file -",
                "key draft orders -")) {
            Object[] all = (words + " --token-file -").split(" ", -1);
            assertThat(pipe("owner".getBytes(UTF_8), all).expect(2).err()).contains("Standard input cannot hold both");
        }
    }

    @Test
    void aReportThatCannotBeWrittenIsAFailure() throws IOException {
        new WaybillConnectionFactory("waybill:file:" + folder.resolve("store")).close();
        environment.remove("WAYBILL_SERVER");
        environment.put("WAYBILL_DATA", folder.toString());
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        for (String command : List.of("inspect", "completion")) {
            assertThat(between(InputStream.nullInputStream(), closed, command, "--json")
                            .expect(1)
                            .err())
                    .contains("Cannot write all");
        }
    }

    @Test
    void aReceiveWaits() {
        var asks = new AtomicInteger();
        onRequest = request -> {
            if (request.contains("/receive") && asks.incrementAndGet() == 1) {
                try (JMSContext jms = factory.createContext()) {
                    jms.createProducer().setDeliveryDelay(100).send(jms.createQueue(queue), "late");
                }
            }
        };

        assertThat(ok("receive", queue, "--wait", "3m").out()).isEqualTo("late");
    }

    @Test
    void tailShowsEachArrivalOnceInAnyPriorityAndConsumesNothing() {
        send(queue, "old", "last");
        var looks = new AtomicInteger();
        onRequest = request -> {
            if (request.contains("/tail") && looks.incrementAndGet() > 1 && looks.get() < 4) {
                try (JMSContext jms = factory.createContext()) {
                    jms.createProducer()
                            .setPriority(looks.get() == 2 ? 0 : 9)
                            .send(jms.createQueue(queue), "new" + looks);
                }
            }
        };

        Run run = ok("tail", queue, "--last", 1, "--limit", 3, "--json");

        assertThat(run.out()
                        .lines()
                        .map(line -> StrictJson.parse(line.getBytes(UTF_8))
                                .asJsonObject()
                                .getString("body")))
                .containsExactly("last", "new2", "new3");
        assertThat(ok("browse", queue, "--json").list())
                .hasSize(4)
                .allMatch(message -> message.getInt("attempts") == 0);
    }

    @Test
    void tailSaysWhatItMissed() {
        var looks = new AtomicInteger();
        onRequest = request -> {
            int look = request.contains("/tail") ? looks.incrementAndGet() : 0;
            if (look == 2) {
                send(queue, "gone", "gone too");
                owner.purge(queue);
            } else if (look == 4) {
                send(queue, "seen");
            }
        };

        assertThat(ok("tail", queue, "--limit", 1).err()).contains("Not shown", "2 messages");
    }

    @Test
    void nothingInAMessageActsOnATerminal() {
        String id = ok(
                        "send",
                        queue,
                        HOSTILE,
                        "--label",
                        HOSTILE,
                        "--correlation-id",
                        "c" + HOSTILE,
                        "-p",
                        "p=" + HOSTILE)
                .out()
                .strip();
        environment.put("WAYBILL_TERMINAL", "out");

        for (Run run : List.of(
                ok("browse", queue),
                ok("browse", queue, "--json"),
                ok("tail", queue, "--limit", 1),
                ok("message", "show", queue, id),
                ok("message", "show", queue, id, "--body"),
                ok("receive", queue))) {
            assertThat(run.out()).contains("\\u001b[2J").matches("[ -~\\r\\n]+");
        }
        run("export", queue).expect(2);
    }

    @Test
    void aMoveKeepsTheIdAndTheHistoryTellsOfIt() throws Exception {
        ok("queue", "create", queue + ".parked");
        ok("queue", "set", queue, "history=1h");
        String id = ok("send", queue, "odd").out().strip();
        send(queue, "fine");

        assertThat(ok("message", "move", queue, queue + ".parked", "--id", id, "--yes")
                        .out())
                .contains("Moved 1 message");

        assertThat(textsIn(queue)).containsExactly("fine");
        assertThat(ok("browse", queue + ".parked").out()).contains(id, "odd");
        assertThat(ok("message", "history", id).out()).containsSubsequence("sent", "moved");
        run("message", "show", queue, id).expect(4);
    }
}
