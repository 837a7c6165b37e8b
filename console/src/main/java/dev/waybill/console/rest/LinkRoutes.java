package dev.waybill.console.rest;

import dev.waybill.api.network.Network;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What another node asks of this one, with no sign-in: a card holds no secret, and a frame is signed. */
public final class LinkRoutes {
    public static final String CARD = "GET " + Network.TRANSFER_PATH;
    public static final String EXCHANGE = "POST " + Network.TRANSFER_PATH;

    private LinkRoutes() {}

    public static Reply card(Network network) {
        return NetworkRoutes.card(network.card());
    }

    /** The network reads the body, and bounds it: a stranger is refused before any message is read. */
    public static Reply exchange(Network network, Request request) throws IOException {
        var answer = new Parts();
        network.exchange(request.body(), answer);
        return Reply.of(200, "application/octet-stream", answer::writeTo);
    }

    /** One growing array would take three times a large message's size. */
    private static final class Parts extends OutputStream {
        private final List<byte[]> parts = new ArrayList<>();

        @Override
        public void write(int one) {
            parts.add(new byte[] {(byte) one});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            parts.add(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        void writeTo(OutputStream out) throws IOException {
            for (byte[] part : parts) {
                out.write(part);
            }
        }
    }
}
