package dev.waybill.tests.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.waybill.door.gateway.Artemis;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.warehouse.Picker;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.XAJMSContext;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** A server with the warehouse's MDBs, and the means to get its queues into trouble. */
final class Warehouse implements AutoCloseable {
    static final String API = "/waybill/api";
    static final String DEAD_LETTERS = "system$;deadletter";
    static final String PASSWORD = "correct horse battery";

    final WaybillServe server;
    Client admin;

    Warehouse() {
        Path war = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "warehouse.war").addPackage(Picker.class.getPackage()));
        server = WaybillServe.with("--deploy", war.toString());
    }

    /** The store, before the server starts. */
    WaybillConnectionFactory embedded() {
        return new WaybillConnectionFactory("waybill:file:" + server.data().resolve("store"));
    }

    /** Before the start: a listener, and a gateway and a mailbox whose other ends are away. */
    void openDoors() throws IOException {
        String nobody = "127.0.0.1:" + Workspace.freePort();
        Path gateway = Files.writeString(
                server.folder().resolve("partner.properties"),
                "jars = %s\nfactory = %s\nfactory.brokerURL = tcp://%s\nout = shipping -> SHIPPING"
                        .formatted(Artemis.jars(), Artemis.FACTORY, nobody));
        server.set("WAYBILL_AMQP_PORT", "" + Workspace.freePort())
                .set("WAYBILL_GATEWAYS", gateway.toString())
                .set("WAYBILL_MAIL_ADDRESS", "warehouse@example.test")
                .set("WAYBILL_MAIL_PASSWORD", PASSWORD)
                .set("WAYBILL_MAIL_SMTP", nobody)
                .set("WAYBILL_MAIL_IMAP", nobody);
    }

    /** Before the start: another node's branch, which would send one message. */
    void leaveInDoubt(String queue, String globalId) throws XAException {
        try (var factory = embedded();
                XAJMSContext jms = factory.createXAContext()) {
            Xid xid = new Branch(globalId);
            jms.getXAResource().start(xid, XAResource.TMNOFLAGS);
            jms.createProducer().send(jms.createQueue(queue), "in doubt");
            jms.getXAResource().end(xid, XAResource.TMSUCCESS);
            jms.getXAResource().prepare(xid);
        }
    }

    void start() {
        server.start();
        String token = server.client("admin")
                .post(API + "/users/admin/tokens", Map.of("label", "tests"))
                .expect(201)
                .object()
                .getString("secret");
        admin = Client.withToken(server.address(), token);
    }

    @Override
    public void close() {
        server.close();
    }

    /** Something for every page to show. It leaves "orders" to the operator's story. */
    void fill() {
        create("returns", Map.of("label", "Parcels that came back", "maxAttempts", 1, "historyMillis", 86_400_000));
        for (String parcel : List.of("P-1041", "P-1042")) {
            send("returns", "{\"parcel\":\"" + parcel + "\",\"weight\":2.50}", "label=Return&property.depot.int=7");
            fail("returns", "java.sql.SQLException: No shelf for " + parcel + "\n\tat Shelves.find(Shelves.java:41)");
        }
        create("invoices", Map.of("public", true, "label", "For the ledger", "journal", true, "maxBytes", 1 << 20));
        for (String number : List.of("7001", "7002", "7003")) {
            send("invoices", "{\"invoice\":" + number + "}", "group=customer-12&correlationId=INV-" + number);
        }
        admin.send("POST", path("invoices", "/receive") + "&lease=3600", null).expect(200);
        send("shipping", "{}", "");

        create("news", Map.of("topic", true));
        admin.put(API + "/queues/news/subscribers/archive", Map.of());
        admin.put(API + "/queues/news/subscribers/europe", Map.of("rule", "region = 'eu'"));
        send("news", "{}", "property.region=eu");

        Map<String, Object> condition = Map.of("kind", "LABEL_CONTAINS", "text", "Rush");
        Map<String, Object> rule = Map.of("action", "FORWARD", "target", "news", "conditions", List.of(condition));
        admin.put(API + "/triggers/rush", Map.of("queue", "returns", "mode", "PEEK", "rules", List.of(rule)))
                .expect(201);

        addUser("noor");
        allow("invoices", "noor", "browse");
        quarantineOneMessage();
    }

    private void quarantineOneMessage() {
        create("payments", Map.of("requireSignature", true, "encrypted", true));
        String stolen = issueCertificate();
        send("payments", "{}", "");
        admin.post(API + "/certificates/" + stolen + "/compromised", Map.of("since", "2020-01-01T00:00:00Z"))
                .expect(200);
        issueCertificate();
        send("payments", "{\"amount\":19.90}", "");
        admin.get(path("payments", "/messages")).expect(200);
        await().atMost(Command.PATIENCE)
                .until(() -> admin.get(API + "/quarantine").array().size() == 1);
    }

    private String issueCertificate() {
        return admin.post(API + "/certificates", Map.of("principal", "admin"))
                .expect(201)
                .object()
                .getString("fingerprint");
    }

    void addUser(String name) {
        admin.put(API + "/users/" + name, Map.of("password", PASSWORD)).expect(201);
    }

    void allow(String queue, String principal, String... rights) {
        admin.post(API + "/acls/" + queue + "/add", Map.of("principal", principal, "allow", List.of(rights)))
                .expect(200);
    }

    void create(String queue, Map<String, ?> settings) {
        admin.put(path(queue, ""), settings).expect(201);
    }

    /** Sends JSON unless the headers give another type, and gives the message's id. */
    String send(String queue, String body, String parameters, String... headers) {
        return admin.send("POST", path(queue, "/messages") + "&" + parameters, body, headers)
                .expect(201)
                .object()
                .getString("id");
    }

    /** Receives the next message, and fails it. */
    void fail(String queue, String reason) {
        String lease = admin.send("POST", path(queue, "/receive") + "&wait=60", null)
                .expect(200)
                .header("Location");
        admin.post(lease + "/fail", Map.of("reason", reason)).expect(204);
    }

    JsonObject settings(String queue) {
        return admin.get(path(queue, "")).expect(200).object();
    }

    JsonObject status(String queue) {
        return admin.get(path(queue, "/status")).expect(200).object();
    }

    void awaitConsumed(String queue, int messages) {
        await().pollDelay(Duration.ZERO)
                .atMost(Command.PATIENCE)
                .until(() -> status(queue).getJsonObject("totals").getInt("consumed") == messages);
    }

    List<JsonObject> messages(String queue) {
        return admin.get(path(queue, "/messages") + "&all=true")
                .expect(200)
                .array()
                .getValuesAs(JsonObject.class);
    }

    /** The console's address of a queue's first message. */
    String firstMessage(String queue) {
        return "queues/" + encode(queue) + "/messages/"
                + encode(messages(queue).get(0).getString("position"));
    }

    static String path(String queue, String rest) {
        return API + "/queues/-" + rest + "?name=" + encode(queue);
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private record Branch(String globalId) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return globalId.getBytes(UTF_8);
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
