package dev.waybill.engine;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.engine.store.ReservedQueues.AUDIT_BLOCKS;
import static dev.waybill.engine.store.ReservedQueues.AUDIT_PENDING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.audit.Checkpoint;
import dev.waybill.security.audit.Link;
import dev.waybill.security.keys.KeyFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Edits to the stored trail by someone without the keys, and the changes that must not be mistaken for them. */
public abstract class AuditIntegrityContract extends AuditTestBase {
    private static final String HEAD = "audit/head";

    protected AuditIntegrityContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void editedRemovedAndReorderedRecordsAreNamedInTheStoreAndInItsExport() throws IOException {
        sendMany(1500);
        editFirstBlock(lines -> {
            lines.set(9, lines.get(9).replace("app:shop", "app:else"));
            Collections.swap(lines, 29, 30);
            lines.remove(19);
        });

        assertThat(problems(trail().verify(List.of()))).containsExactly("EDITED 10", "REMOVED 20", "REORDERED 30");
        assertThat(problems(verifyOffline(export(0)))).containsExactly("EDITED 10", "REMOVED 20", "REORDERED 30");
    }

    @Test
    void aBlockThatIsDamagedIsPlacedAndTheRestCanStillBeRead() {
        sendMany(1500);
        whileStopped(raw -> rewrite(raw, AUDIT_BLOCKS, 0, block -> new byte[] {1, 2, 3}));

        assertThat(problems(trail().verify(List.of()))).containsExactly("EDITED 1", "REMOVED 2");
        assertThat(find("send")).hasSize(502);
    }

    @Test
    void recordsThatNoCheckpointCoversYetCannotBeHashedAnew() {
        sendMany(5);
        find("send");

        rewrite(store, AUDIT_BLOCKS, 0, inLines(lines -> {
            String last = lines.get(6);
            String members = last.substring(last.indexOf("\"time\""), last.indexOf(",\"previous\""));
            lines.set(
                    6,
                    Link.write(
                                    7,
                                    members.replace("shop", "else"),
                                    Link.parse(last).previous())
                            .line());
        }));

        assertThat(trail().verify(List.of()).problems().get(0).message())
                .startsWith("Records 1 to 7 are not as signed");
    }

    @Test
    void aWaitingRecordThatWasEditedIsReportedAndNeverChained() {
        sendMany(1);
        rewrite(
                store,
                AUDIT_PENDING,
                2,
                stored -> new String(stored, ISO_8859_1).replace("shop", "else").getBytes(ISO_8859_1));

        assertThat(find("send")).isEmpty();
        assertThat(trail().verify(List.of()).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("1 had been edited or forged"));
    }

    @Test
    void anEditedOrRemovedHeadIsReportedForGoodAndTheChainGoesOn() {
        String saved = trail().checkpoint().json();
        whileStopped(raw -> {
            byte[] head = raw.readCatalogue(HEAD).value().clone();
            head[24] ^= 4;
            setHead(raw, head);
        });
        find("start");
        whileStopped(raw -> setHead(raw, null));
        restart();

        assertThat(trail().verify(List.of(saved)).problems())
                .hasSize(2)
                .allMatch(problem -> problem.message().contains("begins and ends was edited or removed"));
    }

    @Test
    void removingTheNewestBlocksIsFound() {
        trail().checkpoint();
        long kept = store.depth(AUDIT_BLOCKS);
        sendMany(5);
        whileStopped(raw -> keepBlocks(raw, kept));

        assertThat(problems(trail().verify(List.of()))).containsExactly("REMOVED 3");
        assertThat(find("audit.behind")).hasSize(1);
    }

