package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.jms.extension.Extensions;
import dev.waybill.security.Principal;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoFirstStartsTest {
    @AutoClose
    private final TestDatabase database = TestDatabase.fresh();

    @TempDir
    Path folders;

    @Test
    void oneOfTwoNodesThatStartAtOnceWritesDownThePasswordThatServesOnBoth() throws IOException {
        List<CompletableFuture<RunningCore>> starts = Stream.of("one", "two")
                .map(name -> CompletableFuture.supplyAsync(() -> start(name), task -> new Thread(task).start()))
                .toList();
        List<RunningCore> nodes = starts.stream().map(CompletableFuture::join).toList();
        try {
            List<Path> files = Stream.of("one", "two")
                    .map(name -> folders.resolve(name).resolve("initial-passwords.txt"))
                    .filter(Files::exists)
                    .toList();
            assertThat(files).hasSize(1);
            char[] password = Files.readAllLines(files.get(0))
                    .get(1)
                    .substring("admin ".length())
                    .toCharArray();
            assertThat(nodes)
                    .allMatch(node -> new Extensions(node.engine(), Principal.OWNER)
                            .authenticate("admin", password)
                            .isPresent());
        } finally {
            nodes.forEach(RunningCore::stop);
        }
    }

    private RunningCore start(String name) {
        Map<String, String> settings = Map.of(
                "waybill.url", database.url(),
                "waybill.node", name,
                "waybill.data", folders.resolve(name).toString(),
                "waybill.keys", folders.resolve("keys").toString());
        return new RunningCore(new ScriptedServer().context(), key -> Optional.ofNullable(settings.get(key)));
    }
}
