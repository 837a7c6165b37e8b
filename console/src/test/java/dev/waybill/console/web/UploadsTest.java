package dev.waybill.console.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.console.rest.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class UploadsTest {
    private static final int MIB = 1 << 20;

    private final Uploads uploads = new Uploads(MIB);

    @Test
    void largeBodiesShareTheBudgetAndSmallOnesAlwaysPass() throws IOException {
        try (InputStream alone = body(2 * MIB)) {
            assertThat(alone.readAllBytes()).hasSize(2 * MIB);

            assertThatThrownBy(() -> body(MIB).readAllBytes()).hasMessageContaining("Too many large requests");
            try (InputStream small = body(1000)) {
                assertThat(small.readAllBytes()).hasSize(1000);
            }
        }
        assertThat(body(2 * MIB).readAllBytes()).hasSize(2 * MIB);
    }

    @Test
    void whatARouteHasReleasedLeavesRoomForOthers() throws IOException {
        try (InputStream importing = body(2 * MIB)) {
            importing.readAllBytes();
            ((Request.Metered) importing).release();

            assertThat(body(MIB).readAllBytes()).hasSize(MIB);
        }
    }

    private InputStream body(int size) {
        return uploads.meter(new ByteArrayInputStream(new byte[size]));
    }
}
