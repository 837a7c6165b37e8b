package dev.waybill.tests;

import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WildFly;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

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
}
