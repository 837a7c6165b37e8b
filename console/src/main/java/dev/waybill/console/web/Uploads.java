package dev.waybill.console.web;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.console.rest.Request;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the bytes that all requests' bodies hold together, so that many large sends at once cannot take the heap. */
final class Uploads {
    /** Small requests always pass, so that large ones cannot keep an administrator out. */
    private static final long FREE_BYTES = 64 << 10;

    private final long budgetBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    Uploads(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /** Closing the result gives its share back. A body that is alone may pass the budget. */
    InputStream meter(InputStream body) {
        return new Body(body);
    }

    private final class Body extends InputStream implements Request.Metered {
        private final InputStream body;
        private long mine;

        Body(InputStream body) {
            this.body = body;
        }

        @Override
        public int read() throws IOException {
            int next = body.read();
            charge(next < 0 ? 0 : 1);
            return next;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = length == 0 ? 0 : body.read(buffer, offset, length);
            charge(Math.max(0, count));
            return count;
        }

        @Override
        public void close() {
            release();
        }

        @Override
        public void release() {
            usedBytes.addAndGet(-mine);
            mine = 0;
        }

        private void charge(int count) {
            mine += count;
            long used = usedBytes.addAndGet(count);
            if (mine > FREE_BYTES && used > budgetBytes && used - mine > FREE_BYTES) {
                release();
                throw new WaybillException(ErrorCode.BUSY, "Too many large requests are arriving at once");
            }
        }
    }
}
