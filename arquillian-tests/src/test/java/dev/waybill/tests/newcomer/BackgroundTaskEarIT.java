package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.PayaraDomain;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A copy of {@code examples/background-task}, built as the user's own EAR and run on Payara Server. */
@Tag("slow")
class BackgroundTaskEarIT {
    private static Path ear;

    @BeforeAll
    static void build() throws IOException {
        Newcomer newcomer = new Newcomer().withThisBuildInstalled();
        Path project = newcomer.copy(Newcomer.SOURCE.resolve("examples/background-task"), "my tasks");
        newcomer.run(project, "mvn install\nmvn -f ear package");
        ear = project.resolve("ear/target/background-task.ear");
    }

    @Test
    void itHoldsTheAdapterAndTheApplicationAlone() throws IOException {
        try (ZipFile zip = new ZipFile(ear.toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName).filter(name -> !name.startsWith("META-INF/")))
                    .containsExactlyInAnyOrder("waybill.rar", "background-task.war");
        }
    }

    @Test
    void aResultAndAPendingTaskSurviveAKill() {
        try (PayaraDomain domain = PayaraDomain.created("--embedded")) {
            domain.start();
            domain.deploy(ear);
            TaskClient user = new TaskClient(domain);
            String easy = user.submit("1001");
            JsonObject done = user.awaitOutcome(easy);
            String hard = user.submit(TaskClient.TOO_HARD);

            domain.kill();
            domain.start();

            assertThat(done.getString("result")).isEqualTo("7 × 11 × 13");
            assertThat(user.awaitOutcome(easy)).isEqualTo(done);
            assertThat(user.awaitOutcome(hard).getString("status")).isEqualTo("FAILED");
        }
    }
}
