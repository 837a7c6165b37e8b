package dev.waybill.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Watch;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.MessageFilter;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportAndImportTest extends CommandFixture {
    @Test
    void aGroupKeepsItsOrderWhateverItsPrioritiesThroughAnExportAndAMove() {
        try (JMSContext jms = factory.createContext()) {
            for (int priority : List.of(1, 9, 5)) {
                jms.createProducer()
                        .setPriority(priority)
                        .setProperty("JMSXGroupID", "g")
                        .send(jms.createQueue(queue), "p" + priority);
            }
        }
        byte[] export = ok("export", queue).bytes();
        owner.purge(queue);

        ok("queue", "create", queue + ".via");

        pipe(export, "import", queue + ".via").expect(0);
        ok("message", "move", queue + ".via", queue, "--yes");

        assertThat(Stream.generate(() -> ok("receive", queue).out()).limit(3)).containsExactly("p1", "p9", "p5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'format':1   | 'format':2                             | format 2
            'format':1,  | ``                                     | not a message from an export
            'id':'ID:2'  | 'id':'2'                               | begins with
            'body':'m2'  | 'body':'m2                             | cut short
            'body':'m2'  | 'body':'m2',                           | not JSON
            'body':'m2'  | 'bodi':'m2'                            | bodi
            'body':'m2'  | 'body':['m2']                          | does not fit
            'body':'m2'  | 'body':'\\ud800'                       | surrogate
            'body':'m2'  | 'bodyBase64':'*'                       | Base64
            'TEXT','body':'m2' | 'MAP','bodyBase64':'AAAAAQ=='    | not a stored MAP
            'body':'m2'  | 'priority':10                          | priority
            'body':'m2'  | 'expiresAt':'soon'                     | expiresAt
            'body':'m2'  | 'properties':{'n':1}                   | typed value
            'body':'m2'  | 'properties':{'n':{'byte':300}}        | typed value
            'body':'m2'  | 'properties':{'JMSXUserID':'admin'}    | cannot set
            'body':'m2'  | 'properties':{'JMS_Waybill_Immediate':true} | option
            """)
    void aWrongLineIsNamedAndTheImportGoesOnOnceItIsMended(String right, String wrong, String words) throws Exception {
        String mended = line(1) + "\n" + line(2) + line(3);
        String broken = line(1) + "\n" + line(2).replace(right.replace('\'', '"'), wrong.replace('\'', '"')) + line(3);

        assertThat(pipe(broken.getBytes(UTF_8), "import", queue).expect(2).err())
                .contains("Line 3: ", words);
        assertThat(textsIn(queue)).containsExactly("m1");

        pipe(mended.getBytes(UTF_8), "import", queue).expect(0);
        assertThat(textsIn(queue)).containsExactly("m1", "m2", "m3");
    }

    @Test
    void aFileIsTakenAsOtherToolsSaveIt() throws Exception {
        String escaped = line(2).replace("\"body\":\"m2\"", "\"bodyBase64\" : \"Pz8\\/Pj4\\u002B\"");
        String saved = "\uFEFF"
                + (line(1) + "  \n" + escaped + line(3)).replace("\n", "\r\n").strip();

        pipe(saved.getBytes(UTF_8), "import", queue).expect(0);

        assertThat(textsIn(queue)).containsExactly("m1", "???>>>", "m3");
        assertThat(pipe(line(4).getBytes(UTF_16), "import", queue).expect(2).err())
                .contains("UTF-16");
    }

    @Test
    void anInterruptedImportIsRepeatedByAnotherUserWithNothingDoubledOrLost() throws IOException {
        String lines = IntStream.range(0, 3000)
                .mapToObj(i -> line(i).replace("\"m", "\"" + "x".repeat(1000)))
                .collect(Collectors.joining());
        Path file = Files.writeString(folder.resolve("many.jsonl"), lines);
        var requests = new AtomicInteger();
        onRequest = request -> {
            if (requests.incrementAndGet() == 3) {
                throw new IllegalStateException("The connection breaks");
            }
        };
        assertThat(run("import", queue, file).expect(5).err()).contains("again");
        long before = owner.depth(queue);
        assertThat(before).isBetween(1L, 2999L);
        becomeUserWith(Right.SEND);

        JsonObject counts = ok("import", queue, file, "--json").object();

        assertThat(counts.getInt("alreadyImported")).isEqualTo(before);
        assertThat(owner.transfers()
                        .export(queue, MessageFilter.ALL)
                        .map(one -> one.message().id()))
                .containsExactlyElementsOf(
                        IntStream.range(0, 3000).mapToObj(i -> "ID:" + i).toList());
        Files.writeString(file, lines + "{");
        assertThat(run("import", queue, file).err()).contains("Line 3001: ");
    }

    @Test
    void aNewBatchImportsAgainAndADryRunNever() {
        byte[] lines = line(1).replace("\"body\"", "\"replyTo\":{\"queue\":\"unmade\"},\"body\"")
                .getBytes(UTF_8);

        assertThat(pipe(lines, "import", queue, "--dry-run").out()).contains("Would import 1 message");
        assertThat(owner.depth(queue)).isZero();
        assertThat(owner.destinations()).noneMatch(one -> one.name().equals("unmade"));

        pipe(lines, "import", queue).expect(0);
        assertThat(pipe(lines, "import", queue).err()).contains("Left out 1", "--batch");
        pipe(lines, "import", queue, "--batch", "second").expect(0);
        assertThat(owner.depth(queue)).isEqualTo(2);
    }

    @Test
    void aFullQueueTakesWhatFitsAndTheRestLater() throws Exception {
        owner.configure(queue, QueueSettings.parse(Map.of("maxBytes", "1KB")));
        byte[] lines = IntStream.range(0, 40)
                .mapToObj(ExportAndImportTest::line)
                .collect(Collectors.joining())
                .getBytes(UTF_8);

        Run refused = pipe(lines, "import", queue).expect(8);

        assertThat(owner.depth(queue)).isPositive();
        assertThat(refused.err()).contains("Line " + (owner.depth(queue) + 1) + ": ", "quota");
        ok("queue", "set", queue, "maxBytes=unlimited");
        pipe(lines, "import", queue).expect(0);
        assertThat(textsIn(queue))
                .containsExactlyElementsOf(
                        IntStream.range(0, 40).mapToObj(i -> "m" + i).toList());
    }

    @Test
    void theImporterBecomesTheSenderAndPassesTheGate() throws Exception {
        becomeUserWith(Right.BROWSE);
        pipe(line(1).getBytes(UTF_8), "import", queue).expect(3);
        becomeUserWith(Right.SEND);
        String replying = line(2).replace("\"body\"", "\"replyTo\":{\"queue\":\"forbidden\"},\"body\"");

        Run run = pipe(
                (line(1).replace("\"body\"", "\"persistent\":false,\"body\"") + replying).getBytes(UTF_8),
                "import",
                queue);

        assertThat(run.expect(3).err()).contains("Line 2: ", "forbidden");
        Message imported = messagesIn(queue).get(0);
        assertThat(imported.getStringProperty("JMSXUserID")).isEqualTo("sso:" + queue);
        assertThat(imported.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        run("export", queue).expect(3);
    }

    @Test
    void aQueueThatRequiresASignatureGetsTheImportersOwn() throws Exception {
        ok("queue", "set", queue, "requireSignature=true");
        becomeUserWith(Right.SEND);
        byte[] claiming = line(1).replace(
                        "\"body\"", "\"source\":{\"notes\":{\"JMS_Waybill_Signer\":\"admin\"}},\"body\"")
                .getBytes(UTF_8);
        assertThat(pipe(claiming, "import", queue).expect(3).err()).contains("Line 1: ", "unsigned");
        owner.keys().issue("sso:" + queue, Duration.ofDays(1));

        pipe(claiming, "import", queue).expect(0);

        assertThat(messagesIn(queue).get(0).getStringProperty(Keys.SIGNER)).isEqualTo("sso:" + queue);
    }

    @Test
    void aDeadLetterIsExportedWithItsStoryAndComesBackAlive() throws Exception {
        String expired = line(1).replace("\"body\"", "\"expiresAt\":\"2020-01-02T00:00:00Z\",\"body\"");
        assertThat(pipe(expired.getBytes(UTF_8), "import", queue).err()).contains("expire at once: 1");
        try (Watch dead = owner.watch(Waybill.DEAD_LETTER_QUEUE, DeadLetters.ORIGIN + " = '" + queue + "'")) {
            assertThat(dead.next(Duration.ofMinutes(1))).isPresent();
        }
        poison(queue, "bad", "no such customer");

        Run export = ok("export", Waybill.DEAD_LETTER_QUEUE, "--origin", queue);
        pipe(export.bytes(), "import", queue).expect(0);

        assertThat(export.out()).contains("EXPIRED", "no such customer").hasLineCount(2);
        assertThat(messagesIn(queue)).hasSize(2).allSatisfy(message -> {
            assertThat(message.getJMSExpiration()).isZero();
            assertThat(message.propertyExists(DeadLetters.REASON)).isFalse();
        });
    }

    @Test
    void twoCopiesOfOneMessageInAJournalAreBothImported() throws Exception {
        owner.configure(queue, QueueSettings.parse(Map.of("journal", "true")));
        for (String batch : List.of("a", "b")) {
            pipe(line(1).getBytes(UTF_8), "import", queue, "--batch", batch).expect(0);
            ok("receive", queue);
        }

        pipe(ok("export", queue + ";journal").bytes(), "import", queue).expect(0);

        assertThat(textsIn(queue)).containsExactly("m1", "m1");
    }

    @Test
    void anExportThatFailsHalfwayLeavesNoFileAndCannotPassForWhole() throws IOException {
        send(queue, "clear");
        owner.keys().issue("app:" + queue, Duration.ofDays(1));
        ok("queue", "set", queue, "recipients=app:" + queue);
        send(queue, "secret");

        assertThat(run("export", queue, folder.resolve("all.jsonl")).expect(1).err())
                .contains("end to end");

        assertThat(folder).isEmptyDirectory();
        assertThat(pipe(run("export", queue).expect(1).bytes(), "import", queue, "--dry-run")
                        .expect(2)
                        .err())
                .contains("Line 2: ", "not whole");
        assertThat(ok("export", queue, "--selector", Keys.ENVELOPED + " IS NULL")
                        .out())
                .hasLineCount(1);
    }

    @Test
    void anEarlierExportIsNotOverwrittenUnasked() throws IOException {
        Path file = Files.writeString(folder.resolve("only-copy.jsonl"), line(1));

        run("export", queue, file).expect(7);
        assertThat(file).hasContent(line(1));

        ok("export", queue, file, "--overwrite");
        assertThat(file).isEmptyFile();
    }

    @Test
    void anExportRemovesOnlyWhatItsFileHolds() throws Exception {
        send(queue, "one", "two");
        onRequest = request -> {
            if (request.startsWith("POST") && Files.exists(folder.resolve("old.jsonl"))) {
                send(queue, "meanwhile");
            }
        };

        Run export = ok("export", queue, folder.resolve("old.jsonl"), "--remove");

        assertThat(export.err()).contains("Exported 2 messages", "Purged 2 messages");
        assertThat(textsIn(queue)).containsExactly("meanwhile");
        onRequest = request -> {};
        ok("import", queue, folder.resolve("old.jsonl"));
        assertThat(textsIn(queue)).containsExactly("meanwhile", "one", "two");
    }

    @Test
    void anExportRemovesNothingWithoutAFileOrTheRightAndSaysWhatItLeft() throws Exception {
        send(queue, "held", "free");
        Path file = folder.resolve("old.jsonl");
        run("export", queue, "--remove").expect(2);
        becomeUserWith(Right.BROWSE, Right.READ_CONTENT);
        run("export", queue, file, "--remove").expect(3);
        assertThat(file).doesNotExist();
        becomeUserWith(Right.PURGE);

        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            jms.createConsumer(jms.createQueue(queue)).receive();
            run("export", queue, file, "--remove").expect(13);
            assertThat(textsIn(queue)).containsExactly("held");
        }
        assertThat(Files.readAllLines(file)).hasSize(2);
    }

    @Test
    @Tag("slow")
    void anExportRemovesMoreThanOneRequestCanName() {
        send(queue, IntStream.range(0, 40_000).mapToObj(String::valueOf).toArray(String[]::new));

        ok("export", queue, folder.resolve("all.jsonl"), "--remove");

        assertThat(owner.depth(queue)).isZero();
    }

    private static String line(int number) {
        return "{'format':1,'id':'ID:%d','sentAt':'2020-01-01T00:00:00Z','bodyType':'TEXT','body':'m%d'}\n"
                .formatted(number, number)
                .replace('\'', '"');
    }
}
