package dev.waybill.tests.newcomer;

import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import dev.waybill.door.gateway.Artemis;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The two pages' examples, on real servers. */
class GatewayAndMailIT {
    @Test
    void theGatewaysPage() throws Exception {
        int port = Workspace.freePort();
        var artemis = new Artemis(Workspace.newFolder("artemis"), port, 10);
        artemis.start();
        try (var page = new DoorPage("docs/gateway.md", Map.of("61616", "" + port))) {
            Path jars = Files.createDirectory(page.folder.resolve("artemis"));
            for (String jar : Artemis.jars().split(",", -1)) {
                Files.copy(Path.of(jar), jars.resolve(Path.of(jar).getFileName()));
            }
            page.serve("");

            assertThat(page.follow()).contains("in ORDERS -> from-partner: exactly once");
        } finally {
            artemis.stop();
        }
    }

    @Test
    void theMailPage() throws IOException {
        Map<String, String> ports = Stream.of("3025", "3143", "8081", "8082")
                .collect(Collectors.toMap(port -> port, port -> "" + Workspace.freePort()));
        var mail = new GreenMail(new ServerSetup[] {
            new ServerSetup(Integer.parseInt(ports.get("3025")), "127.0.0.1", "smtp"),
            new ServerSetup(Integer.parseInt(ports.get("3143")), "127.0.0.1", "imap")
        });
        mail.start();
        mail.setUser("ship@example.com", "secret");
        mail.setUser("port@example.com", "secret");
        try (var page = new DoorPage("docs/mail.md", ports)) {
            page.serve("");

            assertThat(page.follow()).contains("This node writes to it at mailto:port@example.com");
        } finally {
            mail.stop();
        }
    }
}
