package dev.waybill.domain.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.enterprise.config.serverbeans.Config;
import com.sun.enterprise.transaction.config.TransactionService;
import dev.waybill.domain.HostName;
import java.util.List;
import java.util.stream.Stream;
import javax.transaction.xa.Xid;
import org.glassfish.orb.admin.config.IiopListener;
import org.glassfish.orb.admin.config.IiopService;

/**
 * Tells this server's XA branches from those of others.
 *
 * <p>Payara marks a branch {@code HOST,server,P100} until its ORB has started, and with the ORB's port in place of 100
 * after that. Its recovery knows only the mark of the moment, and would forget the decisions for the other.
 */
final class BranchNames {
    private final Jts jts;
    private final List<String> marks;

    BranchNames(Config config, Jts jts) {
        this.jts = jts;
        this.marks = Stream.of("100", System.getProperty("org.omg.CORBA.ORBInitialPort", orbPort(config)))
                .map(id -> jts.shortened(host(config) + ",server,P" + id) + ",")
                .toList();
    }

    /** A qualifier that Payara takes for its own at this moment. */
    byte[] current(int number) {
        return (jts.serverName() + "," + number).getBytes(UTF_8);
    }

    boolean isOwn(Xid xid) {
        return marks.stream().anyMatch(new String(xid.getBranchQualifier(), UTF_8)::startsWith);
    }

    private static String orbPort(Config config) {
        IiopService iiop = config.getExtensionByType(IiopService.class);
        return (iiop == null ? List.<IiopListener>of() : iiop.getIiopListener())
                .stream()
                        .filter(listener -> listener.getSsl() == null)
                        .map(IiopListener::getPort)
                        .findFirst()
                        .orElse("3700");
    }

    private static String host(Config config) {
        String chosen = config.getExtensionByType(TransactionService.class).getPropertyValue("xa-servername");
        return chosen == null || chosen.isBlank() ? HostName.asPayaraSeesIt() : chosen;
    }
}
