package dev.waybill.trials;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.backup.Salvage;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each file of a data folder is damaged in turn, in several ways. {@code trials/run damage} flips many more bytes. */
@Execution(ExecutionMode.CONCURRENT)
class DamagedFilesTest {
    private static final int FLIPS = Integer.getInteger("damage.flips", 1);
    private static final List<String> QUEUES = List.of("orders", "secrets", "news;subscriber;desk");
    private static final int RUNS = 3;
    private static final int EACH_RUN = 80;
    private static final int LOG_BLOCK_BYTES = 32 << 10;
    private static final String LAST = "so that all before it is";

    /** What is consumed while the store is filled. */
    private static final int CONSUMED = 30;

    @TempDir
    static Path folder;

    private static Map<String, List<String>> expected;

    /** By queue, in order, with what was consumed. */
    private static Map<String, List<String>> sent;

    // Both by run.
    private static List<List<String>> consumedIn;
    private static List<Path> tables;

    private enum Kind {
        DELETED,
        CUT,
        FLIPPED
    }

    private record Damage(Kind kind, int offset, Harm harm) {
        String name() {
            return kind.name().toLowerCase(Locale.ROOT) + (kind == Kind.DELETED ? "" : " at " + offset);
        }
    }

    /** A queue of a rescued store. Its depth includes what cannot be read. */
    private record Place(String name, long depth, List<String> texts, boolean lacksAKey) {}

    private interface Harm {
        void to(Path file) throws IOException;
    }

    /** Three runs leave tables, and the last a log as well. Later files hold the deletions of what earlier ones hold. */
    @BeforeAll
    static void fill() throws Exception {
        sent = new TreeMap<>();
        consumedIn = new ArrayList<>();
        tables = new ArrayList<>();
        Path data = folder.resolve("stopped");
        for (int run = 0; run < RUNS; run++) {
            try (var factory = Embedded.open(data);
                    JMSContext jms = factory.createContext()) {
                factory.waybill()
                        .declareQueue("secrets", QueueSettings.defaults().withEncryption(true));
                jms.createSharedDurableConsumer(jms.createTopic("news"), "desk").close();
                for (int i = 0; i < EACH_RUN; i++) {
                    String text = run + "." + i + " ".repeat(i == 7 ? 70_000 : 200);
                    Embedded.send(jms, "orders", "order " + text);
                    Embedded.send(jms, "secrets", "secret " + text);
                    jms.createProducer().send(jms.createTopic("news"), "news " + text);
                    Map.of("orders", "order ", "secrets", "secret ", QUEUES.get(2), "news ")
                            .forEach((queue, word) -> sent.computeIfAbsent(queue, none -> new ArrayList<>())
                                    .add(word + text.strip()));
                }
                try (JMSConsumer consumer = jms.createConsumer(jms.createQueue("orders"))) {
                    consumedIn.add(Stream.generate(() ->
                                    consumer.receiveBodyNoWait(String.class).strip())
                            .limit(run == 0 ? 0 : CONSUMED)
                            .toList());
                }
                if (run == RUNS - 1) {
                    expected = contentsOf(factory);
                    Embedded.send(jms, "synced", LAST);
                    Folders.copy(data, folder.resolve("killed"));
                }
            }
            Folders.filesIn(data).stream()
                    .map(Path::getFileName)
                    .filter(name -> name.toString().endsWith(".sst") && !tables.contains(name))
                    .forEach(tables::add);
            assertThat(tables)
                    .as("one table for each run, which tells where a message lies")
                    .hasSize(run + 1);
        }
        assertThat(expected.get("orders")).hasSize(RUNS * EACH_RUN - 2 * CONSUMED);
        QUEUES.subList(1, 3).forEach(queue -> assertThat(expected.get(queue)).isEqualTo(sent.get(queue)));
    }

    @TestFactory
    Stream<DynamicTest> damageIsReportedOrHarmlessAndNeverReadAsFewerMessages() {
        return eachDamage(".*", (data, file, damage) -> {
            Map<String, List<String>> found;
            try (var factory = Embedded.open(data)) {
                found = contentsOf(factory);
            } catch (JMSRuntimeException reported) {
                assertThat(reported.getErrorCode()).as(reported::getMessage).isIn("STORE_DAMAGED", "KEY_UNAVAILABLE");
                assertThat(reported.getMessage()).contains(data.toString());
                if (damage.kind() == Kind.DELETED && file.toString().endsWith(".log")) {
                    // No other file records the newest log's name, so only its kind and folder can be named.
                    assertThat(reported.getMessage()).contains("no .log file in " + file.getParent());
                } else {
                    assertThat(reported.getMessage()).contains(file.toString());
                }
                return;
            }
            assertThat(found).isEqualTo(expected);
        });
    }

