package dev.waybill.cli.admin.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Output;
import dev.waybill.cli.admin.terminal.Secrets;
import dev.waybill.cli.admin.terminal.Terminal;
import dev.waybill.console.json.Views;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Manages keys, certificates and signed messages.",
        subcommands = QuarantineCommand.class,
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill key list",
            "  waybill key issue app:shop --days 90",
            "  waybill key import alice alice.pem",
            "  waybill key rotate master",
            "  waybill key export orders ID:4f1c... evidence/",
            "  waybill key retire FINGERPRINT",
            "  waybill key compromised FINGERPRINT --since 2030-01-31",
            "  waybill key authority > authority.pem",
            "  waybill key draft orders 'two lamps' --out message.bin",
            "  waybill key send orders message.bin signature.der",
            "  waybill key quarantine",
            "  waybill key quarantine release 17",
            "  waybill key quarantine discard 17 --yes"
        })
public final class KeyCommand extends Noun {
    private static final String[] KEY = {"name", "purpose", "state", "created", "destination", "place"};
    private static final String[] CERTIFICATE = {"principal", "state", "notAfter", "held", "fingerprint"};

    enum Rotated {
        MASTER,
        DATA
    }

    public KeyCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists the keys and the certificates.")
    void list() throws IOException {
        try (Door door = open()) {
            JsonValue keys = door.get("/keys");
            JsonValue certificates = door.get("/certificates");
            List<String> lines = new ArrayList<>(Terminal.table(keys, KEY));
            lines.add("");
            lines.addAll(Terminal.table(certificates, CERTIFICATE));
            print(Views.of(Map.of("keys", keys, "certificates", certificates)), lines);
        }
    }

    @Command(description = "Has the built-in authority make a key, which Waybill holds, and its certificate.")
    void issue(
            @Parameters(paramLabel = "PRINCIPAL") String principal,
            @Option(
                            names = "--days",
                            paramLabel = "N",
                            defaultValue = "365",
                            description = "How long it is valid (365).")
                    int days)
            throws IOException {
        table(call("POST", "/certificates", Map.of("principal", principal, "days", days)), CERTIFICATE);
    }

