package dev.waybill.cli.admin.network;

import dev.waybill.api.network.NodeCard;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.ServerAddress;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Spelling;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of {@code peer add}. */
final class Joining {
    private final PeerCommand command;
    private final String typed;
    private final CardSource source;
    private final Map<String, Object> options;
    private final Optional<NodeCard> given;

    /** Reads the card at once, so that a stopped server's store is not held while another node is slow to answer. */
    Joining(PeerCommand command, String typed, Map<String, Object> options) throws IOException {
        this.command = command;
        this.typed = typed;
        this.options = options;
        source = CardSource.of(typed);
        given = source.read(typed, options.getOrDefault("tlsCertificate", "").toString());
    }

    /** A fingerprint that matches stands for consent. */
    void run(Door door, @Nullable String fingerprint, Consent consent) throws IOException {
        NodeCard own = Cards.of(door.get("/node").asJsonObject());
        NodeCard card = given.isPresent() ? given.get() : fromDirectory(door);
        requireAnother(own, card);
        Optional<JsonObject> old = named(list(door, "/peers"), card.name());
        Map<String, Object> fields = fieldsFor(card, old.isEmpty());
        command.remark("The card of %s has the fingerprint %s. On that node, 'waybill node show' must give the same."
                .formatted(card.name(), card.fingerprint()));
        if (fingerprint != null && !fingerprint.replaceAll("[\\s:]", "").equalsIgnoreCase(card.fingerprint())) {
            throw Exit.DENIED.because("That is not the one that --fingerprint gives, so nothing was changed");
        }
        boolean newKey =
                old.isPresent() && !Words.text(old.get(), "fingerprint").equals(card.fingerprint());
        String act = newKey
                ? "replace the key of the peer " + card.name()
                : "join this node, %s, to %s".formatted(own.name(), card.name());
        if (consent.dryRun) {
            command.print(Views.of(fields), List.of("Would " + act + "."));
            return;
        } else if (fingerprint == null) {
            consent.require(command, act, card.name());
        }
        JsonObject peer = command.put(door, card.name(), fields);
        command.remark((newKey ? "Replaced the key of " : "Joined ") + card.name() + ". " + howTheyMeet(peer));
        if (old.isPresent()
                && !card.address().isEmpty()
                && !fields.containsKey("address")
                && !card.address().equals(Words.text(peer, "address"))) {
            command.remark("Its card has the address " + card.address() + ", which --address would take.");
        }
        answerWith(own, peer);
    }

    private NodeCard fromDirectory(Door door) throws IOException {
        List<JsonObject> nodes = list(door, "/nodes");
        return Cards.of(named(nodes, typed)
                .orElseThrow(() -> Exit.NOT_FOUND.because(
                        "'%s' is no file, and no node in the directory. A node's URL is like https://host:8080.%s"
                                .formatted(
                                        typed,
                                        Spelling.guess(
                                                typed,
                                                nodes.stream()
                                                        .map(node -> Words.text(node, "name"))
                                                        .toList())))));
    }

    /** The engine refuses these too, but only after the question. */
    private static void requireAnother(NodeCard own, NodeCard card) {
        if (own.fingerprint().equals(card.fingerprint())) {
            throw Exit.USAGE.because("That is this node's own card. Run this on the other node");
        } else if (own.name().equalsIgnoreCase(card.name())) {
            throw Exit.USAGE.because(
                    "Both nodes are called %s. Give each a name of its own, with WAYBILL_NODE or: waybill node set --name NAME"
                            .formatted(own.name()));
        }
    }

    /** A peer keeps the address that it was given here, which may be the only one that works from here. */
    private Map<String, Object> fieldsFor(NodeCard card, boolean isNew) {
        Map<String, Object> fields = new HashMap<>(Map.of("name", card.name(), "certificate", card.certificate()));
        if (isNew || source == CardSource.URL) {
            fields.put("address", card.address());
        }
        if (isNew && source == CardSource.DIRECTORY) {
            fields.put("link", !options.getOrDefault("address", "").toString().isEmpty());
        }
        fields.putAll(options);
        return fields;
    }

    private void answerWith(NodeCard own, JsonObject peer) {
        String name = Words.text(peer, "name");
        String address = Words.text(peer, "address");
        boolean link = peer.getBoolean("link");
        // On another machine, a loopback address would be that machine's own.
        NodeCard card =
                isLoopback(own.address()) && !address.isEmpty() && !isLoopback(address) ? own.withAddress("") : own;
        if (link && address.isEmpty() && card.address().isEmpty()) {
            command.remark(
                    "Neither card has an address. Unless %s has been given one for this node, run: waybill peer set %s --address URL"
                            .formatted(name, Names.shellWord(name)));
        }
        String line = Cards.command(card) + (link ? "" : " --no-link");
        command.remark("Unless %s has joined this node already, run this there:".formatted(name));
        command.print(Views.object().add("peer", peer).add("command", line).build(), List.of(line));
    }

    private static String howTheyMeet(JsonObject peer) {
        if (!peer.getBoolean("link")) {
            return "They meet through routing nodes.";
        } else if (peer.getBoolean("paused")) {
            return "Its link is paused.";
        }
        String address = Words.text(peer, "address");
        if (Addresses.isMail(address)) {
            return "This node writes to it at " + address;
        }
        return address.isEmpty() ? "This node waits for its calls." : "This node calls it at " + address;
    }

    private static boolean isLoopback(String address) {
        return ServerAddress.isLoopback(Addresses.hostOf(address));
    }

    private static List<JsonObject> list(Door door, String target) throws IOException {
        return door.get(target).asJsonArray().getValuesAs(JsonObject.class);
    }

    private static Optional<JsonObject> named(List<JsonObject> nodes, String name) {
        return nodes.stream()
                .filter(node -> Words.text(node, "name").equalsIgnoreCase(name))
                .findFirst();
    }
}
