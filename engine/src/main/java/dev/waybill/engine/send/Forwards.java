package dev.waybill.engine.send;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Rule;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.security.Principal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A forward is a send by the owner of a trigger, or of a subscriber that has a target. */
public final class Forwards {
    public static final String LOOPING = "The message has been forwarded so often that it may be going round a loop";

    /** Counting finds every loop: those through topics, journals, dead letters, applications and other nodes too. */
    private static final int MAX_FORWARDS = 15;

    private final Sender sender;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;

    public Forwards(Sender sender, Catalogue catalogue, Gate gate, Resolver resolver) {
        this.sender = sender;
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
    }

    public Address resolve(Principal principal, String typed) {
        return resolver.anyKind(principal, typed);
    }

    /** Refuses a target that the principal may not send to, or that is less secret than the source. It creates nothing. */
    public void check(Principal principal, QueueSettings source, Address target) {
        gate.refuseSystemQueue(principal, Right.SEND, target);
        gate.requireEvenIfAbsent(principal, Right.SEND, target.name());
        DestinationDefinition existing = catalogue.named(target.name());
        requireAsSecret(source, target, existing == null ? catalogue.settingsForNew() : existing.settings());
    }

    /** Refuses as a send would be refused, and creates an absent queue. */
    public void admit(Principal owner, String typed) {
        sender.check(owner, new Address(resolve(owner, typed).kind(), typed));
    }

    public void requireReady(Principal owner, QueueSettings source, String target) {
        DestinationDefinition to = existing(owner, target);
        requireAsSecret(source, to.address(), to.settings());
    }

    public static boolean isLooping(StoredMessage stored) {
        return countOf(stored.message()) >= MAX_FORWARDS;
    }

    /** Adds the send to the transaction. The fan-out is how many targets get the message. */
    public void send(
            Principal owner,
            String target,
            int fanOut,
            StoredMessage stored,
            Summary summary,
            Transaction transaction) {
        DestinationDefinition to = existing(owner, target);
        // A dead letter, or an older message, may be more secret than its queue's settings say.
        Onward.requireAsSecret("A forward", summary.sealed(), summary.enveloped(), to.address(), to.settings());
        if (isLooping(stored)) {
            throw new WaybillException(ErrorCode.INVALID_MESSAGE, LOOPING);
        }
        Message message = Onward.of(stored, to.address());
        Map<String, @Nullable Object> properties = new LinkedHashMap<>(message.properties());
        // Each doubling of the targets counts once more, or a loop that fans out would multiply a message for too long.
        properties.put(Rule.FORWARDS, countOf(message) + 1 + Integer.SIZE - Integer.numberOfLeadingZeros(fanOut - 1));
        sender.send(owner, null, message.withContent(properties, message.body()), transaction);
    }

    /** A forward waits for a queue that was deleted. Only an outgoing one comes back, as it does for any send. */
    private DestinationDefinition existing(Principal owner, String target) {
        gate.requireEvenIfAbsent(owner, Right.SEND, target);
        if (catalogue.named(target) == null && Address.queue(target).isRemote()) {
            resolver.makeIfOutgoing(owner, resolve(owner, target));
        }
        DestinationDefinition definition = catalogue.named(target);
        if (definition == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no queue or topic '" + target + "'");
        }
        return definition;
    }

    /** A client that relays a message may have made text of the number. */
    private static int countOf(Message message) {
        String soFar = String.valueOf(message.properties().get(Rule.FORWARDS));
        return soFar.matches("\\d{1,9}") ? Integer.parseInt(soFar) : 0;
    }

    private static void requireAsSecret(QueueSettings source, Address target, QueueSettings settings) {
        Onward.requireAsSecret(
                "A forward", source.encrypted(), !source.recipients().isEmpty(), target, settings);
    }
}
