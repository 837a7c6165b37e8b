package dev.waybill.engine.network.stream;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Spellings;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.member.Member;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds the queues that an arriving message names, provided that its sender may send there. */
record Addressees(EngineParts engine, Member source) {
    DestinationDefinition destination(Principal sender, String name) {
        List<DestinationDefinition> found = admit(sender, name);
        if (found.size() != 1
                || found.get(0).isSystem()
                || found.get(0).address().isRemote()) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION, "There is no queue or topic " + Names.quote(name));
        }
        return found.get(0);
    }

    /** Its own node has checked a queue of its own. Any other could have a responder write where the sender may not. */
    @Nullable
    Address replyQueue(Principal sender, @Nullable Address replyTo) {
        if (replyTo == null) {
            return null;
        }
        Address plain = replyTo.isRemote() ? replyTo.there() : replyTo;
        if (Resolver.isMsmqName(replyTo.name()) || plain.isRemote() || replyTo.isNotices()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, "Its reply queue must have a plain name");
        } else if (plain.isTemporary()) {
            if (replyTo.isRemote() && replyTo.node().equals(source.name())) {
                // A responder in SQL cannot make it.
                engine.catalogue().noticesFor(source.name());
            }
            return replyTo;
        }
        DestinationNames.checkPrintable("A reply queue's name", replyTo.name());
        // This node's own names would lead past the ACL of the plain one.
        if (replyTo.isRemote() && engine.own().peer(replyTo.node()) == null) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "Its reply queue is on %s, which is no peer of %s"
                            .formatted(Names.quote(replyTo.node()), engine.own().name()));
        }
        List<DestinationDefinition> found =
                replyTo.isRemote() && replyTo.node().equals(source.name()) ? List.of() : admit(sender, replyTo.name());
        Address meant = found.size() == 1 && !replyTo.isRemote() ? found.get(0).address() : replyTo;
        DestinationNames.checkTarget(meant.name());
        return meant;
    }

    /** All that the name may mean. A hidden queue and an absent one are refused in the same words. */
    private List<DestinationDefinition> admit(Principal sender, String name) {
        List<DestinationDefinition> found = meantBy(name);
        try {
            if (found.isEmpty()) {
                engine.gate().require(sender, Right.SEND, name);
            }
            found.forEach(one ->
                    engine.gate().require(sender, Right.SEND, one.address().name()));
            return found;
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.ACCESS_DENIED) {
                throw e;
            }
            throw new WaybillException(
                    ErrorCode.ACCESS_DENIED,
                    "There is no queue or topic %s that '%s' may send to. If it exists, run on %s: waybill acl allow %s %s send"
                            .formatted(
                                    Names.quote(name),
                                    sender,
                                    engine.own().name(),
                                    Names.shellWord(name),
                                    Names.shellWord(sender.name())),
                    e);
        }
    }

    /** Its source may have had a number, or the name in another letter case, from one of MSMQ's forms. */
    private List<DestinationDefinition> meantBy(String name) {
        Catalogue catalogue = engine.catalogue();
        OptionalLong number = DestinationNames.numberIn(name);
        if (number.isPresent()) {
            return catalogue.lookups().withId(number.getAsLong());
        }
        DestinationDefinition exact = catalogue.named(name);
        var spellings = new Spellings(engine.gate(), catalogue);
        return exact != null
                ? List.of(exact)
                : catalogue.lookups().named(name).stream()
                        .filter(one -> spellings.mayStandFor(one, name))
                        .toList();
    }
}
