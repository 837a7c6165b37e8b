package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A door's page, typed into a folder of its own. Its first blocks each start a server, and the rest are one more terminal. */
final class DoorPage implements AutoCloseable {
    final Path folder = Workspace.newFolder("door");

    private final List<Command> servers = new ArrayList<>();
    private final Map<String, String> replacements;
    private final Guide guide;

    /** @param replacements of the page's ports by free ones */
    DoorPage(String page, Map<String, String> replacements) throws IOException {
        this.replacements = replacements;
        guide = Guide.read(page);
        for (Map.Entry<String, String> file : guide.files().entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), replaced(file.getValue()));
        }
    }

    /** Returns the port of the first, unless the page gives its own. */
    int serve(String moreArguments) {
        int port = Workspace.freePort();
        for (String block : guide.commands()) {
            if (block.contains("waybill serve")) {
                // With "exec", the server is the process that the test started.
                servers.add(type("export WAYBILL_PORT=" + port + "\n"
                        + block.replace("waybill serve", "exec waybill serve " + moreArguments)));
            }
        }
        servers.forEach(server -> server.awaitOutput("Press Ctrl-C to stop."));
        return port;
    }

    /** Runs the rest of the page, which must print what the page says. */
    String follow() {
        String output = run(guide.commands().stream()
                .filter(block -> !block.contains("waybill serve"))
                .collect(Collectors.joining()));
        assertThat(guide.outputs())
                .isNotEmpty()
                .allSatisfy(promised -> assertThat(output).contains(promised));
        return output;
    }

    String run(String script) {
        return type(script).awaitSuccess();
    }

    @Override
    public void close() {
        servers.forEach(server -> server.process().destroy());
        for (Command server : servers) {
            server.awaitExit();
            assertThat(server.output()).endsWith("Stopped.\n");
        }
    }

    private Command type(String script) {
        return Command.start(
                Map.of(
                        // Debian's Python is the one that has its Proton.
                        "PATH",
                        Workspace.distribution().resolve("bin") + ":/usr/bin:" + System.getenv("PATH"),
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"),
                List.of("sh", "-ec", "cd \"$0\"\n" + replaced(script), folder.toString()));
    }

    private String replaced(String text) {
        return Pattern.compile(String.join("|", replacements.keySet()))
                .matcher(text)
                .replaceAll(found -> replacements.get(found.group()));
    }
}
