package dev.waybill.store.postgres;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Objects;
import javax.net.SocketFactory;

/**
 * After each notification the driver asks whether more has come, by a read with a timeout of 1 ms. That wait would be a third of
 * a consumer's wake-up, so these sockets answer at once. Public for the driver.
 */
public final class PromptSockets extends SocketFactory {
    static final int GLANCE_MILLIS = 1;

    /** The driver makes them by name, in its own class loader. */
    static boolean areInReachOf(Class<?> driver) {
        return Objects.equals(driver.getClassLoader(), PromptSockets.class.getClassLoader());
    }

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public InputStream getInputStream() throws IOException {
                return new FilterInputStream(super.getInputStream()) {
                    @Override
                    public int read(byte[] into, int offset, int length) throws IOException {
                        if (getSoTimeout() == GLANCE_MILLIS && available() == 0) {
                            throw new SocketTimeoutException("Nothing has come");
                        }
                        return in.read(into, offset, length);
                    }
                };
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw onlyUnconnected();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw onlyUnconnected();
    }

    private static UnsupportedOperationException onlyUnconnected() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }
}
