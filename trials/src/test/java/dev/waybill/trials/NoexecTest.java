package dev.waybill.trials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.Mounts;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The native library loads once in a process, so this needs one of its own. */
@Tag("root")
class NoexecTest {
    @TempDir
    Path folder;

    @AutoClose
    private final Mounts mounts = new Mounts();

    @Test
    void aStoreInATempFolderThatForbidsProgramsStartsAndLeavesNoCopy() throws Exception {
        Path temp = mounts.noexec(folder.resolve("temp"));
        Path home = Files.createDirectory(folder.resolve("home"));

        Process process = Clerks.launcher(temp, "r.", "-Djava.io.tmpdir=" + temp, "-Duser.home=" + home)
                .start();
        try {
            assertThat(process.inputReader(UTF_8).readLine()).isNotNull();
        } finally {
            process.destroyForcibly().waitFor();
        }

        assertThat(Folders.filesIn(folder)).noneMatch(file -> file.toString().contains("rocksdbjni"));
    }
}
