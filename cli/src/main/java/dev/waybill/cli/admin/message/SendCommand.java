package dev.waybill.cli.admin.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = {
            "Sends a message, and prints its id.",
            "The body is TEXT, a file or standard input, byte for byte. UTF-8 goes as a TextMessage, and all else as a BytesMessage."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill send orders 'two lamps' --label rush --property count:int=2",
            "  waybill send orders --file order.json --delay 10m",
            "  waybill send photos --binary < cat.jpg"
        })
final class SendCommand extends Noun implements Callable<Integer> {
    private static final String TEXT = "text/plain;charset=utf-8";
    private static final String BINARY = "application/octet-stream";

    @Parameters(
            index = "0",
            paramLabel = "DESTINATION",
            description = "A queue or a topic, which must exist, or QUEUE@NODE.")
    private String destination = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TEXT",
            description = "By default, or with -, standard input.")
    private @Nullable String text;

    @Option(names = "--file", paramLabel = "FILE", description = "Holds the body.")
    private @Nullable Path file;

    @Option(names = "--binary", description = "Sends a BytesMessage, whatever the body is.")
    private boolean binary;

    @Option(
            names = "--content-type",
            paramLabel = "TYPE",
            description = "By default text, bytes, or a file's .json or .xml.")
    private @Nullable String contentType;

    @Option(names = "--label", paramLabel = "TEXT", description = "A description, which browse shows.")
    private @Nullable String label;

    @Option(names = "--priority", paramLabel = "0-9", description = "Higher goes first (4).")
    private @Nullable Integer priority;

    @Option(names = "--correlation-id", paramLabel = "TEXT", description = "JMSCorrelationID.")
    private @Nullable String correlationId;

    @Option(names = "--type", paramLabel = "TEXT", description = "JMSType.")
    private @Nullable String type;

    @Option(names = "--reply-to", paramLabel = "QUEUE", description = "Where an answer should go.")
    private @Nullable String replyTo;

    @Option(names = "--group", paramLabel = "TEXT", description = "A group's messages are handled in order.")
    private @Nullable String group;

    @Option(names = "--delay", paramLabel = "DURATION", description = "Before it can be received, such as 30s or 2h.")
    private @Nullable String delay;

    @Option(names = "--ttl", paramLabel = "DURATION", description = "Its time to live.")
    private @Nullable String ttl;

    @Option(names = "--express", description = "Faster, but lost at a restart.")
    private boolean express;

    @Option(names = "--trace", description = "Has each hop to another node reported to waybill.reports.")
    private boolean trace;

    @Option(names = "--recipients", paramLabel = "NAMES", description = "The only subscribers to get it.")
    private @Nullable String recipients;

    @Option(
            names = {"-p", "--property"},
            paramLabel = "NAME[:TYPE]=VALUE",
            description = "Repeatable. A type is boolean, byte, short, int, long, float or double.")
    private @Nullable List<String> properties;

    @Option(
            names = "--idempotency-key",
            paramLabel = "KEY",
            description = "Makes it safe to repeat, within the queue's duplicateWindow.")
    private @Nullable String idempotencyKey;

    SendCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        String target = queue(destination, "/messages") + headers();
        byte[] body = body();
        Map<String, String> headers = new HashMap<>(Map.of("Content-Type", ascii("--content-type", typeOf(body))));
        if (idempotencyKey != null) {
            headers.put("Idempotency-Key", ascii("--idempotency-key", idempotencyKey));
        }
        // A stopped server's store closes with this command, and would take an express message with it.
        try (Door door = express ? openServer(destination) : open(destination)) {
            JsonObject sent = door.send("POST", target, headers, body).json().asJsonObject();
            print(sent, List.of(Words.text(sent, "id")));
        }
        return ExitCode.OK;
    }

    private String headers() {
        var query = new StringBuilder(parameter("label", label)
                + parameter("priority", priority)
                + parameter("correlationId", correlationId)
                + parameter("type", type)
                + parameter("replyTo", replyTo)
                + parameter("group", group)
                + parameter("delay", delay)
                + parameter("ttl", ttl)
                + parameter("persistent", express ? false : null)
                + parameter("trace", trace ? true : null)
                + parameter("recipients", recipients));
        SettingWords.pairs(properties)
                .forEach((name, value) ->
                        query.append(parameter("property." + Targets.encode(name.replace(':', '.')), value)));
        return query.toString();
    }

    private byte[] body() throws IOException {
        if (text != null && file != null) {
            throw Exit.USAGE.because("Give the body as TEXT or with --file, not both");
        } else if (text != null && !text.equals("-")) {
            return text.getBytes(UTF_8);
        } else if (file != null && !file.equals(Channel.AS_FILE)) {
            return Bodies.read(file);
        }
        claimStandardInput("the body");
        byte[] body = Bodies.read(Channel.AS_FILE);
        if (body.length == 0) {
            throw Exit.USAGE.because("Standard input is empty. To send an empty body, give '' as TEXT");
        }
        return body;
    }

    private String typeOf(byte[] body) {
        if (contentType != null && binary) {
            throw Exit.USAGE.because("Give --binary or --content-type, not both");
        } else if (contentType != null) {
            return contentType;
        } else if (binary || Bodies.text(body).isEmpty()) {
            return BINARY;
        }
        String name = String.valueOf(file).toLowerCase(Locale.ROOT);
        return name.matches(".*\\.(json|xml)") ? "application/" + name.substring(name.lastIndexOf('.') + 1) : TEXT;
    }

    private static String ascii(String option, String value) {
        if (!value.strip().matches("[ -~]+")) {
            throw Exit.USAGE.because(option + " takes plain ASCII, and cannot be empty");
        }
        return value.strip();
    }
}
