package dev.waybill.trials;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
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
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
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
    private static final int EACH_RUN = 80;

    /** What is consumed while the store is filled. */
    private static final int CONSUMED = 30;

    @TempDir
    static Path folder;

    private static Map<String, List<String>> expected;

    private record Damage(String name, Harm harm) {}

    private interface Harm {
        void to(Path file) throws IOException;
    }

    /** Three runs leave tables, and the last a log as well. Later files hold the deletions of what earlier ones hold. */
    @BeforeAll
    static void fill() throws Exception {
        Path data = folder.resolve("stopped");
        for (int run = 0; run < 3; run++) {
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
                }
                try (JMSConsumer consumer = jms.createConsumer(jms.createQueue("orders"))) {
                    IntStream.range(0, run == 0 ? 0 : CONSUMED).forEach(i -> consumer.receiveNoWait());
                }
                if (run == 2) {
                    expected = contentsOf(factory);
                    Embedded.send(jms, "synced", "so that all before it is");
                    Folders.copy(data, folder.resolve("killed"));
                }
            }
        }
        assertThat(expected.get("orders")).hasSize(3 * EACH_RUN - 2 * CONSUMED);
    }

    @TestFactory
    Stream<DynamicTest> damageIsReportedOrHarmlessAndNeverReadAsFewerMessages() {
        return eachDamage(".*", (data, file) -> {
            Map<String, List<String>> found;
            try (var factory = Embedded.open(data)) {
                found = contentsOf(factory);
            } catch (JMSRuntimeException reported) {
                assertThat(reported.getErrorCode()).as(reported::getMessage).isIn("STORE_DAMAGED", "KEY_UNAVAILABLE");
                assertThat(reported.getMessage()).contains(data.toString());
                return;
            }
            assertThat(found).isEqualTo(expected);
        });
    }

    @TestFactory
    Stream<DynamicTest> aSalvageRescuesTheRestAndAdmitsWhatItLacks() {
        return eachDamage(FLIPS > 1 ? "store/.*" : "store/(FORMAT|db/(MANIFEST.*|.*\\.(sst|log)))", (data, file) -> {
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
                Map<String, List<String>> found = contentsOf(factory);
                if (result.damage().isEmpty() || !file.toString().matches(".*\\.(sst|log)")) {
                    assertThat(found).isEqualTo(expected);
                } else if (Files.exists(file) && isFlipped(data, file)) {
                    assertMostAreAmong(factory, found, result);
                }
            }
        });
    }

    /** One bad byte costs a block or a write, and messages whose entries were there turn up in another queue. */
    private static void assertMostAreAmong(
            WaybillConnectionFactory factory, Map<String, List<String>> found, Salvage result) {
        Set<String> all = new HashSet<>();
        found.values().forEach(all::addAll);
        result.newQueues().forEach(queue -> all.addAll(Embedded.texts(factory, queue)));
        assertThat(expected.get("orders").stream().filter(text -> !all.contains(text)))
                .hasSizeLessThan(EACH_RUN / 2);
        assertThat(all).allMatch(text -> text.matches("(order|secret|news) \\d\\.\\d+|so that all before it is"));
    }

    private static boolean isFlipped(Path data, Path file) throws IOException {
        Path original = folder.resolve(data.getFileName()).resolve(data.relativize(file));
        return Files.size(file) == Files.size(original);
    }

    private interface Check {
        void of(Path data, Path damagedFile) throws IOException;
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
                                                check.of(data, victim);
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
                Stream.of(new Damage("deleted", Files::delete), cutAt(size / 2)),
                IntStream.range(0, FLIPS)
                        .map(i -> chance.nextInt(size))
                        .boxed()
                        .flatMap(at ->
                                at % 4 == 0 && FLIPS > 1 ? Stream.of(flipAt(at), cutAt(at)) : Stream.of(flipAt(at))));
    }

    private static Damage cutAt(int length) {
        return new Damage(
                "cut at " + length, file -> Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length)));
    }

    private static Damage flipAt(int offset) {
        return new Damage("flipped at " + offset, file -> {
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
