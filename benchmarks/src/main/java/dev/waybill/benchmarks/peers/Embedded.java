package dev.waybill.benchmarks.peers;

import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.jms.WaybillConnectionFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;

/** Embedded Waybill as it comes. Clients connect as a user, because no ACL is read for the owner. */
final class Embedded {
    private static final String USER = "client";

    private Embedded() {}

    static Provider.Running start(Path folder) throws IOException {
        var factory = new WaybillConnectionFactory("waybill:file:" + folder);
        Path tokenFile = folder.resolveSibling("token");
        if (!Files.exists(tokenFile)) {
            Files.writeString(tokenFile, admitUser(factory.waybill()));
        }
        String token = Files.readString(tokenFile);
        return new Provider.Running(() -> factory.createConnection(USER, token), factory);
    }

    private static String admitUser(Waybill waybill) {
        waybill.users().create(USER, Set.of(), UUID.randomUUID().toString().toCharArray());
        waybill.acls().add(Trial.DESTINATION, AclEntry.allowing(USER, Right.CONFIGURE, Right.SEND, Right.RECEIVE));
        return waybill.users().issueToken(USER, "trial", Duration.ofDays(1)).secret();
    }
}
