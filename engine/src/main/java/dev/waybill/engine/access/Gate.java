package dev.waybill.engine.access;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Account;
import dev.waybill.security.Principal;
import dev.waybill.security.Principal.Proof;
import dev.waybill.security.acl.Entries;
import dev.waybill.security.acl.Policy;
import dev.waybill.security.acl.Subject;
import dev.waybill.security.acl.Targets;
import dev.waybill.security.acl.Verdict;
import dev.waybill.security.audit.AuditEvent;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one place where the engine decides who may do what. Every refusal is audited. */
public final class Gate {
    /** An ACL's key in the catalogue is this and its target. */
    public static final String ACL_PREFIX = "acl/";

    final Directory directory;
    final Records<List<AclEntry>> acls;
    final Policy policy;

    private final Catalogue catalogue;
    private final Refusals refusals;

    public Gate(Store store, Catalogue catalogue, Audit audit, InstantSource clock) {
        this.catalogue = catalogue;
        Runnable onChange = catalogue.queues()::rightsChanged;
        directory = new Directory(store, audit, clock, onChange);
        acls = new Records<>(store, audit, ACL_PREFIX, AccessFormats::decodeAcl, AccessFormats::encodeAcl, onChange);
        policy = new Policy(target -> Objects.requireNonNullElse(acls.find(target), List.of()));
        refusals = new Refusals(audit, clock);
        catalogue.upgrade(this::keepOpenToApplications);
    }

    /** Called often, so that consumers that wait learn of other nodes' changes. */
    public void catchUp() {
        acls.catchUp();
        directory.users.catchUp();
        directory.tokens.catchUp();
    }

    /**
     * Lets the principal use a destination, which is created if it is absent and the principal may create it.
     *
     * @throws WaybillException {@code ACCESS_DENIED}, in the same words whether or not it exists
     */
    public void admit(Principal principal, Right right, Address address) {
        admit(principal, right, address, QueueSettings.defaults());
    }

    /** The same, with the settings that it is created with. */
    public void admit(Principal principal, Right right, Address address, QueueSettings firstUse) {
        if (catalogue.ownerOf(address.name()) == null) {
            requireEvenIfAbsent(principal, right, address.name());
            // An outgoing queue comes with the right to send there.
            if (!address.isTemporary()
                    && !address.isRemote()
                    && !decideAsCreator(principal, Right.CONFIGURE, address.name())
                            .allowed()) {
                refusals.note(principal, "create", address.name(), "it needs the right 'configure'");
                throw new WaybillException(
                        ErrorCode.NO_SUCH_DESTINATION,
                        "There is no " + address + ", and '" + principal + "' may not create it");
            }
            catalogue.createIfAbsent(principal, address, firstUse);
        }
        // Somebody else may have created it first.
        require(principal, right, address.name());
    }

    public static List<AclEntry> decodeAcl(byte[] stored) {
        return AccessFormats.decodeAcl(stored);
    }

    public void require(Principal principal, Right right, String name) {
        enforce(principal, right, name, decide(principal, right, name));
    }

    /** An application passes for a name that is free, since it could create and own it. */
    public void requireEvenIfAbsent(Principal principal, Right right, String name) {
        enforce(principal, right, name, decideAsCreator(principal, right, name));
    }

    public void requireOnNode(Principal principal, Right right) {
        require(principal, right, Acls.NODE);
    }

    /** For what needs no right, only a sign-in that still holds. */
    public void requireSignedIn(Principal principal, String action) {
        if (groupsOf(principal) == null) {
            throw refuse(principal, action, "", Verdict.SIGNED_OUT.reason());
        }
    }

    /** For what no ACL can allow. */
    public void requireAdministrator(Principal principal, String action, String target) {
        if (!principal.isAdministrator() || groupsOf(principal) == null) {
            throw refuse(principal, action, target, "only an administrator may");
        }
    }

    /** Audits a refusal that no one right would lift, and returns it to be thrown. */
    public WaybillException refuse(Principal principal, String action, String target, String reason) {
        return refusals.outright(principal, action, target, reason);
    }

    public boolean allows(Principal principal, Right right, String name) {
        return decide(principal, right, name).allowed();
    }

    /** Whether the principal is an administrator, or is meant by any of these names as an ACL would write them. */
    public boolean isAmong(Principal principal, Set<String> names) {
        Set<String> groups = groupsOf(principal);
        return groups != null
                && (principal.isAdministrator() || names.stream().anyMatch(Subject.of(principal, groups)::is));
    }

    public boolean allowsAnything(Principal principal, String name) {
        return Stream.of(Right.values()).anyMatch(right -> !right.isOnNode() && allows(principal, right, name));
    }

