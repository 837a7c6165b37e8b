package dev.waybill.engine.access;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import java.util.stream.Collectors;

/** The rights that a queue's settings need, beyond {@code configure}. */
public final class Declarations {
    private final Gate gate;
    private final Catalogue catalogue;

    public Declarations(Gate gate, Catalogue catalogue) {
        this.gate = gate;
        this.catalogue = catalogue;
    }

    public void declare(Principal principal, Address address, QueueSettings declared) {
        // Checked before the catalogue says anything of the name, and again once nobody else can create it.
        gate.requireEvenIfAbsent(principal, Right.CONFIGURE, address.name());
        catalogue.declare(principal, address, withRecipientsAsStored(declared), (current, settings) -> {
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
        if (target.equals(Catalogue.SYSTEM_DEAD_LETTERS)) {
            return;
        }
        if (target.name().equals(source.name()) || target.isTemporary()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The dead letters of " + source + " need another queue, which is not temporary");
        }
        gate.admit(principal, Right.SEND, target);
        catalogue.existingQueue(target);
    }

    private static QueueSettings withRecipientsAsStored(QueueSettings settings) {
        return settings.recipients().isEmpty()
                ? settings
                : settings.withRecipients(settings.recipients().stream()
                        .map(name -> Principal.parse(name).name())
                        .collect(Collectors.toSet()));
    }

    /** Operators may configure a queue, but not open it to their own eyes or stop its audit. */
    private static boolean weakens(QueueSettings old, QueueSettings next) {
        return (old.encrypted() && !next.encrypted())
                || (old.requiresSignature() && !next.requiresSignature())
                || (old.audited() && !next.audited())
                || !old.recipients().equals(next.recipients());
    }
}
