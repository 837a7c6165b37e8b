package dev.waybill.console.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ImportRequestTest extends RouteFixture {
    @Test
    void aLongImportIsChargedOnlyForWhatItHasNotYetStored() {
        fill(3000);
        byte[] export = bytes(get(owner, queue + "/export"));
        var body = new Upload(export);

        expect(200, send(owner, "POST", queue + "/import", Map.of(), body).join());

        assertThat(owner.depth(name)).isEqualTo(6000);
        assertThat(body.mostHeld).isBetween(1, export.length / 2);
    }

    private static final class Upload extends ByteArrayInputStream implements Request.Metered {
        private int released;
        private int mostHeld;

        Upload(byte[] bytes) {
            super(bytes);
        }

        @Override
        public synchronized void release() {
            mostHeld = Math.max(mostHeld, pos - released);
            released = pos;
        }
    }
}
