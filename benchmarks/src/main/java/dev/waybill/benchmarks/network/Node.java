package dev.waybill.benchmarks.network;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.Peer;
import dev.waybill.jms.WaybillConnectionFactory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An embedded engine on a file store, which others call by HTTP on loopback. */
final class Node implements AutoCloseable {
    final String name;
    final WaybillConnectionFactory factory;
    private final Network network;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer listener;

    Node(String name, boolean routes, Path folder) throws IOException {
        this.name = name;
        factory = new WaybillConnectionFactory(
                "waybill:file:" + folder.resolve(name).resolve("store"));
        network = factory.waybill().network();
        network.setRole(network.role().withName(name).withRouting(routes));
        listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.setExecutor(threads);
        listener.createContext("/waybill/api" + Network.TRANSFER_PATH, this::serve);
        listener.start();
    }

    /** If they have a link, each calls the other. */
    void meet(Node other, boolean link) {
        network.join(other.asPeer().withLink(link));
        other.network.join(asPeer().withLink(link));
    }

    /** Whether all that it has sent is answered. */
    boolean isSettled() {
        return network.outgoing().stream().allMatch(queue -> queue.waiting() + queue.inTransit() == 0);
    }

    @Override
    public void close() {
        factory.close();
        listener.stop(0);
        threads.shutdownNow();
    }

    private Peer asPeer() {
        String host = InetAddress.getLoopbackAddress().getHostName();
        return Peer.of(network.card()
                .withAddress("http://" + host + ":" + listener.getAddress().getPort()));
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            var answer = new ByteArrayOutputStream();
            network.exchange(exchange.getRequestBody(), answer);
            exchange.sendResponseHeaders(200, answer.size());
            answer.writeTo(exchange.getResponseBody());
        }
    }
}
