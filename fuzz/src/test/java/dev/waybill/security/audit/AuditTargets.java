package dev.waybill.security.audit;

import static dev.waybill.api.ErrorCode.INVALID_SETTING;
import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.admin.AuditVerification;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Authority;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;

/** The audit trail's lines, saved checkpoints and exports. */
public final class AuditTargets {
    private static final int SIZE = 64 << 10;

    private AuditTargets() {}

    public static Target<?> all() {
        var signer = new CheckpointSigner(Authority.create("audit", Instant.EPOCH));
        Fact fact = Fact.of(new AuditEvent(Principal.OWNER, "send", "or\"ders\n", true, "é\\"), Samples.NOW);
        Link.Written first = Link.write(1, fact.members(), Link.NO_HASH);
        Link.Written second = Link.write(2, fact.members("node"), first.hash());
        String end = Checkpoint.sign(signer, "trail", 2, second.hash(), Samples.NOW, 1)
                .line();
        return Target.anyOf(
                Target.of(input -> Link.parse(Stretch.text(input, SIZE)))
                        .then(Link::fitsItsHash)
                        .seeds(first.line(), second.line()),
                Target.of(
                                input -> Checkpoint.parseSaved(List.of(Stretch.text(input, SIZE))),
                                INVALID_SETTING,
                                UNKNOWN_FORMAT)
                        .then(saved -> saved.forEach(one ->
                                Target.require(one.equals(Checkpoint.parse(one.line())), "a checkpoint reads back")))
                        .seeds(end),
                Target.of(AuditTargets::verify, UNKNOWN_FORMAT)
                        .then(sound -> Target.require(sound.records() == 2, "only the whole trail verifies"))
                        .seeds(String.join("\n", end, first.line(), second.line())),
                Target.of(input -> new String(input, UTF_8))
                        .then(AuditTargets::requireRecordable)
                        .seeds("a\u0000\"\\\u2028😀"));
    }

    private static AuditVerification verify(byte[] export) throws IOException {
        AuditVerification found = ExportVerifier.verify(new ByteArrayInputStream(export), List.of());
        return found.problems().isEmpty() ? found : null;
    }

    private static void requireRecordable(String text) {
        Fact fact = Fact.of(new AuditEvent(Principal.OWNER, text, text, false, text), Samples.NOW);
        Link link = Link.parse(Link.write(1, fact.members(text), Link.NO_HASH).line());
        Target.require(
                link != null && link.fitsItsHash() && link.record().detail().equals(fact.detail()),
                "any text can be recorded");
    }
}