    @Test
    void aStoreThatIsPutBackToAnEarlierStateIsFoundAtItsStartAndByASavedCheckpoint() throws IOException {
        trail().checkpoint();
        byte[] earlierHead = store.readCatalogue(HEAD).value();
        long earlierBlocks = store.depth(AUDIT_BLOCKS);
        sendMany(20);
        String saved = trail().checkpoint().json();

        whileStopped(raw -> {
            keepBlocks(raw, earlierBlocks);
            setHead(raw, earlierHead);
        });
        restart();

        assertThat(find("audit.behind"))
                .singleElement()
                .extracting(AuditRecord::detail)
                .asString()
                .contains("lacks record 23");
        assertThat(trail().verify(List.of()).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("to 23 are cut off"));
        assertThat(problems(verifyOffline(export(0), saved))).containsExactly("CUT_OFF 8");

        sendMany(30);
        assertThat(problems(trail().verify(List.of(saved)))).containsExactly("CUT_OFF 22", "CUT_OFF 23");

        Files.delete(copies(".unmet-").get(0));
        assertThat(trail().verify(List.of()).problems()).isEmpty();
    }

    @Test
    void aTrailThatWasWipedWholeIsBehindTheKeysFoldersCheckpoint() {
        assertThat(trail().verify(List.of()).problems()).isEmpty();
        whileStopped(raw -> {
            keepBlocks(raw, 0);
            setHead(raw, null);
        });

        assertThat(trail().verify(List.of()).problems()).isNotEmpty();
    }

    @Test
    void checkpointsReachTheKeysFolderAfterAThousandRecordsAMinuteAndAStop() throws IOException {
        sendMany(1100);
        advance(1000);
        assertThat(copiedSequence()).isEqualTo(1000);

        advance(59_000);
        assertThat(copiedSequence()).isEqualTo(1000);
        advance(1000);
        assertThat(copiedSequence()).isEqualTo(1102);

        restart();
        assertThat(copiedSequence()).isEqualTo(1103);
    }

    @Test
    void keysThatAreGivenUpAsLostAreANoteAndNoTampering() throws IOException {
        sendMany(3);
        String saved = trail().checkpoint().json();
        sendMany(2);
        // As a crash would leave it: with records that wait under the old key.
        store.close();
        var keyFile = new KeyFile(keysFolder, null);
        keyOptions.put("waybill.keys.lost", String.join(",", keyFile.names()));
        Files.delete(keyFile.path());
        restart();
        keyOptions.clear();
        restart();

        AuditVerification result = trail().verify(List.of(saved));

        assertThat(result.problems()).isEmpty();
        assertThat(result.notes()).anyMatch(note -> note.contains("gave up the keys"));
        assertThat(find("send")).hasSize(5);
    }

    @Test
    void oldPagesGoOneAMinuteAndWhatIsLeftVerifies() throws IOException {
        String rotatedAway = trail().checkpoint().json();
        sendMany(2500);
        String saved = trail().checkpoint().json();
        advance(Duration.ofDays(400).toMillis());
        assertThat(find("audit.rotate")).isEmpty();

        advance(60_000);
        assertThat(find("audit.rotate")).hasSize(1);
        for (int minute = 0; minute < 3; minute++) {
            advance(60_000);
        }
        restart();

        assertThat(find("audit.rotate").get(1).detail()).startsWith("Records 1001 to 2000 are older than 400 days");
        assertThat(find(AuditQuery.all()).get(0).sequence()).isEqualTo(2001);
        for (AuditVerification result :
                List.of(trail().verify(List.of(rotatedAway, saved)), verifyOffline(export(0), rotatedAway, saved))) {
            assertThat(result.problems()).isEmpty();
            assertThat(result.firstSequence()).isEqualTo(2001);
            assertThat(result.notes()).anyMatch(note -> note.contains("is of record 2, and the records begin at 2001"));
        }
    }

    @Test
    @Tag("slow")
    void theSizeLimitHoldsAndOutlastsAStartWithoutIt() throws IOException {
        limitToOneMebibyte();
        keyOptions.clear();
        restart();

        for (int i = 0; i < 3; i++) {
            sendMany(9000);
            advance(1000);
            assertThat(store.usage(AUDIT_BLOCKS).bytes()).isLessThanOrEqualTo(1 << 20);
        }

        assertThat(store.usage(AUDIT_BLOCKS).bytes()).isGreaterThan(900_000);
        assertThat(find("audit.rotate")).isNotEmpty();
        assertThat(trail().verify(List.of()).problems()).isEmpty();
    }

