package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.samples.shop.Resources;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class AdapterOnWildFlyIT extends AdapterContract {
    @Override
    Server start(Path war) {
        WildFly wildFly = WildFly.withAdapterBeside(war);
        wildFly.start();
        return wildFly;
    }

    @Override
    String refusalOf(Path war) {
        return ((WildFly) server).cli("deploy " + war).awaitFailure();
    }

    @Test
    void aDestinationDefinedWithoutItsClassFailsTheDeployment() {
        Path war = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "classless.war").addClass(Resources.class));
        ((WildFly) server)
                .cli("deployment-overlay link --name=waybill --deployments=classless.war")
                .awaitSuccess();

        assertThat(refusalOf(war)).contains("WFLYJCA0085", "java:app/jms/news").doesNotContain("ClassNotFound");
    }
}
