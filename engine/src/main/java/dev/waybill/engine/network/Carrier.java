package dev.waybill.engine.network;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;

/** Takes a frame to a peer. Thread-safe. */
public interface Carrier extends AutoCloseable {
    interface Reader<T> {
        T read(InputStream answer) throws IOException;
    }

    /**
     * Posts the parts as one body, and follows no redirect. A failure's message is for an operator.
     *
     * @param tlsCertificate as in {@link dev.waybill.api.network.Peer}
     */
    <T> T post(URI address, String tlsCertificate, List<byte[]> parts, Reader<T> reader) throws IOException;

    /** Called often. Fails the calls that have long made no headway. */
    void endStalledCalls();

    /** Fails all calls, those under way too. */
    @Override
    void close();
}
