package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.SlowRelay;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands as processes, on a server that is down and then up. */
@Tag("slow")
class StoppedServerIT {
    @Test
    void anOperatorGrantsWhatADeploymentLacksAndRecoversTheAdminPassword() {
        Path war = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "relay.war").addClass(SlowRelay.class));
        try (WaybillServe server = WaybillServe.with("--deploy", war.toString())) {
            try (var factory =
                    new WaybillConnectionFactory("waybill:file:" + server.data().resolve("store"))) {
                factory.waybill().declareQueue("in", QueueSettings.defaults());
            }
            Matcher cure = Pattern.compile("waybill acl allow \\S+ \\S+ receive")
                    .matcher(server.launch().awaitFailure());
            assertThat(cure.find()).isTrue();

            assertThat(server.shell(cure.group()).awaitSuccess()).contains("stopped", "app:relay");
            server.shell("printf 'a new admin password\\r\\n' | waybill user password admin --new-password-file -")
                    .awaitSuccess();
            server.start();

            String trail = new Client(server.address(), "admin", "a new admin password")
                    .get("/waybill/api/audit?principal=system:owner")
                    .expect(200)
                    .body();
            assertThat(trail).contains("user.password", "app:relay +receive");
            Command stale = server.shell("waybill user list");
            assertThat(stale.awaitExit()).isEqualTo(2);
            assertThat(stale.output()).contains("--password-file");

            server.kill();
            assertThat(server.shell("waybill audit verify").awaitSuccess()).contains("Intact");
        }
    }
}