    @Test
    @Tag("slow")
    void rotationHidesNoEditAndFailsAnExportThatItOvertakes() {
        sendMany(2500);
        editFirstBlock(lines -> lines.remove(9));
        limitToOneMebibyte();
        OutputStream stalled = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes) {
                while (find("audit.rotate").isEmpty()) {
                    sendMany(9000);
                    advance(1000);
                }
            }
        };

        assertFails(ErrorCode.CONFLICT, "rotated away", () -> trail().export(0, stalled));
        assertThat(trail().verify(List.of()).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("Records 1 to 1000 did not verify"));
    }

    @Test
    void anEditedTimeDoesNotGetAPageDeleted() {
        sendMany(1500);
        editFirstBlock(lines -> lines.replaceAll(line -> line.replace("\"time\":\"2023", "\"time\":\"2003")));

        advance(60_000);

        assertThat(find("audit.rotate")).isEmpty();
    }

    @Test
    void aTrailOfANewerFormatStopsTheStart() {
        stopEngine();
        try (Store raw = fixture.open()) {
            byte[] head = raw.readCatalogue(HEAD).value().clone();
            head[0] = 2;
            setHead(raw, head);
        }

        assertFails(ErrorCode.UNKNOWN_FORMAT, "audit trail has format 2", this::startEngine);
    }

    private void limitToOneMebibyte() {
        keyOptions.put("waybill.audit.max.mib", " 1 ");
        restart();
        assertThat(find("audit.retention"))
                .extracting(AuditRecord::detail)
                .containsExactly("From 1024 MiB and 400 days to 1 MiB and 400 days");
    }

    private static List<String> problems(AuditVerification result) {
        return result.problems().stream()
                .map(problem -> problem.kind() + " " + problem.sequence())
                .toList();
    }

    private void whileStopped(Consumer<Store> edit) {
        stopEngine();
        try (Store raw = fixture.open()) {
            edit.accept(raw);
        }
        startEngine();
    }

    private void editFirstBlock(Consumer<List<String>> edit) {
        whileStopped(raw -> rewrite(raw, AUDIT_BLOCKS, 0, inLines(edit)));
    }

    /** Puts every entry anew, so that the changed one keeps its place. */
    private static void rewrite(Store raw, long queue, int index, UnaryOperator<byte[]> edit) {
        var batch = new Batch();
        List<Entry> entries = raw.scan(Scan.of(queue), 1000);
        for (int at = 0; at < entries.size(); at++) {
            Claim claim = raw.claim(queue, entries.get(at).id());
            batch.move(
                    claim,
                    at == index ? edit.apply(claim.payload()) : claim.payload(),
                    claim.entry().envelope(),
                    queue);
        }
        raw.commit(batch).await();
    }

    private static UnaryOperator<byte[]> inLines(Consumer<List<String>> edit) {
        return block -> {
            var edited = new ByteArrayOutputStream();
            edited.write(block[0]);
            try (var in = new InflaterInputStream(new ByteArrayInputStream(block, 1, block.length - 1));
                    var out = new DeflaterOutputStream(edited)) {
                List<String> lines = new ArrayList<>(
                        new String(in.readAllBytes(), UTF_8).lines().toList());
                edit.accept(lines);
                out.write(String.join("\n", lines).getBytes(UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return edited.toByteArray();
        };
    }

    private static void keepBlocks(Store raw, long count) {
        var batch = new Batch();
        raw.scan(Scan.of(AUDIT_BLOCKS), 1000).stream()
                .skip(count)
                .forEach(entry -> batch.remove(raw.claim(AUDIT_BLOCKS, entry.id())));
        raw.commit(batch).await();
    }

    private static void setHead(Store raw, byte[] value) {
        CatalogueEntry head = raw.readCatalogue(HEAD);
        raw.commit(new Batch().change(HEAD, head.version(), value)).await();
    }

    private List<Path> copies(String part) throws IOException {
        try (Stream<Path> files = Files.list(keysFolder)) {
            return files.filter(file -> file.getFileName().toString().contains(part))
                    .toList();
        }
    }

    private long copiedSequence() throws IOException {
        return Checkpoint.parseSaved(List.of(Files.readString(copies("audit-").get(0))))
                .get(0)
                .sequence();
    }
}
