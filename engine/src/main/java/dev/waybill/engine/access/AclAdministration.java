package dev.waybill.engine.access;

import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import dev.waybill.security.acl.Entries;
import dev.waybill.security.acl.Subject;
import dev.waybill.security.acl.Verdict;
import dev.waybill.security.audit.AuditEvent;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** {@link Acls} for one principal. */
public final class AclAdministration implements Acls {
    private final Gate gate;
    private final Catalogue catalogue;
    private final Principal caller;

    public AclAdministration(Gate gate, Catalogue catalogue, Principal caller) {
        this.gate = gate;
        this.catalogue = catalogue;
        this.caller = caller;
    }

    @Override
    public List<AclEntry> get(String target) {
        return entries(readable(target));
    }

    @Override
    public SortedMap<String, List<AclEntry>> list() {
        gate.requireSignedIn(caller, "acl.list");
        SortedMap<String, List<AclEntry>> all = gate.acls.all();
        all.keySet().removeIf(target -> !isAuditor() && !gate.allows(caller, Right.MANAGE_ACL, target));
        return all;
    }

    @Override
    public void set(String target, List<AclEntry> entries) {
        change(target, old -> entries);
    }

    @Override
    public void add(String target, AclEntry entry) {
        change(target, old -> Stream.concat(old.stream(), Stream.of(entry)).toList());
    }

    @Override
    public void remove(String target, String principal, Set<Right> rights) {
        change(target, old -> Entries.without(old, principal, rights));
    }

    @Override
    public Decision explain(String target, String principal, Right right) {
        String name = readable(target);
        Entries.requireFits(name, right);
        Verdict verdict = verdict(Entries.principal(principal), right, name);
        return new Decision(verdict.allowed(), verdict.reason());
    }

    @Override
    public SortedMap<String, String> whoMay(String target, Right right) {
        String name = readable(target);
        Entries.requireFits(name, right);
        SortedMap<String, String> allowed = new TreeMap<>();
        Stream.of(
                        Stream.of(Principal.OWNER.name()),
                        Stream.ofNullable(catalogue.ownerOf(name)),
                        gate.directory.users.all().keySet().stream(),
                        gate.policy.mentioned(name))
                .flatMap(names -> names)
                .map(Entries::principal)
                .forEach(principal -> {
                    Verdict verdict = verdict(principal, right, name);
                    if (verdict.allowed()) {
                        allowed.put(principal, verdict.reason());
                    }
                });
        return allowed;
    }

    private Verdict verdict(String principal, Right right, String name) {
        return Entries.isCollective(principal)
                ? gate.policy.decide(Subject.meantBy(principal), right, name, null)
                : gate.decide(Principal.parse(principal), right, name);
    }

    private void change(String typed, UnaryOperator<List<AclEntry>> edit) {
        String target = target(typed);
        gate.acls.change(() -> {
            gate.require(caller, Right.MANAGE_ACL, target);
            List<AclEntry> old = entries(target);
            List<AclEntry> changed = Entries.checked(target, edit.apply(old));
            if (changed.equals(old)) {
                return;
            }
            gate.acls.write(
                    new Batch(),
                    target,
                    changed.isEmpty() ? null : changed,
                    new AuditEvent(
                            caller,
                            "acl.change",
                            target,
                            true,
                            "now " + differing(changed, old) + "; was " + differing(old, changed)));
        });
    }

    private static String differing(List<AclEntry> these, List<AclEntry> others) {
        Set<AclEntry> same = Set.copyOf(others);
        return these.stream()
                .filter(entry -> !same.contains(entry))
                .map(Entries::describe)
                .toList()
                .toString();
    }

    private String readable(String typed) {
        String target = target(typed);
        if (!isAuditor()) {
            gate.require(caller, Right.MANAGE_ACL, target);
        }
        return target;
    }

    private boolean isAuditor() {
        return gate.allows(caller, Right.READ_AUDIT, NODE);
    }

    private List<AclEntry> entries(String target) {
        return Objects.requireNonNullElse(gate.acls.find(target), List.of());
    }

    private String target(String typed) {
        String target = typed.strip();
        if (target.equalsIgnoreCase(NODE)) {
            return NODE;
        }
        if (!SystemQueues.contains(target)) {
            DestinationNames.checkTarget(target);
        }
        return new Spellings(gate, catalogue).ofPlainName(caller, target);
    }
}
