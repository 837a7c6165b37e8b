package dev.waybill.cli.admin.network;

import dev.waybill.api.network.NodeCard;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "node",
        description = "Shows and sets this node's place in a network, and what it knows of the others.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill node card > central.card",
            "  waybill node show",
            "  waybill node set --name central --address https://central.example.com:8080",
            "  waybill node set --site paris --routes --site-cost tokyo=20",
            "  waybill node renew-key",
            "  waybill node list",
            "  waybill node queues --label Orders",
            "  waybill node gaps --dismiss"
        })
public final class NodeCommand extends Noun {
    private static final String ROLE = "/node/role";

    public NodeCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Prints what another node needs for 'waybill peer add'. It holds no secret.")
    void card() throws IOException {
        JsonObject card = get("/node").asJsonObject();
        print(card, List.of(Cards.token(Cards.of(card))));
    }

    @Command(description = "Shows its name, fingerprint, address and role.")
    void show() throws IOException {
        try (Door door = open()) {
            describe(door, door.get(ROLE).asJsonObject());
        }
    }

    @Command(description = "Changes the options that are given.")
    void set(
            @Option(names = "--name", paramLabel = "NAME", description = "Only while it has no peer.") @Nullable
                    String name,
            @Option(
                            names = "--address",
                            paramLabel = "URL",
                            description = "Goes on its card. With '', the server's own does.")
                    @Nullable
                    String address,
            @Option(
                            names = "--site",
                            paramLabel = "SITE",
                            description = "A link within a site costs nothing. '' is none.")
                    @Nullable
                    String site,
            @Option(names = "--routes", negatable = true, description = "Whether it stores and forwards for others.")
                    @Nullable
                    Boolean routes,
            @Option(names = "--max-hops", paramLabel = "N", description = "The most links that its messages may cross.")
                    @Nullable
                    Integer maxHops,
            @Option(
                            names = "--site-cost",
                            paramLabel = "SITE=N",
                            description = "Repeatable. What a link to that site costs (1).")
                    @Nullable
                    List<String> siteCosts)
            throws IOException {
        Map<String, @Nullable Object> fields = new HashMap<>();
        fields.put("name", name);
        fields.put("address", address == null ? null : CardSource.addressOf(address));
        fields.put("site", site);
        fields.put("routes", routes);
        fields.put("maxHops", maxHops);
        fields.values().removeIf(Objects::isNull);
        if (fields.isEmpty() && siteCosts == null) {
            throw Exit.USAGE.because("Give an option to change. See: waybill node set --help");
        }
        try (Door door = open()) {
            if (siteCosts != null) {
                fields.put("siteCosts", merged(door.get(ROLE).asJsonObject().getJsonObject("siteCosts"), siteCosts));
            }
            describe(door, door.call("PUT", ROLE, Map.of(), fields).asJsonObject());
        }
    }

    @Command(
            name = "renew-key",
            description = "Gives it a new key, and prints the command that each peer must then run.")
    void renewKey(@Mixin Consent consent) throws IOException {
        try (Door door = open()) {
            // The card cannot be had if the key is lost, which is one reason to renew it.
            JsonObject role = door.get(ROLE).asJsonObject();
            String act = "renew the key of %s, so that nothing travels until each peer has the new card"
                    .formatted(role.getString("name"));
            if (consent.dryRun) {
                print(role, List.of("Would " + act + "."));
                return;
            }
            consent.require(this, act, role.getString("name"));
            JsonObject view = door.send("POST", "/node/key").json().asJsonObject();
            NodeCard card = Cards.of(view);
            remark("The new fingerprint is " + card.fingerprint() + ". Run this on each peer:");
            print(view, List.of(Cards.command(card)));
        }
    }

    @Command(description = "Lists the peers, and the nodes that can be reached through them.")
    void list() throws IOException {
        JsonArray nodes = get("/nodes").asJsonArray();
        print(
                nodes,
                new Table()
                        .fields("name", "site", "routes", "joined", "reachable", "cost", "route")
                        .lines(nodes.getValuesAs(JsonObject.class)));
    }

    @Command(description = "Lists the network's public queues, as last heard.")
    void queues(
            @Parameters(arity = "0..1", paramLabel = "NAME", description = "Only those of this name.") @Nullable
                    String name,
            @Option(names = "--label", paramLabel = "TEXT", description = "Only those with this label.") @Nullable
                    String label,
            @Option(names = "--category", paramLabel = "GUID", description = "Only those of this category.") @Nullable
                    String category,
            @Option(names = "--node", paramLabel = "NODE", description = "Only that node's.") @Nullable String node)
            throws IOException {
        table(
                get("/public-queues?" + parameter("name", name) + parameter("label", label)
                        + parameter("category", category) + parameter("node", node)),
                "fullName",
                "label");
    }

    @Command(description = "Lists the ranges of messages that a restored or reinstalled node no longer knows.")
    void gaps(
            @Option(names = "--dismiss", description = "Then forgets them. They stay in the audit trail.")
                    boolean dismiss)
            throws IOException {
        try (Door door = open()) {
            JsonArray gaps = door.get("/gaps").asJsonArray();
            long dismissed =
                    dismiss ? Words.number(door.send("DELETE", "/gaps").json().asJsonObject(), "dismissed") : 0;
            print(
                    gaps,
                    new Table()
                            .fields("source", "destination", "queue", "first", "last")
                            .column("after", gap -> Words.time(gap, "after"))
                            .column("found", gap -> Words.time(gap, "foundAt"))
                            .lines(gaps.getValuesAs(JsonObject.class)));
            if (dismiss) {
                remark("Dismissed " + Words.count(dismissed, "gap") + ".");
            }
        }
    }

    private static Map<String, Object> merged(JsonObject old, List<String> typed) {
        Map<String, Object> costs = new HashMap<>(old);
        SettingWords.pairs(typed).forEach((site, cost) -> {
            if (!cost.strip().matches("[0-9]{1,9}")) {
                throw Exit.USAGE.because("--site-cost takes a whole number, as in tokyo=20, and not '" + cost + "'");
            }
            costs.put(site.toLowerCase(Locale.ROOT), Integer.valueOf(cost.strip()));
        });
        // That is what every other site costs.
        costs.values().removeIf(Integer.valueOf(1)::equals);
        return costs;
    }

    private void describe(Door door, JsonObject role) throws IOException {
        String fingerprint = door.get("/node").asJsonObject().getString("fingerprint");
        Map<String, String> values = new LinkedHashMap<>(Map.of("name", role.getString("name")));
        values.put("fingerprint", fingerprint);
        Stream.of("address", "site", "routes").forEach(field -> values.put(field, Words.text(role, field)));
        values.put("max hops", Words.text(role, "maxHops"));
        values.put(
                "site costs",
                role.getJsonObject("siteCosts").entrySet().stream()
                        .map(site -> site.getKey() + "=" + site.getValue())
                        .sorted()
                        .collect(Collectors.joining(" ")));
        var view = Views.object();
        role.forEach(view::add);
        print(view.add("fingerprint", fingerprint).build(), Table.pairs(values));
    }
}
