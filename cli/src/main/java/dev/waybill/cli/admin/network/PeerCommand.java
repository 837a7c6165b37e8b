package dev.waybill.cli.admin.network;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "peer",
        description = "Joins this node to others, and manages its links to them.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill peer add https://central.example.com:8080",
            "  waybill peer add laptop.card --senders ana,app:sales",
            "  waybill peer list",
            "  waybill peer show central",
            "  waybill peer set central --cost 5",
            "  waybill peer pause central",
            "  waybill peer resume central",
            "  waybill peer test central",
            "  waybill peer delete central --yes"
        })
public final class PeerCommand extends Noun {
    public PeerCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Trusts a node, or takes its new card, and prints the command to run on that node.")
    void add(
            @Parameters(
                            paramLabel = "SOURCE",
                            description =
                                    "Its URL; its card, as a word, a file or -; or its name in the directory, for no link.")
                    String source,
            @Option(
                            names = "--fingerprint",
                            paramLabel = "HEX",
                            description = "Goes ahead without asking, but only if the card has this one.")
                    @Nullable
                    String fingerprint,
            @Mixin PeerOptions options,
            @Mixin Consent consent)
            throws IOException {
        if (CardSource.of(source.strip()) == CardSource.STANDARD_INPUT) {
            claimStandardInput("the card");
        }
        var joining = new Joining(this, source.strip(), options.fields());
        try (Door door = open()) {
            joining.run(door, fingerprint, consent);
        }
    }

    @Command(description = "Lists them, and how their links fare.")
    void list() throws IOException {
        JsonArray peers = get("/peers").asJsonArray();
        print(
                peers,
                new Table()
                        .fields("name")
                        .column("state", peer -> Words.plain(peer, "state"))
                        .fields("address", "carrying")
                        .column("last contact", peer -> Words.age(peer, "lastContact"))
                        .column(
                                "error",
                                peer -> Words.text(peer, "state").equals("DOWN") ? Words.text(peer, "lastError") : "")
                        .lines(peers.getValuesAs(JsonObject.class)));
    }

    @Command(description = "Shows one, with its fingerprint and its last error.")
    void show(@Parameters(paramLabel = "NODE") String name) throws IOException {
        describe(get(peer(name, "")).asJsonObject());
    }

    @Command(description = "Changes the options that are given.")
    void set(@Parameters(paramLabel = "NODE") String name, @Mixin PeerOptions options) throws IOException {
        Map<String, Object> fields = options.fields();
        if (fields.isEmpty()) {
            throw Exit.USAGE.because("Give an option to change. See: waybill peer set --help");
        }
        try (Door door = open()) {
            describe(put(door, door.get(peer(name, "")).asJsonObject().getString("name"), fields));
        }
    }

    @Command(description = "Lets nothing cross its link. Messages wait, or go round it.")
    void pause(@Parameters(paramLabel = "NODE") String name) throws IOException {
        done(call("PUT", peer(name, "/paused"), Map.of("paused", true)), "The link to " + name + " is paused.");
    }

    @Command(description = "Undoes pause.")
    void resume(@Parameters(paramLabel = "NODE") String name) throws IOException {
        done(call("PUT", peer(name, "/paused"), Map.of("paused", false)), "The link to " + name + " is resumed.");
    }

    @Command(description = "Sends it a test message, and shows each hop. The reports are read from waybill.reports.")
    void test(
            @Parameters(paramLabel = "NODE") String name,
            @Option(
                            names = "--wait",
                            paramLabel = "DURATION",
                            defaultValue = "10s",
                            description =
                                    "The longest wait for its arrival (10s). With 0, it only prints the test's id.")
                    String wait)
            throws IOException {
        Duration patience = Duration.ofSeconds(SettingWords.seconds("--wait", wait));
        try (Door door = openServer()) {
            JsonObject sent = door.send("POST", peer(name, "/test")).json().asJsonObject();
            if (patience.isZero()) {
                print(sent, List.of(sent.getString("id")));
            } else {
                new HopReports(door, name.strip(), sent.getString("id")).follow(this, patience);
            }
        }
    }

    @Command(description = "Ends the trust. Its outgoing queues keep their messages.")
    void delete(@Parameters(paramLabel = "NODE") String name, @Mixin Consent consent) throws IOException {
        try (Door door = open()) {
            JsonObject peer = door.get(peer(name, "")).asJsonObject();
            String what = "the peer " + peer.getString("name");
            String outcome = consent.delete(this, door, peer(name, ""), what, peer.getString("name"));
            print(peer, List.of(outcome));
        }
    }

    JsonObject put(Door door, String name, Map<String, Object> fields) throws IOException {
        return door.call("PUT", peer(name, ""), Map.of(), fields).asJsonObject();
    }

    private static String peer(String name, String rest) {
        return target("peers", name, rest);
    }

    private void describe(JsonObject peer) {
        Map<String, String> values = new LinkedHashMap<>();
        Stream.of("name", "fingerprint", "address").forEach(field -> values.put(field, Words.text(peer, field)));
        values.put("state", Words.plain(peer, "state"));
        values.put("cost", Words.number(peer, "cost") == 0 ? "by the sites" : Words.text(peer, "cost"));
        values.put("senders", Words.text(peer, "senders").isEmpty() ? "all its own" : Words.text(peer, "senders"));
        values.put("TLS certificate", Words.text(peer, "tlsCertificate").isEmpty() ? "" : "private");
        values.put("carrying", Words.text(peer, "carrying"));
        values.put("last contact", Words.time(peer, "lastContact"));
        values.put("last error", (Words.time(peer, "lastErrorAt") + " " + Words.text(peer, "lastError")).strip());
        print(peer, Table.pairs(values));
    }
}
