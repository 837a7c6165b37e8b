package dev.waybill.benchmarks.postgresql;

import dev.waybill.benchmarks.Archive;
import dev.waybill.benchmarks.ServerProcess;
import dev.waybill.benchmarks.postgresql.WakeUp.Arrival;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The distribution's {@code waybill serve}, with a {@link ReportingMdb}. */
final class MdbServer implements AutoCloseable {
    private final DatagramSocket reports = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    private final ServerProcess server;

    MdbServer(String url, Path folder) throws IOException, InterruptedException {
        reports.setSoTimeout(60_000);
        Path war =
                new Archive().classes("WEB-INF/classes/", ReportingMdb.class).writeTo(folder.resolve("benchmark.war"));
        server = new ServerProcess(
                folder,
                List.of("--deploy=" + war),
                Map.of(
                        "WAYBILL_URL",
                        url,
                        "WAYBILL_KEYS",
                        System.getProperty("waybill.keys"),
                        ReportingMdb.PORT_VARIABLE,
                        Integer.toString(reports.getLocalPort())));
    }

    Arrival awaitArrival() throws IOException {
        var packet = new DatagramPacket(new byte[2048], 2048);
        reports.receive(packet);
        return new Arrival(
                ByteBuffer.wrap(packet.getData()).getLong(),
                Arrays.copyOfRange(packet.getData(), Long.BYTES, packet.getLength()));
    }

    @Override
    public void close() {
        server.close();
        reports.close();
    }
}
