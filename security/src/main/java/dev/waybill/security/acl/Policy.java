package dev.waybill.security.acl;

import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides from the ACLs: a deny wins, and what nothing allows is refused. The order of entries does not matter. */
public final class Policy {
    /** Each message there is still guarded by the queue that it came from. */
    private static final List<AclEntry> READ_BY_APPLICATIONS =
            List.of(AclEntry.allowing(Entries.EVERY_APPLICATION, Right.RECEIVE, Right.BROWSE, Right.READ_CONTENT));

    private static final Map<String, List<AclEntry>> BUILT_IN = Map.of(
            Targets.EVERYTHING,
            List.of(AclEntry.allowing("group:operators", Right.BROWSE, Right.REPLAY, Right.PURGE, Right.CONFIGURE)),
            Waybill.DEAD_LETTER_QUEUE,
            READ_BY_APPLICATIONS,
            Waybill.TRANSACTIONAL_DEAD_LETTER_QUEUE,
            READ_BY_APPLICATIONS,
            Waybill.NODE_JOURNAL,
            READ_BY_APPLICATIONS,
            Acls.NODE,
            // The console, alone and inside waybill.ear.
            List.of(
                    AclEntry.allowing("app:waybill-console", Right.VOUCH),
                    AclEntry.allowing("app:waybill", Right.VOUCH)));

    private final Function<String, List<AclEntry>> acls;

    /** The function gives a target's entries. */
    public Policy(Function<String, List<AclEntry>> acls) {
        this.acls = acls;
    }

    /** The owner is null where there is none, as for a pattern. */
    public Verdict decide(Subject subject, Right right, String name, @Nullable String owner) {
        Verdict verdict = subject.name().equalsIgnoreCase(owner) ? Verdict.OWNER : Verdict.NO_GRANT;
        for (String target : Targets.covering(name)) {
            for (AclEntry entry : acls.apply(target)) {
                if (subject.isDeniedBy(entry, right)) {
                    return new Verdict(Verdict.Basis.DENY_ENTRY, target, entry.principal());
                }
                if (!verdict.allowed() && subject.isAllowedBy(entry, right)) {
                    verdict = new Verdict(Verdict.Basis.ALLOW_ENTRY, target, entry.principal());
                }
            }
            for (AclEntry entry : BUILT_IN.getOrDefault(target, List.of())) {
                if (!verdict.allowed() && subject.isAllowedBy(entry, right)) {
                    verdict = new Verdict(Verdict.Basis.BUILT_IN, target, entry.principal());
                }
            }
        }
        return verdict;
    }

    /** Whether an ACL narrower than {@code *} says who may create this name. Otherwise any application may. */
    public boolean isReserved(String name) {
        return Targets.covering(name).stream()
                .filter(target -> !target.equals(Targets.EVERYTHING))
                .flatMap(target -> acls.apply(target).stream())
                .anyMatch(entry -> entry.allow().contains(Right.CONFIGURE));
    }

    /** Whether an ACL covers this name and not the other. */
    public boolean guardsApart(String name, String other) {
        List<String> shared = Targets.covering(other);
        return Targets.covering(name).stream()
                .anyMatch(target ->
                        !shared.contains(target) && !acls.apply(target).isEmpty());
    }

    /** The principals that any entry on this name mentions. */
    public Stream<String> mentioned(String name) {
        return Targets.covering(name).stream()
                .flatMap(target ->
                        Stream.concat(acls.apply(target).stream(), BUILT_IN.getOrDefault(target, List.of()).stream()))
                .map(AclEntry::principal);
    }
}
