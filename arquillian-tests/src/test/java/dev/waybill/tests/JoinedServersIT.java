package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two {@code waybill serve} as a network, joined with curl and then by the commands. One has HTTPS, with a private certificate. */
@Tag("slow")
class JoinedServersIT {
    private final Path files = Workspace.newFolder("joined");
    private final WaybillServe a = WaybillServe.with().set("WAYBILL_NODE", "a");
    private final WaybillServe b = WaybillServe.with("--tls-certificate", files + "/b.pem")
            .set("WAYBILL_TLS_KEY", files + "/b.key")
            .set("WAYBILL_NODE", "b");

    @Test
    void theyCarryMessagesBothWays() throws IOException {
        run(
                a,
                "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=b"
                        + " -addext subjectAltName=IP:127.0.0.1 -keyout b.key -out b.pem");
        try (a;
                b) {
            a.start();
            b.start();
            joinByRest();
            refuseAndAdmit();
            joinByCommands();
            carryTheLargestMessage();
        }
        assertThat(run(a, "waybill node show")).containsPattern("name +a\n").contains(url(a));
        assertThat(a.command().output() + b.command().output()).doesNotContain("SEVERE", "\tat ");
    }

    /** The card alone does not make a trust b's certificate, so everything here travels by b's calls. */
    private void joinByRest() {
        assertThat(curl(a, "/node", "-o a.json") + curl(b, "/node", "-o b.json"))
                .isEqualTo("200200");
        assertThat(files.resolve("a.json"))
                .content()
                .contains(url(a))
                .isEqualTo(new Client(a.address())
                        .get("/waybill/api/transfer")
                        .expect(200)
                        .body());
        new Client(a.address())
                .send("POST", "/waybill/api/transfer", "no frame")
                .expect(400);
        assertThat(curl(a, "/peers/b", "-X PUT --data-binary @b.json")).endsWith("201");
        assertThat(curl(b, "/peers/a", "-X PUT --data-binary @a.json")).endsWith("201");
    }

    private void refuseAndAdmit() {
        assertThat(curl(b, "/queues/orders", "-X PUT -d {}")).endsWith("201");
        assertThat(curl(a, "/queues/orders@b/messages", "-d refused")).endsWith("201");
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(curl(a, "/queues/system%24%3Bdeadletter/messages", ""))
                        .contains("\"body\":\"refused\"", "\"reason\":\"REFUSED\""));

        assertThat(curl(b, "/queues/orders/acl", "-X PUT -d '[{\"principal\":\"admin@a\",\"allow\":[\"send\"]}]'"))
                .endsWith("200");
        for (int repeat = 0; repeat < 2; repeat++) {
            assertThat(curl(a, "/queues/orders@b/messages", "-H 'Idempotency-Key: 1' -d admitted"))
                    .endsWith("201");
        }
        assertThat(run(b, "waybill receive orders --wait 2m --json"))
                .contains("\"body\":\"admitted\"", "\"sender\":\"admin@a\"");
    }

    private void joinByCommands() {
        run(a, "waybill peer delete b --yes");
        run(b, "waybill peer delete a --yes");
        Command untrusted = a.shell("waybill peer add " + url(b) + " --yes");
        assertThat(untrusted.awaitExit()).isEqualTo(5);
        assertThat(untrusted.output()).contains("--tls-certificate");

        run(a, "waybill peer add " + url(b) + " --tls-certificate b.pem --yes > for-b");
        run(b, "$(cat for-b) --no-call");

        assertThat(run(a, "waybill peer test b --wait 2m")).contains("left a for b", "reached b");
    }

    /** Only a calls now, so it goes out in a request and comes back in an answer. */
    private void carryTheLargestMessage() throws IOException {
        byte[] body = new byte[64 << 20];
        new Random(1).nextBytes(body);
        Path sent = Files.write(files.resolve("sent"), body);
        run(
                a,
                "waybill queue create returns && waybill acl allow returns '*@b' send && waybill send orders@b --file sent");
        run(b, "waybill receive orders --wait 2m --out there && waybill send returns@a --file there");
        run(a, "waybill receive returns --wait 2m --out back");

        assertThat(Files.mismatch(sent, files.resolve("back"))).isEqualTo(-1);
    }

    private String url(WaybillServe node) {
        return (node.equals(b) ? "https" : "http") + "://127.0.0.1:" + node.port();
    }

    /** Gives the body, and then the status. */
    private String curl(WaybillServe node, String target, String options) {
        return run(
                node,
                "curl -sS --noproxy '*' --cacert b.pem -w '%%{http_code}' -u 'admin:%s' %s %s/waybill/api%s"
                        .formatted(node.password("admin"), options, url(node), target));
    }

    private String run(WaybillServe node, String line) {
        return node.shell("cd '" + files + "' && " + line).awaitSuccess();
    }
}
