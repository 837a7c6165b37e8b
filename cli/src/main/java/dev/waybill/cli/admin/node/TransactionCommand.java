package dev.waybill.cli.admin.node;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "transaction",
        description = {
            "Lists and decides XA branches that are in doubt.",
            "Decide one only if its server's recovery never will, and as its other resources' branches were decided."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill transaction list",
            "  waybill transaction commit ID --dry-run",
            "  waybill transaction rollback ID --yes"
        })
public final class TransactionCommand extends Noun {
    public TransactionCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists the prepared branches, oldest first, with what each holds.")
    void list() throws IOException {
        JsonArray branches = get("/transactions").asJsonArray();
        print(
                branches,
                new Table()
                        .fields("id", "owner")
                        .column(
                                "age",
                                branch -> branch.isNull("preparedAt")
                                        ? "before the start"
                                        : Words.age(branch, "preparedAt"))
                        .fields("awaitsOperator")
                        .column("sends", branch -> byQueue(branch.getJsonObject("sends")))
                        .column("receives", branch -> byQueue(branch.getJsonObject("receives")))
                        .lines(branches.getValuesAs(JsonObject.class)));
    }

    @Command(description = "Delivers its sends, and removes the messages that it received.")
    void commit(@Parameters(paramLabel = "ID") String id, @Mixin Consent consent) throws IOException {
        decide(id.strip(), "commit", "commit %s: deliver %s, and remove %s", consent);
    }

    @Command(description = "Drops its sends, and gives back the messages that it received.")
    void rollback(@Parameters(paramLabel = "ID") String id, @Mixin Consent consent) throws IOException {
        decide(id.strip(), "rollback", "roll back %s: drop %s, and give back %s", consent);
    }

    private void decide(String id, String outcome, String words, Consent consent) throws IOException {
        try (Door door = open()) {
            JsonObject branch = door.get("/transactions").asJsonArray().getValuesAs(JsonObject.class).stream()
                    .filter(one -> one.getString("id").equalsIgnoreCase(id))
                    .findFirst()
                    .orElseThrow(() -> Exit.NOT_FOUND.because("No transaction '" + id + "' is in doubt"));
            String act = words.formatted(
                    id,
                    Words.count(total(branch.getJsonObject("sends")), "sent message"),
                    Words.count(total(branch.getJsonObject("receives")), "received message"));
            if (!consent.dryRun) {
                consent.require(this, act, outcome);
                door.send("POST", "/transactions/-/" + outcome + "?" + parameter("id", branch.getString("id")))
                        .json();
            }
            print(branch, List.of((consent.dryRun ? "Would " : "Done: ") + act + "."));
        }
    }

    private static long total(JsonObject counts) {
        return counts.keySet().stream()
                .mapToLong(queue -> Words.number(counts, queue))
                .sum();
    }

    private static String byQueue(JsonObject counts) {
        return counts.keySet().stream()
                .map(queue -> queue + " (" + Words.number(counts, queue) + ")")
                .collect(Collectors.joining(", "));
    }
}
