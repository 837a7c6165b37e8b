package dev.waybill.door.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.engine.Every;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.store.Standing;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * One route's transactions at the provider, one at a time. The provider prepares, Waybill commits with the {@link Decision}, and
 * the provider commits. After a failure at any step, the next connection finishes the transaction by what the store says.
 */
final class Branches {
    private static final Warnings WARNINGS = new Warnings(Branches.class);
    private static final int TIMEOUT_SECONDS = 60;
    private static final long SCAN_MILLIS = 60_000;

    private final Every scan = new Every(SCAN_MILLIS, InstantSource.system());
    private final Doorway doorway;
    private final XAResource provider;
    private final String store;
    private final String route;
    private Decision decision;
    private BranchXid current;

    Branches(Doorway doorway, XAResource provider, String route) throws XAException {
        this.doorway = doorway;
        this.provider = provider;
        this.route = route;
        store = BranchXid.partFor(doorway.engine().branches(Principal.OWNER).storeName());
        provider.setTransactionTimeout(TIMEOUT_SECONDS);
        decision = recover(route);
        current = new BranchXid(store, route, decision.next());
    }

    /** Whoever holds it runs the route. */
    static Standing postOf(Doorway doorway, String route) {
        return doorway.post("gateway/" + route);
    }

    /** A server that had lost its place may have left one since, and so may a route that no longer exists. */
    void recoverIfDue() throws XAException {
        if (!scan.isDue()) {
            return;
        }
        for (String left : prepared().stream().map(BranchXid::route).distinct().toList()) {
            Standing vacancy = postOf(doorway, left);
            try {
                if (left.equals(route)) {
                    decision = recover(route);
                } else if (vacancy.take()) {
                    recover(left);
                }
            } finally {
                vacancy.end();
            }
        }
    }

    void begin() throws XAException {
        current = new BranchXid(store, route, decision.next());
        provider.start(current, XAResource.TMNOFLAGS);
    }

    /** For one in which Waybill has no part. Its id is used again. */
    void commitAlone() throws XAException {
        provider.end(current, XAResource.TMSUCCESS);
        provider.commit(current, true);
    }

    /** False if the provider has nothing to commit, so that it is over. */
    boolean prepare() throws XAException {
        provider.end(current, XAResource.TMSUCCESS);
        return provider.prepare(current) == XAResource.XA_OK;
    }

    static JMSException notUnderXa() {
        return new JMSException(
                "The provider says that moving messages changed nothing, so its session is not under XA");
    }

    /** A failure leaves the provider's part prepared. After a refusal, it may be called again with another transaction. */
    void commitHere(Transaction local) {
        Decision commit = decision.committing();
        commit.commitWith(local, doorway);
        decision = commit;
    }

    void commitThere() throws XAException {
        finish(current, true);
        decision = decision.asStored(doorway).forgetting(current.unique());
    }

    /** Only for a transaction that is sure not to have committed here. The connection is closed next. */
    void giveUp(boolean prepared) {
        try {
            if (!prepared) {
                provider.end(current, XAResource.TMFAIL);
            }
        } catch (XAException | RuntimeException ignored) {
            // It may have ended already.
        }
        rollBackIfThere(current);
    }

    /** The write comes between listing and finishing. Whoever began one that is listed can then no longer commit it here. */
    private Decision recover(String ofRoute) throws XAException {
        Decision read = Decision.read(doorway, ofRoute);
        List<BranchXid> open =
                prepared().stream().filter(xid -> xid.route().equals(ofRoute)).toList();
        Decision fence = read.movingOn();
        fence.commitWith(doorway.engine().begin(), doorway);
        for (BranchXid xid : open) {
            finish(xid, read.committed().contains(xid.unique()));
        }
        if (!read.next().isEmpty()) {
            // One that is not prepared is not listed. It would keep its messages until its time-out, and later ones
            // would pass them.
            rollBackIfThere(new BranchXid(store, ofRoute, read.next()));
        }
        return fence.asStored(doorway);
    }

    private void rollBackIfThere(BranchXid xid) {
        try {
            provider.rollback(xid);
        } catch (XAException | RuntimeException ignored) {
            // It never began, or recovery or the provider's time-out will do the same.
        }
    }

    private List<BranchXid> prepared() throws XAException {
        Xid[] all = provider.recover(XAResource.TMSTARTRSCAN | XAResource.TMENDRSCAN);
        return Stream.of(requireNonNullElse(all, new Xid[0]))
                .flatMap(xid -> BranchXid.of(xid).stream())
                .filter(xid -> xid.store().equals(store))
                .toList();
    }

    private void finish(BranchXid xid, boolean commit) throws XAException {
        try {
            if (commit) {
                provider.commit(xid, false);
            } else {
                provider.rollback(xid);
            }
        } catch (XAException e) {
            boolean byHand = e.errorCode >= XAException.XA_HEURMIX && e.errorCode <= XAException.XA_HEURHAZ;
            if (!byHand) {
                throw e;
            }
            if (e.errorCode != (commit ? XAException.XA_HEURCOM : XAException.XA_HEURRB)) {
                WARNINGS.error(
                        "A gateway's transaction was decided at the provider, and not as it was here. Up to 100 messages"
                                + " are lost or doubled: compare the two sides. Its id ends with " + xid.unique());
            }
            provider.forget(xid);
        }
    }
}