    /** For a change that no right allows on the system's own queues. */
    public void refuseSystemQueue(Principal principal, Right right, Address address) {
        if (SystemQueues.contains(address.name()) || address.isNotices()) {
            throw refuse(principal, right.toString(), address.name(), "it can only be read");
        }
    }

    /** A dead letter, or a copy in the node's journal, is no easier to read than it was in its own queue. */
    public boolean shows(Principal principal, StoredMessage stored, Right right) {
        DeadLetter letter = stored.deadLetter();
        Marks.Copy copy = stored.marks().copy();
        if (letter != null) {
            String subscription = letter.subscription();
            boolean othersToo = subscription != null
                    && !catalogue.subscribersNamed(letter.origin(), subscription).stream()
                            .allMatch(one -> principal.isOfFamily(one.owner()));
            return showsFrom(principal, right, letter.origin(), origin -> origin.isOriginOf(letter), othersToo);
        }
        if (copy == null || !copy.isOfSend() || principal.isOfFamily(stored.sender())) {
            return true;
        }
        Address to = stored.message().destination();
        return showsFrom(
                principal, right, to.name(), origin -> origin.id() == copy.originId(), to.kind() == Address.Kind.TOPIC);
    }

    /** What is other subscribers' too needs {@code configure}. Whoever uses a deleted queue's name inherits nothing. */
    private boolean showsFrom(
            Principal principal,
            Right right,
            String origin,
            Predicate<DestinationDefinition> isSame,
            boolean othersToo) {
        DestinationDefinition now = catalogue.named(origin);
        if ((now != null && !isSame.test(now) && !principal.isAdministrator())
                || (othersToo && !allows(principal, Right.CONFIGURE, origin))) {
            return false;
        }
        Verdict verdict = decide(principal, right, origin);
        return verdict.allowed()
                || (right == Right.RECEIVE
                        && verdict.equals(Verdict.NO_GRANT)
                        && allows(principal, Right.READ_CONTENT, origin));
    }

    Verdict decide(Principal principal, Right right, String name) {
        return decide(principal, right, name, catalogue.ownerOf(name));
    }

    private Verdict decideAsCreator(Principal principal, Right right, String name) {
        String owner = catalogue.ownerOf(name);
        boolean free = owner == null && principal.kind() == Principal.Kind.APPLICATION && !policy.isReserved(name);
        return decide(principal, right, name, free ? principal.name() : owner);
    }

    private Verdict decide(Principal principal, Right right, String name, @Nullable String owner) {
        Set<String> groups = groupsOf(principal);
        if (groups == null) {
            return Verdict.SIGNED_OUT;
        }
        if (principal.isAdministrator()) {
            return Verdict.ADMINISTRATOR;
        }
        if (principal.proof() instanceof Proof.Vouched vouched && !allows(vouched.by(), Right.VOUCH, Acls.NODE)) {
            throw refusals.of(vouched.by(), Right.VOUCH, Acls.NODE, decide(vouched.by(), Right.VOUCH, Acls.NODE));
        }
        if (Address.isTemporary(name)) {
            // Its name cannot be guessed, and is given out for replies.
            return right == Right.SEND || principal.name().equals(owner) ? Verdict.OWNER : Verdict.NO_GRANT;
        }
        // A queue from an earlier release may be named like a pattern, and its owner must not own what that covers.
        boolean ownsPattern = right == Right.MANAGE_ACL && Targets.isPattern(name);
        return policy.decide(Subject.of(principal, groups), right, name, ownsPattern ? null : owner);
    }

    /** Null once the sign-in has ended. */
    @Nullable
    Set<String> groupsOf(Principal principal) {
        if (principal.kind() == Principal.Kind.USER) {
            Account account = directory.standing(principal);
            return account == null ? null : account.groups();
        }
        return principal.groups();
    }

    private void enforce(Principal principal, Right right, String name, Verdict verdict) {
        if (!verdict.allowed()) {
            throw refusals.of(principal, right, name, verdict);
        }
    }

    /** Every application could use a queue of format 1, and still can until someone narrows its ACL. */
    private void keepOpenToApplications(Batch rewrite, String name) {
        List<AclEntry> open = List.of(AclEntry.allowing(
                Entries.EVERY_APPLICATION,
                Right.SEND,
                Right.RECEIVE,
                Right.BROWSE,
                Right.READ_CONTENT,
                Right.CONFIGURE));
        acls.write(
                rewrite,
                name,
                Targets.isPattern(name) ? acls.find(name) : open,
                new AuditEvent(
                        Principal.OWNER,
                        "acl.upgrade",
                        name,
                        true,
                        Targets.isPattern(name) ? "none" : Entries.describe(open.get(0))));
    }
}