    @TestFactory
    Stream<DynamicTest> aSalvageRescuesTheRestAndAdmitsWhatItLacks() {
        return eachDamage(
                FLIPS > 1 ? "store/.*" : "store/(FORMAT|db/(MANIFEST.*|.*\\.(sst|log)))", (data, file, damage) -> {
                    Map<Path, String> before = Folders.contentsOf(data);
                    Path rescued = Files.createDirectory(data.resolveSibling("rescued"));
                    Folders.copy(data.resolve("keys"), rescued.resolve("keys"));

                    Salvage result = Salvage.run(
                            Embedded.urlOf(data),
                            KeySettings.in(data.resolve("keys")),
                            rescued.resolve("store"),
                            data.getParent(),
                            InstantSource.system());

                    assertThat(Folders.contentsOf(data)).isEqualTo(before);
                    try (var factory = Embedded.open(rescued)) {
                        // Whatever is lost must be admitted.
                        if (result.damage().isEmpty() || !file.toString().matches(".*\\.(sst|log)")) {
                            assertThat(contentsOf(factory)).isEqualTo(expected);
                            assertThat(result.missing()).isEmpty();
                        } else {
                            assertTheRestIsRescued(factory, result, file, damage);
                        }
                    }
                });
    }

    private static void assertTheRestIsRescued(
            WaybillConnectionFactory factory, Salvage result, Path file, Damage damage) throws IOException {
        int damagedRun = runIn(file);
        List<Place> places = placesIn(factory, result);
        assertThat(places.stream().flatMap(place -> place.texts().stream()))
                .doesNotHaveDuplicates()
                .allMatch(text -> text.equals(LAST) || sent.values().stream().anyMatch(all -> all.contains(text)));
        for (String queue : QUEUES) {
            Set<String> survivors = new HashSet<>();
            for (Place place : places) {
                List<String> own =
                        place.texts().stream().filter(sent.get(queue)::contains).toList();
                assertThat(own)
                        .as("the order in " + place.name())
                        .isSortedAccordingTo(comparing(sent.get(queue)::indexOf));
                survivors.addAll(own);
            }
            List<String> lost = expected.get(queue).stream()
                    .filter(text -> !survivors.contains(text))
                    .toList();
            Place home = homeOf(queue, places);

            // The first table also has the definitions, and a secret is bound to its queue's name.
            // A lost data key stops the queue's consumers. Either way the secrets can only be counted.
            if (queue.equals("secrets") && (home.lacksAKey() || (damagedRun == 0 && survivors.isEmpty()))) {
                // A later run's key outlives its secrets unless a flip picks it out.
                assertThat(damagedRun == 0 || damage.kind() == Kind.FLIPPED)
                        .as("a key can have been lost")
                        .isTrue();
                assertThat(home.depth()).as("the secrets that are kept unread").isGreaterThanOrEqualTo(2 * EACH_RUN);
            } else {
                assertThat(lost).as("lost from " + queue).allMatch(text -> runOf(text) == damagedRun);
                assertThat(home.texts())
                        .as("in " + home.name())
                        .containsAll(expected.get(queue).stream()
                                .filter(text -> runOf(text) > damagedRun)
                                .toList());
                if (damage.kind() == Kind.FLIPPED) {
                    // One bad byte costs a block or a write.
                    assertThat(lost).as("lost from " + queue).hasSizeLessThan(EACH_RUN / 2);
                }
            }
            assertThat(survivors)
                    .as("consumed messages are back only if their deletions were in the damaged file")
                    .isSubsetOf(Stream.concat(expected.get(queue).stream(), consumedIn.get(damagedRun).stream())
                            .toList());
            if (countsSurvive(file, damage)) {
                // A consumed message that is back cannot be told from one that is owed, so it makes up for a lost one.
                assertThat(missingFrom(home, result))
                        .as("missing from " + home.name())
                        .isEqualTo(Math.max(0, expected.get(queue).size() - home.depth()));
            }
        }
    }

    private static long missingFrom(Place place, Salvage result) {
        String described = place.name().equals(QUEUES.get(2))
                ? "subscription 'desk' on topic 'news'"
                : "queue '" + place.name() + "'";
        return result.missing().getOrDefault(described, 0L);
    }

    /** Those that hold anything. Each queue's depth is taken first, since reading moves what cannot be decrypted to the quarantine. */
    private static List<Place> placesIn(WaybillConnectionFactory factory, Salvage result) {
        Set<String> names = new TreeSet<>(result.newQueues());
        names.addAll(QUEUES);
        List<Place> places = new ArrayList<>();
        for (String name : names) {
            long depth = depthOf(factory, name);
            try {
                if (depth > 0) {
                    places.add(new Place(name, depth, Embedded.texts(factory, name), false));
                }
            } catch (JMSRuntimeException locked) {
                assertThat(locked.getErrorCode()).as(locked::getMessage).isEqualTo("KEY_UNAVAILABLE");
                places.add(new Place(name, depth, List.of(), true));
            }
        }
        return places;
    }

