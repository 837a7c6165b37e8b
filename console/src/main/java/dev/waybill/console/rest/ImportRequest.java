package dev.waybill.console.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.transfer.Importer;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import dev.waybill.console.transfer.Line;
import dev.waybill.console.transfer.LineReader;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Imports a request's lines as they arrive, some at a time. What is stored is always the lines before a failure. */
final class ImportRequest {
    private static final int COMMIT_MESSAGES = 1000;
    private static final long COMMIT_BYTES = 4 << 20;
    private static final long LARGEST_LINE_NUMBER = 1L << 53;

    private final Request request;
    private final Importer importer;
    private final LineReader reader;
    private final String batch;
    private final boolean dryRun;
    private final long firstLine;
    private final Map<Importer.Outcome, Long> outcomes = new HashMap<>();

    private final List<Numbered> uncommitted = new ArrayList<>();
    private long uncommittedBytes;

    private record Numbered(long number, Line line) {}

    ImportRequest(Call call) {
        dryRun = call.flag("dryRun").orElse(false);
        batch = call.text("batch").orElse("");
        firstLine = call.number("firstLine", 1, LARGEST_LINE_NUMBER).orElse(1L);
        importer = call.waybill().transfers().importInto(call.required("name"), dryRun);
        request = call.request();
        reader = new LineReader(request.body());
    }

    JsonObject run() throws IOException {
        for (Line line = next(); line != null; line = next()) {
            uncommitted.add(new Numbered(lineNumber(), line));
            uncommittedBytes += line.sizeBytes();
            if (uncommitted.size() >= COMMIT_MESSAGES || uncommittedBytes >= COMMIT_BYTES) {
                commit();
            }
        }
        commit();
        return Views.object()
                .add("lines", reader.lines())
                .add("imported", count(Importer.Outcome.ADDED) + count(Importer.Outcome.EXPIRED))
                .add("alreadyImported", count(Importer.Outcome.ALREADY_IMPORTED))
                .add("expired", count(Importer.Outcome.EXPIRED))
                .build();
    }

    private @Nullable Line next() throws IOException {
        try {
            return reader.next();
        } catch (WaybillException | Fields.Invalid wrong) {
            commit();
            throw stoppedAt(lineNumber(), wrong);
        }
    }

    private void commit() {
        if (!uncommitted.isEmpty()) {
            store(uncommitted);
        }
        uncommitted.clear();
        uncommittedBytes = 0;
        request.releaseWhatWasRead();
    }

    private void store(List<Numbered> lines) {
        Map<Importer.Outcome, Long> counts = new HashMap<>();
        WaybillException refusal = null;
        for (Numbered next : lines) {
            try {
                counts.merge(
                        importer.add(
                                next.line().message(),
                                batch + "\n" + next.line().copy()),
                        1L,
                        Long::sum);
            } catch (WaybillException refused) {
                refusal = stoppedAt(next.number(), refused);
                break;
            }
        }
        try {
            importer.commit();
        } catch (WaybillException failed) {
            if (failed.code() != ErrorCode.FULL || lines.size() == 1) {
                throw stoppedAt(lines.get(0).number(), failed);
            }
            // Or a queue whose quota is smaller than one commit could never be filled.
            store(lines.subList(0, lines.size() / 2));
            store(lines.subList(lines.size() / 2, lines.size()));
            return;
        }
        counts.forEach((outcome, count) -> outcomes.merge(outcome, count, Long::sum));
        if (refusal != null) {
            throw refusal;
        }
    }

    private WaybillException stoppedAt(long line, RuntimeException cause) {
        String why = String.valueOf(cause.getMessage()).replaceFirst("\\.$", "");
        return new WaybillException(
                cause instanceof WaybillException refusal ? refusal.code() : ErrorCode.INVALID_MESSAGE,
                "Line %d: %s%s".formatted(line, why, dryRun || line == 1 ? "" : ". The lines before it are imported"));
    }

    private long lineNumber() {
        return firstLine + reader.lines() - 1;
    }

    private long count(Importer.Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }
}
