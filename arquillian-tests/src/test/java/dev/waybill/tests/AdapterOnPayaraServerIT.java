package dev.waybill.tests;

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
        return domain.asadmin("deploy", war.toString()).awaitFailure();
    }
}
