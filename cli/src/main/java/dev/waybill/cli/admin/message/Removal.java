package dev.waybill.cli.admin.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Sweeping;
import dev.waybill.cli.admin.terminal.Progress;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.StrictJson;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Purges what an export has saved, by the ids that it reads back from the file, so that no other message can go. */
final class Removal {
    private static final Pattern ID = Pattern.compile("^\\{\"format\":\\d+,(\"id\":\"(?:[^\"\\\\]++|\\\\.)*+\")");

    /** The ids of one request, well within the size that the API takes. */
    private static final int BATCH_BYTES = 800_000;

    private final Door door;
    private final String queue;
    private final Map<String, Object> filter;
    private final Progress progress;
    private final List<String> ids = new ArrayList<>();
    private int idBytes;

    /** Make it before the export. It fails if the caller may not purge, and a later copy with an exported id then stays. */
    Removal(Door door, String queue, Map<String, Object> exported, Progress progress) throws IOException {
        this.door = door;
        this.queue = queue;
        this.progress = progress;
        filter = new LinkedHashMap<>(exported);
        filter.put(
                "arrivedBy",
                Sweeping.purge(door, queue, Map.of("dryRun", true), progress).getString("startedAt"));
    }

    /** Returns how many it removed. */
    long purgeWhatIsIn(Path file) throws IOException {
        var lines = new ExportedLines(OutputStream.nullOutputStream(), this::note);
        long removed = 0;
        try (InputStream in = Files.newInputStream(file)) {
            byte[] chunk = new byte[1 << 16];
            for (int length = in.read(chunk); length >= 0; length = in.read(chunk)) {
                lines.write(chunk, 0, length);
                removed += idBytes > BATCH_BYTES ? purgeNoted() : 0;
            }
        }
        return removed + (ids.isEmpty() ? 0 : purgeNoted());
    }

    private void note(byte[] startOfLine) {
        Matcher id = ID.matcher(new String(startOfLine, UTF_8));
        if (id.find()) {
            byte[] json = ("{" + id.group(1) + "}").getBytes(UTF_8);
            ids.add(StrictJson.parse(json).asJsonObject().getString("id"));
            idBytes += json.length;
        }
    }

    private long purgeNoted() throws IOException {
        filter.put("ids", List.copyOf(ids));
        ids.clear();
        idBytes = 0;
        JsonObject ended = Sweeping.purge(door, queue, Map.of("filter", filter), progress);
        return Words.number(ended, "changed");
    }
}
