package dev.waybill.engine.access;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Creates, changes and deletes queues and topics, with the rights that each needs beyond {@code configure}. */
public final class Declarations {
    private final Gate gate;
    private final Catalogue catalogue;
    private final BiFunction<Principal, String, String> plainNames;

    public Declarations(Gate gate, Catalogue catalogue, BiFunction<Principal, String, String> plainNames) {
        this.plainNames = plainNames;
        this.gate = gate;
        this.catalogue = catalogue;
    }

    public void declare(Principal principal, Address address, QueueSettings declared) {
        change(principal, address, withNamesAsStored(principal, declared)::declaredOver);
    }

    /** Changes only what is mentioned, and creates nothing. */
    public void configure(Principal principal, Address address, QueueSettings changes) {
        gate.requireEvenIfAbsent(principal, Right.CONFIGURE, address.name());
        catalogue.existing(address);
        change(principal, address, withNamesAsStored(principal, changes)::over);
    }

    /** Deleting a protected queue would be a way to make it anew without its protections. */
    public void delete(Principal principal, Address address) {
        gate.requireEvenIfAbsent(principal, Right.CONFIGURE, address.name());
        DestinationNames.checkTarget(address.name());
        catalogue.delete(principal, address, current -> {
            gate.require(principal, Right.CONFIGURE, address.name());
            gate.require(principal, Right.PURGE, address.name());
            if (weakens(current.settings(), QueueSettings.defaults())) {
                gate.require(principal, Right.MANAGE_ACL, address.name());
            }
        });
    }

    private void change(Principal principal, Address address, UnaryOperator<QueueSettings> change) {
        gate.refuseSystemQueue(principal, Right.CONFIGURE, address);
        // Checked before the catalogue says anything of the name, and again once nobody else can create it.
        gate.requireEvenIfAbsent(principal, Right.CONFIGURE, address.name());
        catalogue.declare(principal, address, change, (current, settings) -> {
            gate.requireEvenIfAbsent(principal, Right.CONFIGURE, address.name());
            if (current != null && weakens(current.settings(), settings)) {
                gate.require(principal, Right.MANAGE_ACL, address.name());
            }
            if (current == null || !current.settings().deadLetterQueue().equals(settings.deadLetterQueue())) {
                admitDeadLetterQueue(principal, address, settings);
            }
        });
    }

    /** Naming it needs the right to send there. It is created now, so that a last failure cannot find it missing. */
    public void admitDeadLetterQueue(Principal principal, Address source, QueueSettings settings) {
        Address target = Address.queue(settings.deadLetterQueue());
        if (target.equals(SystemQueues.DEAD_LETTERS) || target.equals(SystemQueues.TRANSACTIONAL_DEAD_LETTERS)) {
            return;
        }
        if (target.name().equals(source.name())
                || target.isTemporary()
                || target.isRemote()
                || target.equals(SystemQueues.JOURNAL)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The dead letters of " + source
                            + " need another queue, which is on this node, not temporary and no journal");
        }
        gate.admit(principal, Right.SEND, target);
        catalogue.existingQueue(target);
    }

    /** Gives the plain name of a dead-letter queue. */
    public QueueSettings withPlainDeadLetterQueue(Principal principal, QueueSettings settings) {
        String plain = plainNames.apply(principal, settings.deadLetterQueue());
        return plain.equals(settings.deadLetterQueue()) ? settings : settings.withDeadLetterQueue(plain);
    }

    private QueueSettings withNamesAsStored(Principal principal, QueueSettings typed) {
        QueueSettings settings = withPlainDeadLetterQueue(principal, typed);
        return settings.recipients().isEmpty()
                ? settings
                : settings.withRecipients(settings.recipients().stream()
                        .map(name -> Principal.parse(name).name())
                        .collect(Collectors.toSet()));
    }

    /** Operators may configure a queue, but not open it to their own eyes or stop its audit. */
    public static boolean weakens(QueueSettings old, QueueSettings next) {
        return (old.encrypted() && !next.encrypted())
                || (old.requiresSignature() && !next.requiresSignature())
                || (old.audited() && !next.audited())
                || !old.recipients().equals(next.recipients());
    }
}