    @Command(
            name = "import",
            description = "Enrols a certificate from PEM or PKCS#12, with its private key if the file has that.")
    void enrol(
            @Parameters(index = "0", paramLabel = "PRINCIPAL") String principal,
            @Parameters(index = "1", paramLabel = "FILE") Path file,
            @Option(
                            names = "--pkcs12-password-file",
                            paramLabel = "FILE",
                            description = "Holds the file's password (or set WAYBILL_PKCS12_PASSWORD).")
                    @Nullable
                    Path passwordFile)
            throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        Map<String, ?> body = new String(bytes, ISO_8859_1).contains("-----BEGIN ")
                ? Map.of("principal", principal, "pem", new String(bytes, UTF_8))
                : Map.of(
                        "principal",
                        principal,
                        "pkcs12",
                        bytes,
                        "password",
                        Secrets.given(installation, passwordFile, "WAYBILL_PKCS12_PASSWORD")
                                .orElseGet(() -> Secrets.ask(
                                        "The password of " + file,
                                        "--pkcs12-password-file or WAYBILL_PKCS12_PASSWORD")));
        table(call("POST", "/certificates/import", body), CERTIFICATE);
    }

    @Command(description = "Ends new sends with a certificate. What it has signed is still delivered.")
    void retire(@Parameters(paramLabel = "FINGERPRINT") String fingerprint) throws IOException {
        table(call("POST", "/certificates/-/retire?" + parameter("id", fingerprint), Map.of()), CERTIFICATE);
    }

    @Command(description = "Retires a certificate, and quarantines what it has signed since a time.")
    void compromised(
            @Parameters(paramLabel = "FINGERPRINT") String fingerprint,
            @Option(
                            names = "--since",
                            paramLabel = "TIME",
                            required = true,
                            description = "Such as 2030-01-31T09:00:00Z.")
                    String since)
            throws IOException {
        table(
                call("POST", "/certificates/-/compromised?" + parameter("id", fingerprint), Map.of("since", since)),
                CERTIFICATE);
    }

    @Command(description = "Prints the built-in authority's certificate.")
    void authority() throws IOException {
        JsonObject authority = get("/authority").asJsonObject();
        print(authority, authority.getString("pem").lines().toList());
    }

    @Command(description = "Replaces the master key, or every data key, while messages flow.")
    void rotate(@Parameters(paramLabel = "master|data") Rotated which) throws IOException {
        if (which == Rotated.MASTER) {
            table(call("POST", "/keys/master/rotate", Map.of()), KEY);
        } else {
            done(call("POST", "/keys/data/rotate", Map.of()), "Each queue's next message gets a new data key.");
        }
    }

    @Command(description = "Writes a signed message's bytes, signature and certificates, for openssl cms -verify.")
    void export(
            @Parameters(index = "0", paramLabel = "QUEUE") String queue,
            @Parameters(index = "1", paramLabel = "MESSAGE-ID") String id,
            @Parameters(index = "2", paramLabel = "FOLDER") Path folder)
            throws IOException {
        try (Door door = open()) {
            JsonObject signed = door.get(target("queues", queue, "/signed") + parameter("id", id))
                    .asJsonObject();
            JsonObject signer = signed.getJsonObject("certificate");
            String authority = door.get("/authority").asJsonObject().getString("pem");
            Files.createDirectories(folder);
            Files.write(folder.resolve("message.bin"), Base64.getDecoder().decode(signed.getString("content")));
            Files.write(folder.resolve("signature.der"), Base64.getDecoder().decode(signed.getString("signature")));
            Files.writeString(folder.resolve("signer.pem"), signer.getString("pem"));
            Files.writeString(folder.resolve("authority.pem"), authority);
            table(
                    Views.object()
                            .add("signer", signer.getString("principal"))
                            .add("accepted", signed.getString("accepted"))
                            .add("folder", folder.toString())
                            .build(),
                    "signer",
                    "accepted",
                    "folder");
            remark("Check it there: openssl cms -verify -binary -inform DER -in signature.der -content message.bin"
                    + " -CAfile authority.pem -out /dev/null");
        }
    }

    @Command(description = "Makes the bytes of a text message, for you to sign and give to send within 10 minutes.")
    void draft(
            @Parameters(index = "0", paramLabel = "DESTINATION") String destination,
            @Parameters(index = "1", paramLabel = "TEXT", description = "Or - for standard input.") String text,
            @Option(names = "--property", paramLabel = "NAME=VALUE", description = "Repeatable.") @Nullable
                    Map<String, String> properties,
            @Option(names = "--out", paramLabel = "FILE", description = "Instead of standard output.") @Nullable
                    Path file)
            throws IOException {
        if (text.equals("-")) {
            claimStandardInput("the text");
        }
        Map<String, ?> draft = Map.of(
                "text",
                text.equals("-")
                        ? UTF_8.newDecoder()
                                .decode(ByteBuffer.wrap(System.in.readAllBytes()))
                                .toString()
                        : text,
                "properties",
                Objects.requireNonNullElse(properties, Map.of()));
        JsonObject answer =
                call("POST", target("queues", destination, "/drafts"), draft).asJsonObject();
        if (file != null || !json) {
            Output.write(file, out -> out.write(Base64.getDecoder().decode(answer.getString("content"))));
        }
        print(answer, List.of());
    }

    @Command(description = "Sends a draft that you signed with a key of your own.")
    void send(
            @Parameters(index = "0", paramLabel = "DESTINATION") String destination,
            @Parameters(index = "1", paramLabel = "MESSAGE-FILE") Path message,
            @Parameters(index = "2", paramLabel = "SIGNATURE-FILE", description = "Detached CMS, in DER or PEM.")
                    Path signature)
            throws IOException {
        Map<String, ?> signed =
                Map.of("content", Files.readAllBytes(message), "signature", Files.readAllBytes(signature));
        table(call("POST", target("queues", destination, "/signed"), signed), "id");
    }
}
