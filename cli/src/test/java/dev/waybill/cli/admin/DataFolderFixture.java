package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.cli.Installation;
import dev.waybill.jms.WaybillConnectionFactory;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The commands with no server, on a data folder. */
abstract class DataFolderFixture {
    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path root;

    Path data;

    record Run(int exit, String out, String err) {
        Run expect(int code) {
            assertThat(exit).as(out + err).isEqualTo(code);
            return this;
        }
    }

    @BeforeEach
    void nameTheFolder() {
        data = root.resolve("data");
        environment.put("WAYBILL_DATA", data.toString());
        // No such port: a command that finds no store must not call whatever runs on 8080.
        environment.put("WAYBILL_PORT", "99999");
    }

    WaybillConnectionFactory open() {
        return new WaybillConnectionFactory("waybill:file:" + data.resolve("store"));
    }

    Run run(Object... words) {
        String[] texts = Stream.of(words).map(String::valueOf).toArray(String[]::new);
        var waybill = new CommandLine(CommandSpec.create());
        AdminCommands.addTo(waybill, new Installation(new Properties(), environment), texts);
        var out = new StringWriter();
        var err = new StringWriter();
        int exit = waybill.setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(texts);
        return new Run(exit, out.toString(), err.toString());
    }
}
