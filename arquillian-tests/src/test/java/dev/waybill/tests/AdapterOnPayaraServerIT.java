package dev.waybill.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class AdapterOnPayaraServerIT extends AdapterContract {
    private final PayaraDomain domain = PayaraDomain.created("--stand-alone");

    @Override
    Server start(Path war) {
        domain.start();
        domain.deploy(war);
        return domain;
    }

    @Override
    String refusalOf(Path war) {
        // Payara Server gives the reason only in its log, to which asadmin refers.
        assertThat(domain.asadmin("deploy", war.toString()).awaitFailure()).contains("see server.log");
        return contentOf(domain.folder().resolve("logs/server.log").toFile(), UTF_8);
    }
}
