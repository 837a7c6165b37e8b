package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Types the commands of the example's README in a copy of it, against a real server. */
@Tag("slow")
class OfflineSalespersonIT {
    private static final String EXAMPLE = "examples/offline-salesperson";
    private static final String PROGRAM = "java -jar target/salesperson.jar";

    private final String port = Integer.toString(Workspace.freePort());
    private Newcomer user;
    private Path project;
    private Command server;

    @Test
    void ordersTakenOfflineReachTheServerOnceAndInOrder() throws IOException {
        Guide guide = Guide.read(EXAMPLE + "/README.md");
        List<String> commands = guide.commands();
        List<String> outputs = guide.outputs();
        assertThat(commands).hasSize(6);
        assertThat(outputs).hasSize(4);
        user = new Newcomer().withThisBuildInstalled();
        project = user.copy(Newcomer.SOURCE.resolve(EXAMPLE), "my sales");
        String[] buildAndServe = commands.get(0).split("\n", -1);

        run(buildAndServe[0]);
        serve(buildAndServe[1]);
        assertThat(type("echo 'too early' | " + PROGRAM).awaitFailure()).contains("waybill peer add");
        assertThat(run(commands.get(1))).contains("No orders yet.");
        stopServer();
        assertThat(run(commands.get(2))).contains(outputs.get(0));
        serve(buildAndServe[1]);
        assertThat(run(commands.get(3))).contains(outputs.get(1));
        assertThat(run(commands.get(4))).contains(outputs.get(2));
        assertThat(run(commands.get(5))).contains(outputs.get(3)).doesNotContain("refused  ");

        assertThat(type("printf 'caf\\351\\n' | " + PROGRAM).awaitFailure()).contains("not UTF-8");
        run("printf '\\357\\273\\277 1 caf\\303\\251 table \\r\\n' | " + PROGRAM + " --wait");
        assertThat(run("for i in 1 2 3 4; do WAYBILL_DATA=central waybill receive orders; echo; done"))
                .isEqualToIgnoringNewLines("1 desk for Grace\n4 chairs for Alan\n1 sofa for Edsger\n1 café table");
        assertThat(run("WAYBILL_DATA=central waybill queue show orders --json")).containsPattern("\"depth\": ?0\\b");
        assertThat(run("waybill queue purge 'system$;journal' --yes; waybill queue purge order-receipts --yes; "
                        + PROGRAM + " < /dev/null"))
                .contains("No orders yet.");
    }

    @AfterEach
    void stopServer() {
        if (server != null) {
            server.process().destroy();
            server.awaitExit();
        }
    }

    private void serve(String line) {
        // With "exec", the server is the process that the test started.
        server = type(line.replace(" waybill serve", " exec waybill serve"));
        server.awaitOutput("Waybill is ready");
    }

    private String run(String script) {
        return type(script).awaitSuccess();
    }

    private Command type(String script) {
        return user.type(
                project,
                "PATH=\"$DISTRIBUTION/bin:$PATH\"\n" + script.replace(":8080", ":" + port),
                Map.of(
                        "WAYBILL_PORT",
                        port,
                        "DISTRIBUTION",
                        Workspace.distribution().toString(),
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1"));
    }
}
