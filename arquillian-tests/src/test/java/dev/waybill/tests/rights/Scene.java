package dev.waybill.tests.rights;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Client.Reply;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** What one operation at one door works on. The administrator sets it up. */
final class Scene {
    static final String API = "/waybill/api";
    static final String PASSWORD = "correct horse battery";
    static final String TRIGGER =
            "{'queue':'{queue}','mode':'receive','enabled':false,'rules':[{'action':'handler','target':'h'}]}";

    private static final AtomicInteger SCENES = new AtomicInteger();

    String queue = "q" + SCENES.incrementAndGet();
    final Map<String, String> values = new HashMap<>();

    private final Path folder = Workspace.newFolder("scene");
    private final Client admin;
    private final Door door;

    Scene(Client admin, Door door, String operation) {
        this.admin = admin;
        this.door = door;
        values.putAll(Map.of(
                "operation",
                operation,
                "principal",
                door.principal(),
                "password",
                PASSWORD,
                "queue",
                queue,
                "holder",
                "app:" + queue,
                "id",
                "999999999",
                "folder",
                folder.toString()));
    }

    String fill(String template, UnaryOperator<String> escape) {
        String text = template.replace('\'', '"');
        for (var value : values.entrySet()) {
            text = text.replace("{" + value.getKey() + "}", escape.apply(value.getValue()));
        }
        return text;
    }

    void queue(String settings) {
        asAdmin("PUT", "/queues/" + queue, settings);
        values.put(
                "id",
                asAdmin("POST", "/queues/" + queue + "/messages", "parcel")
                        .object()
                        .getString("id"));
    }

    void position() {
        values.put(
                "position",
                admin.get(API + "/queues/" + queue + "/messages")
                        .array()
                        .getJsonObject(0)
                        .getString("position"));
    }

    void topic() {
        asAdmin("PUT", "/queues/" + queue, "{'topic':true}");
    }

    void export() {
        try {
            Files.writeString(
                    folder.resolve("export.jsonl"),
                    admin.get(API + "/queues/" + queue + "/export").body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void subscriber() {
        topic();
        asAdmin("PUT", "/queues/" + queue + "/subscribers/one", "{}");
    }

    void lease() {
        asAdmin("PUT", "/acls/" + queue, "[{'principal':'{principal}','allow':['receive']}]");
        String lease = ((Door.Rest) door)
                .client()
                .send("POST", API + "/queues/" + queue + "/receive?lease=600", null)
                .expect(200)
                .header("Location");
        values.put("id", lease.substring(lease.lastIndexOf('/') + 1));
    }

    void token() {
        values.put("id", asAdmin("POST", "/users/subject/tokens", "{}").object().getString("id"));
    }

    void certificate() {
        values.put(
                "id",
                asAdmin("POST", "/certificates", "{'principal':'{holder}'}")
                        .object()
                        .getString("fingerprint"));
    }

    /** A key that Waybill never sees. */
    void ownCertificate() {
        certify(queue);
    }

    /** The card of a node that has the queue's name, and no address. */
    void card() {
        certify(UUID.randomUUID().toString());
        try {
            Files.writeString(folder.resolve("card.json"), json("{'name':'{queue}','certificate':'{pem}'}"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void peer() {
        card();
        asAdmin("PUT", "/peers/" + queue, "{'certificate':'{pem}'}");
    }

    /** From here on, the queue is one on another node. */
    void outgoing() {
        peer();
        queue = "orders@" + queue;
        values.put("queue", queue);
        asAdmin("POST", "/queues/" + queue + "/messages", "parcel");
    }

    private void certify(String subject) {
        openssl("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=" + subject + " -days 1"
                + " -keyout {folder}/signer.key -out {folder}/signer.pem");
        try {
            values.put("pem", Files.readString(folder.resolve("signer.pem")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void signedDraft() {
        ownCertificate();
        asAdmin("POST", "/certificates/import", "{'principal':'{principal}','pem':'{pem}'}");
        values.put(
                "content",
                asAdmin("POST", "/queues/" + queue + "/drafts", "{'text':'parcel'}")
                        .object()
                        .getString("content"));
        try {
            Files.write(folder.resolve("message.bin"), Base64.getDecoder().decode(values.get("content")));
            openssl("cms -sign -binary -md sha256 -outform DER -in {folder}/message.bin -signer {folder}/signer.pem"
                    + " -inkey {folder}/signer.key -out {folder}/signature.der");
            values.put(
                    "signature",
                    Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("signature.der"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply asAdmin(String method, String target, String body) {
        Reply reply = admin.send(method, API + target, json(body));
        return reply.expect(reply.status() == 201 ? 201 : 200);
    }

    String json(String template) {
        return fill(template, value -> value.replace("\n", "\\n"));
    }

    String[] words(String template) {
        String[] words = template.split(" ", -1);
        for (int i = 0; i < words.length; i++) {
            words[i] = fill(words[i], value -> value);
        }
        return words;
    }

    private void openssl(String arguments) {
        Command.run(words("openssl " + arguments));
    }
}
