package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.samples.Greeted;
import dev.waybill.tests.samples.Greeter;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's own EAR, with the adapter inside and no descriptor. */
@Tag("slow")
class WildFlyOwnEarIT {
    private final WildFly server = new WildFly();
    private final EnterpriseArchive ear = ShrinkWrap.create(EnterpriseArchive.class, "shop-1.0.ear")
            .addAsModule(ShrinkWrap.create(JavaArchive.class, "shop.jar").addClasses(Greeter.class, Greeted.class));

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void itsBeansGetWaybillAndAgainAfterARedeploy() {
        Path file = Workspace.export(ear.addAsModule(
                Workspace.distribution().resolve("deploy/waybill.rar").toFile()));
        server.setUp("ear", file.toString()).awaitSuccess();

        server.start();
        awaitGreetings(1);
        server.cli("deploy --force " + file).awaitSuccess();
        awaitGreetings(2);

        assertThat(server.command().output())
                .containsSubsequence("Waybill has started", "Waybill has stopped", "Waybill has started");
    }

    @Test
    void whatCannotBeDeployedIsRefusedAndChangesNothing() throws IOException {
        String before = Files.readString(server.configuration());
        Path withoutAdapter = Workspace.export(ear);
        Path text = Files.writeString(withoutAdapter.resolveSibling("notes.war"), "no archive");
        Path oddlyNamed = Files.copy(withoutAdapter, withoutAdapter.resolveSibling("a\"b.ear"));

        assertThat(server.setUp("ear", withoutAdapter.toString()).awaitFailure())
                .contains("holds no waybill.rar");
        assertThat(server.setUp("ear", "absent.ear").awaitFailure()).contains("absent.ear is not a file");
        assertThat(server.setUp("adapter", text.toString()).awaitFailure()).contains("cannot read", "notes.war");
        assertThat(server.setUp("ear", oddlyNamed.toString()).awaitFailure()).contains("rename 'a\"b.ear'");

        assertThat(server.configuration()).hasContent(before);
    }

    private void awaitGreetings(int count) {
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(server.command().output().lines())
                        .filteredOn(line -> line.contains("greeted through dev.waybill"))
                        .hasSize(count));
    }
}
