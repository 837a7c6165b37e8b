package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Authority;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class ExportVerifierTest {
    private static final long NOW = 1_700_000_000_000L;
    private static final CheckpointSigner SIGNER = signer();
    private static final CheckpointSigner STRANGER = signer();

    /** The opening line, then records 1 to 30 with a checkpoint after every tenth. */
    private final List<String> lines = export(30, SIGNER, sequence -> "orders");

    private final String saved = lines.get(lines.size() - 1);

    private static CheckpointSigner signer() {
        return new CheckpointSigner(Authority.create("test", Instant.ofEpochMilli(NOW)));
    }

    private static List<String> export(int records, CheckpointSigner signer, LongFunction<String> target) {
        List<String> lines = new ArrayList<>();
        String hash = Link.NO_HASH;
        for (long sequence = 1; sequence <= records; sequence++) {
            var event = new AuditEvent(Principal.user("alice"), "send", target.apply(sequence), true, "");
            Link.Written record = Link.write(sequence, Fact.of(event, NOW).members(), hash);
            lines.add(record.line());
            hash = record.hash();
            if (sequence % 10 == 0) {
                lines.add(Checkpoint.sign(signer, "t", sequence, hash, NOW, 0).line());
            }
        }
        lines.add(0, Checkpoint.sign(signer, "t", records, hash, NOW, 1).line());
        return lines;
    }

    private static int at(int sequence) {
        return sequence + (sequence - 1) / 10;
    }

    private static AuditVerification verify(byte[] export, String... saved) {
        try {
            return ExportVerifier.verify(new ByteArrayInputStream(export), List.of(saved));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AuditVerification verify(List<String> lines, String... saved) {
        return verify(String.join("\n", lines).getBytes(UTF_8), saved);
    }

    private static List<String> problems(List<String> lines, String... saved) {
        return verify(lines, saved).problems().stream()
                .map(problem -> problem.kind() + " " + problem.sequence() + ": " + problem.message())
                .toList();
    }

    private void assertOneProblem(String start) {
        assertThat(problems(lines)).singleElement().asString().startsWith(start);
    }

    @Test
    void anUntouchedExportIsIntact() {
        AuditVerification result = verify(lines, saved);

        assertThat(result.problems()).isEmpty();
        assertThat(List.of(result.records(), result.firstSequence(), result.lastSequence(), result.signedThrough()))
                .containsExactly(30L, 1L, 30L, 30L);
    }

    @Test
    void filesAsPeopleSaveThemGiveTheSameResult() {
        String export = "\uFEFF" + String.join("\r\n", lines) + "\r\n\r\n";
        String indented = "\uFEFF" + saved.replace(",", ",\r\n  ").replace("\":", "\": ") + "\n" + lines.get(11);

        AuditVerification result = verify(export.getBytes(UTF_8), indented);

        assertThat(result.problems()).isEmpty();
        assertThat(result.notes()).anyMatch(note -> note.startsWith("Record 30 is as the saved"));
        assertThat(result.notes()).anyMatch(note -> note.startsWith("Record 10 is as the saved"));
    }

    @Test
    void anEditedRecordIsNamed() {
        lines.set(at(14), lines.get(at(14)).replace("alice", "bob"));

        assertOneProblem("EDITED 14: Record 14 (line 16) was edited");
    }

    @Test
    void anyChangedByteOfARecordIsPlacedAtThatRecord() {
        List<String> few = export(3, SIGNER, sequence -> "Zürich \"a\\b\"");
        byte[] export = String.join("\n", few).getBytes(UTF_8);
        int start = (few.get(0) + "\n" + few.get(1) + "\n").getBytes(UTF_8).length;
        for (int at = start; at < start + few.get(2).getBytes(UTF_8).length; at++) {
            byte[] changed = export.clone();
            changed[at] ^= 1;
            assertThat(verify(changed).problems())
                    .as("byte %d", at - start)
                    .extracting(AuditVerification.Problem::sequence)
                    .containsExactly(2L);
        }
    }

    @Test
    void aRecordThatWasEditedAndHashedAnewIsNamed() {
        lines.set(
                at(14),
                export(30, SIGNER, sequence -> sequence == 14 ? "other" : "orders")
                        .get(at(14)));

        assertOneProblem("EDITED 14: Record 14 was edited and hashed anew");
    }

    @Test
    void aChainThatWasHashedAnewIsPlacedBetweenTwoCheckpoints() {
        List<String> forged = export(30, STRANGER, sequence -> sequence == 14 ? "other" : "orders");
        for (int sequence = 14; sequence <= 30; sequence++) {
            lines.set(at(sequence), forged.get(at(sequence)));
        }
        assertOneProblem("EDITED 11: Records 11 to 20 are not as signed");

        lines.set(at(20) + 1, forged.get(at(20) + 1));
        assertOneProblem("EDITED 11: Records 11 to 30 are not as signed");
    }

    @Test
    void anExportSignedAnewByAStrangerFailsAgainstASavedCheckpoint() {
        List<String> forged = export(40, STRANGER, sequence -> sequence == 35 ? "other" : "orders");

        assertThat(problems(forged, saved)).singleElement().asString().contains("signed with another certificate");
        assertThat(verify(forged).notes()).anyMatch(note -> note.startsWith("No saved checkpoint was given"));
    }

    @Test
    void removedRecordsAreNamedWhereverTheyWere() {
        lines.subList(at(14), at(17)).clear();
        lines.remove(at(10));
        lines.remove(at(1));

        assertThat(problems(lines))
                .containsExactly(
                        "REMOVED 1: Record 1 is missing.",
                        "REMOVED 10: Record 10 is missing.",
                        "REMOVED 14: Records 14 to 16 are missing.");
    }

    @Test
    void swappedRecordsAreReorderedAndNotMissing() {
        Collections.swap(lines, at(14), at(15));

        assertOneProblem("REORDERED 14: Record 14 is out of order, after record 15.");
    }

    @Test
    void aRecordMovedFarForwardIsOneProblem() {
        lines.add(at(3), lines.remove(at(25)));

        assertOneProblem("REORDERED 3: Records 3 to 24 are out of order, after record 25.");
    }

    @Test
    void repeatedAndAddedRecordsAreNamed() {
        lines.add(export(31, STRANGER, sequence -> "orders").get(at(31)));
        lines.add(at(6), lines.get(at(5)));

        assertThat(problems(lines))
                .containsExactly(
                        "REORDERED 5: Record 5 is repeated or inserted, after record 5.",
                        "EDITED 31: Record 31 (line 36) was added: it is past the signed end.");
    }

    @Test
    void aFileThatWasCutShortSaysSoByItself() {
        lines.subList(at(21), lines.size()).clear();

        assertOneProblem("CUT_OFF 21: Records 21 to 30 are cut off");
    }

    @Test
    void aShorterTrailThatIsSoundByItselfIsCutOffAgainstASavedCheckpoint() {
        List<String> shorter = export(20, SIGNER, sequence -> "orders");

        assertThat(problems(shorter)).isEmpty();
        assertThat(problems(shorter, saved)).singleElement().asString().startsWith("CUT_OFF 21: Records 21 to 30");
    }

    @Test
    void aTrailThatWasCutAndThenGrewPastTheSavedCheckpointIsCaught() {
        List<String> regrown = export(40, SIGNER, sequence -> sequence > 20 ? "later" : "orders");

        assertThat(problems(regrown, saved)).singleElement().asString().startsWith("CUT_OFF 30: Record 30 is not");
    }

    @Test
    void theOpeningLineCannotBeDroppedEditedOrReplacedByAnOrdinaryCheckpoint() {
        String opening = lines.remove(0);
        assertOneProblem("BAD_CHECKPOINT 1");

        lines.subList(0, at(10)).clear();
        assertOneProblem("BAD_CHECKPOINT 11");

        lines.set(0, opening.replace("\"exportFrom\":1", "\"exportFrom\":11"));
        assertOneProblem("BAD_CHECKPOINT 11");

        assertThat(verify(new byte[0]).intact()).isFalse();
    }

    @Test
    void editedAndForeignCheckpointsAreNotBelieved() {
        String foreign =
                Checkpoint.sign(SIGNER, "other", 30, Link.NO_HASH, NOW, 0).line();
        assertThat(problems(lines, foreign)).singleElement().asString().contains("is of trail other");
        assertThat(problems(lines, saved.replace("\"sequence\":30", "\"sequence\":20")))
                .singleElement()
                .asString()
                .contains("a signature that does not fit");

        lines.set(11, lines.get(11).replace("\"certificate\":\"MII", "\"certificate\":\"AAA"));
        assertOneProblem("BAD_CHECKPOINT 10");
    }

    @Test
    void whatIsNoCheckpointIsRefusedAndNeverIgnored() {
        for (String text : List.of("", "hello", lines.get(1), saved + "x")) {
            assertThatThrownBy(() -> verify(lines, text))
                    .isInstanceOf(WaybillException.class)
                    .hasMessageContaining("waybill audit checkpoint");
        }
        lines.set(0, lines.get(0).replace("{\"checkpoint\":1", "{\"checkpoint\":2"));
        assertThatThrownBy(() -> verify(lines)).hasMessageContaining("has format 2");
    }

    @Test
    void aHugeLineAndEndlessFaultsGiveABoundedAnswer() {
        lines.set(at(2), lines.get(at(2)) + " ".repeat(100_000) + "x");
        lines.addAll(Collections.nCopies(5000, "junk"));

        AuditVerification result = verify(lines);

        assertThat(result.problems()).hasSize(AuditVerification.MAX_PROBLEMS);
        assertThat(result.problems().get(0).sequence()).isEqualTo(2);
        assertThat(result.notes()).contains("Only the first 100 of 5001 problems are listed.");
    }

    @Test
    void hostileTextStaysShortAndHarmlessText() {
        String hostile = "a\"}\n{\u001b[2J\u202e\u2028\ud800é😀";
        List<String> export = export(2, SIGNER, sequence -> sequence == 1 ? hostile : "\0".repeat(1_000_000));

        assertThat(problems(export)).isEmpty();
        assertThat(Link.parse(export.get(1)).record().target())
                .isEqualTo("a\"}\\u000a{\\u001b[2J\\u202e\\u2028\\ud800é😀");
        assertThat(export.get(2)).hasSizeLessThan(1200).contains("\\\\u0000...\"");
    }
}
