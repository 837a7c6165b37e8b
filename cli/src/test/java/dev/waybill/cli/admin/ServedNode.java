package dev.waybill.cli.admin;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.Waybill;
import dev.waybill.console.rest.Api;
import dev.waybill.console.rest.LinkRoutes;
import dev.waybill.console.rest.Problem;
import dev.waybill.console.rest.Reply;
import dev.waybill.console.rest.Request;
import dev.waybill.console.rest.Targets;
import dev.waybill.jms.WaybillConnectionFactory;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An engine with the real routes on a loopback port. Any token signs in as its owner. */
final class ServedNode implements AutoCloseable {
    final Waybill waybill;
    final String url;

    private final Api api = new Api();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final WaybillConnectionFactory factory;
    private final HttpServer server;

    ServedNode(Path store) throws IOException {
        // Or each answer waits for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        factory = new WaybillConnectionFactory("waybill:file:" + store);
        waybill = factory.waybill();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext(Targets.BASE, this::serve);
        server.setExecutor(threads);
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        api.close();
        factory.close();
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(new Request(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().toString().substring(Targets.BASE.length()),
                    exchange.getRequestHeaders()::getFirst,
                    exchange.getRequestBody(),
                    "test"));
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            reply.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(reply.status(), reply.status() == 204 ? -1 : 0);
            reply.body().writeTo(exchange.getResponseBody());
        }
    }

    private Reply answer(Request request) throws IOException {
        try {
            return switch (request.method() + " " + request.target()) {
                case LinkRoutes.CARD -> LinkRoutes.card(waybill.network());
                case LinkRoutes.EXCHANGE -> LinkRoutes.exchange(waybill.network(), request);
                default -> {
                    if (request.headers().apply("Authorization") == null) {
                        throw new Problem(401, "NOT_SIGNED_IN", "")
                                .with("WWW-Authenticate", "Bearer realm=\"Waybill\"");
                    }
                    yield api.handle(waybill, request).join();
                }
            };
        } catch (RuntimeException failure) {
            return Problem.answer(failure, request.id());
        }
    }
}
