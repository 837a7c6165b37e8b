package dev.waybill.engine.configuration;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.configuration.Key.Part;
import dev.waybill.engine.configuration.Key.Section;
import dev.waybill.engine.configuration.Lines.Line;
import dev.waybill.security.acl.Entries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The ACL entries that lines declare. They are only ever added, so those of an administrator stay. */
final class DeclaredAcls {
    private final Waybill waybill;
    private final DeclaredDestinations destinations;

    DeclaredAcls(Waybill waybill, DeclaredDestinations destinations) {
        this.waybill = waybill;
        this.destinations = destinations;
    }

    List<Step> check(Collection<Line> lines, Problems problems) {
        List<Step> steps = new ArrayList<>();
        lines.stream()
                .filter(line -> line.key().section() == Section.ACL)
                // Nobody is let in for a moment whom a later line keeps out.
                .sorted(Comparator.comparing(line -> line.key().part() != Part.DENY))
                .forEach(line -> problems.attempt(line.typed(), () -> steps.add(check(line))));
        return steps;
    }

    private Step check(Line line) {
        String target = line.key().name();
        Right right = Right.parse(line.key().detail());
        List<AclEntry> entries = Entries.checked(
                target,
                line.items().stream()
                        .map(principal -> line.key().part() == Part.ALLOW
                                ? AclEntry.allowing(principal, right)
                                : AclEntry.denying(principal, right))
                        .toList());
        if (destinations.creates(target)) {
            destinations.require(Right.MANAGE_ACL, target);
        } else {
            requireManager(target);
        }
        return new Step(
                line.typed(), () -> entries.forEach(entry -> waybill.acls().add(target, entry)));
    }

    private void requireManager(String target) {
        String hint = "If it does not exist yet, list it in waybill.queues or waybill.topics. ";
        try {
            waybill.acls().get(target);
        } catch (WaybillException e) {
            throw e.code() == ErrorCode.ACCESS_DENIED ? new WaybillException(e.code(), hint + e.getMessage(), e) : e;
        }
        // An auditor may read an ACL that it cannot change.
        if (!waybill.rights(target).contains(Right.MANAGE_ACL)) {
            throw new WaybillException(
                    ErrorCode.ACCESS_DENIED,
                    "'%s' lacks the right 'manage-acl' on '%s'".formatted(waybill.principal(), target));
        }
    }
}
