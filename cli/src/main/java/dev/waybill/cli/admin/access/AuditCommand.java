package dev.waybill.cli.admin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.admin.AuditQuery;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Output;
import dev.waybill.cli.admin.terminal.Terminal;
import dev.waybill.console.json.StrictJson;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.AuditRoutes;
import dev.waybill.security.audit.ExportVerifier;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description = "Reads and checks the record of who did what.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill audit search --principal alice --outcome denied",
            "  waybill audit checkpoint monday.json",
            "  waybill audit export trail.jsonl",
            "  waybill audit verify trail.jsonl --checkpoint monday.json"
        })
public final class AuditCommand extends Noun {
    private static final String MATCH = "The whole value or, with * at the end, its start.";

    public AuditCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Finds records, newest first.")
    void search(
            @Option(names = "--principal", paramLabel = "TEXT", description = MATCH) @Nullable String principal,
            @Option(names = "--action", paramLabel = "TEXT", description = MATCH) @Nullable String action,
            @Option(names = "--target", paramLabel = "TEXT", description = MATCH) @Nullable String target,
            @Option(names = "--outcome", paramLabel = "allowed|denied") @Nullable String outcome,
            @Option(names = "--from", paramLabel = "TIME", description = Filter.TIME) @Nullable String from,
            @Option(names = "--until", paramLabel = "TIME", description = "Excluded.") @Nullable String until,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "100", description = "The most records (100).")
                    int limit)
            throws IOException {
        String query = "/audit?limit=" + Math.min(limit, AuditQuery.MAX_LIMIT)
                + parameter("principal", principal)
                + parameter("action", action)
                + parameter("target", target)
                + parameter("outcome", outcome)
                + parameter("from", Filter.time(from))
                + parameter("until", Filter.time(until));
        Pages records;
        try (Door door = open()) {
            records = Pages.first(limit, door, query, progress());
        }
        List<String> fields = new ArrayList<>(
                List.of("sequence", "time", "principal", "origin", "action", "target", "outcome", "count", "detail"));
        JsonArray rows = records.json().asJsonArray();
        if (rows.stream()
                .anyMatch(row -> !row.asJsonObject().getString("node", "").isEmpty())) {
            fields.add(fields.indexOf("principal"), "node");
        }
        table(rows, fields.toArray(String[]::new));
        if (records.more()) {
            remark("There may be older records. Raise --limit, or give --until.");
        }
    }

    @Command(description = "Writes the records and their signed checkpoints as JSON Lines.")
    void export(
            @Parameters(arity = "0..1", paramLabel = "FILE", description = "By default standard output.") @Nullable
                    Path named,
            @Option(names = "--from", paramLabel = "SEQUENCE", description = "The first record wanted.") @Nullable
                    Long from)
            throws IOException {
        Path file = Channel.AS_FILE.equals(named) ? null : named;
        try (Door door = open()) {
            Output.write(
                    file,
                    out -> door.send("GET", "/audit/export?" + parameter("from", from))
                            .body()
                            .writeTo(out));
        }
        if (file != null) {
            done(Views.of(Map.of("file", file)), "Wrote " + file + ".");
        }
    }

    @Command(description = "Signs the trail as it is now. Kept elsewhere, this later shows a cut-off tail.")
    void checkpoint(
            @Parameters(arity = "0..1", paramLabel = "FILE", description = "By default standard output.") @Nullable
                    Path named)
            throws IOException {
        Path file = Channel.AS_FILE.equals(named) ? null : named;
        var line = new ByteArrayOutputStream();
        try (Door door = open()) {
            door.send("POST", "/audit/checkpoint").body().writeTo(line);
        }
        JsonValue checkpoint = StrictJson.parse(line.toByteArray());
        if (file == null) {
            print(checkpoint, line.toString(UTF_8).lines().toList());
        } else {
            Output.write(file, line::writeTo);
            done(checkpoint, "Wrote " + file + ". Keep it where this server's operators cannot change it.");
        }
    }

    @Command(
            description = "Checks the stored trail, or an export with no server. Exits with 9 if it was tampered with.")
    int verify(
            @Parameters(arity = "0..1", paramLabel = "FILE", description = "An export.") @Nullable Path export,
            @Option(names = "--checkpoint", paramLabel = "FILE", description = "Saved earlier. Repeatable.") @Nullable
                    List<Path> files)
            throws IOException {
        List<String> saved = new ArrayList<>();
        for (Path file : Objects.requireNonNullElse(files, List.<Path>of())) {
            saved.add(Files.readString(file));
        }
        JsonObject result;
        if (export == null) {
            result = call("POST", "/audit/verify", Map.of("checkpoints", saved)).asJsonObject();
        } else {
            try (InputStream in = Files.newInputStream(export)) {
                result = AuditRoutes.view(ExportVerifier.verify(in, saved));
            }
        }
        print(result, findings(result));
        return result.getBoolean("intact") ? ExitCode.OK : Exit.TAMPERED.code;
    }

    private static List<String> findings(JsonObject result) {
        List<String> lines = new ArrayList<>();
        lines.add("%s: %s records, %s to %s, signed through %s."
                .formatted(
                        result.getBoolean("intact") ? "Intact" : "NOT INTACT",
                        result.getJsonNumber("records"),
                        result.getString("firstSequence"),
                        result.getString("lastSequence"),
                        result.getString("signedThrough")));
        result.getJsonArray("problems")
                .getValuesAs(JsonObject.class)
                .forEach(problem -> lines.add(problem.getString("kind") + ": " + problem.getString("message")));
        result.getJsonArray("notes").forEach(note -> lines.add(Terminal.text(note)));
        return lines;
    }
}