    private static long depthOf(WaybillConnectionFactory factory, String queue) {
        try {
            return factory.waybill().depth(queue);
        } catch (WaybillException lost) {
            assertThat(lost.code()).as(lost::getMessage).isEqualTo(ErrorCode.NO_SUCH_DESTINATION);
            return 0;
        }
    }

    /** The queue itself or, if its definition is lost, the numbered one that the salvage made for it. */
    private static Place homeOf(String queue, List<Place> places) {
        Stream<Place> numbered = places.stream()
                .filter(place -> place.name().matches("salvaged\\.\\d+"))
                .filter(place -> place.texts().isEmpty()
                        ? queue.equals("secrets")
                        : sent.get(queue).containsAll(place.texts()));
        return Stream.concat(places.stream().filter(place -> place.name().equals(queue)), numbered)
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing is left of " + queue));
    }

    /** The last run wrote the latest counts. In its log, each send repeats them, and a flip spoils no later block. */
    private static boolean countsSurvive(Path file, Damage damage) throws IOException {
        if (runIn(file) < RUNS - 1) {
            return true;
        }
        return damage.kind() == Kind.FLIPPED
                && file.toString().endsWith(".log")
                && damage.offset() / LOG_BLOCK_BYTES
                        < Files.readString(file, ISO_8859_1)
                                        .indexOf(sent.get("orders").get(RUNS * EACH_RUN - 1))
                                / LOG_BLOCK_BYTES;
    }

    /** The run whose changes a table or a log holds. */
    private static int runIn(Path file) {
        return file.toString().endsWith(".log") ? RUNS - 1 : tables.indexOf(file.getFileName());
    }

    private static int runOf(String text) {
        return text.charAt(text.indexOf(' ') + 1) - '0';
    }

    private interface Check {
        void of(Path data, Path damagedFile, Damage damage) throws IOException;
    }

    private static Stream<DynamicTest> eachDamage(String names, Check check) {
        return (FLIPS > 1 ? Stream.of("stopped", "killed") : Stream.of("killed"))
                .map(folder::resolve)
                .flatMap(original -> Folders.filesIn(original).stream()
                        .filter(file -> file.toFile().length() > 0
                                && original.relativize(file).toString().matches(names))
                        .flatMap(file -> damagesTo(file)
                                .map(damage ->
                                        DynamicTest.dynamicTest(folder.relativize(file) + " " + damage.name(), () -> {
                                            Path scene = Files.createTempDirectory(folder, "scene");
                                            Path data = Folders.copy(original, scene.resolve(original.getFileName()));
                                            Path victim = data.resolve(original.relativize(file));
                                            damage.harm().to(victim);
                                            try {
                                                check.of(data, victim, damage);
                                            } catch (AssertionError | RuntimeException e) {
                                                throw new AssertionError(
                                                        folder.relativize(file) + " " + damage.name() + ": " + e, e);
                                            } finally {
                                                Folders.delete(scene);
                                            }
                                        }))));
    }

    private static Stream<Damage> damagesTo(Path file) {
        int size = (int) file.toFile().length();
        var chance = new Random(file.getFileName().toString().hashCode());
        return Stream.concat(
                Stream.of(new Damage(Kind.DELETED, 0, Files::delete), cutAt(size / 2)),
                IntStream.range(0, FLIPS)
                        .map(i -> chance.nextInt(size))
                        .boxed()
                        .flatMap(at ->
                                at % 4 == 0 && FLIPS > 1 ? Stream.of(flipAt(at), cutAt(at)) : Stream.of(flipAt(at))));
    }

    private static Damage cutAt(int length) {
        return new Damage(Kind.CUT, length, file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length)));
    }

    private static Damage flipAt(int offset) {
        return new Damage(Kind.FLIPPED, offset, file -> {
            byte[] bytes = Files.readAllBytes(file);
            bytes[offset] ^= 0x41;
            Files.write(file, bytes);
        });
    }

    private static Map<String, List<String>> contentsOf(WaybillConnectionFactory factory) {
        Map<String, List<String>> contents = new TreeMap<>();
        for (String queue : QUEUES) {
            try {
                contents.put(queue, Embedded.texts(factory, queue));
            } catch (InvalidDestinationRuntimeException lost) {
                contents.put(queue, List.of());
            }
        }
        return contents;
    }
}
