package dev.waybill.tests;

import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WaybillServe;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag(WaybillServe.ALSO_ON_MICRO_7)
class AdapterOnMicroIT extends AdapterContract {
    @Override
    Server start(Path war) {
        return WaybillServe.with("--deploy", war.toString()).started();
    }

    @Override
    String refusalOf(Path war) {
        return WaybillServe.with("--deploy", war.toString()).launch().awaitFailure();
    }
}
