package dev.waybill.jms.webhook;

import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The JDK's HTTP client, started at the first request, and with threads that can be ended. */
final class Client {
    private static final long JOIN_MILLIS = 5_000;

    /**
     * Java 17 cannot close a client, whose own thread waits for a garbage collection or an interrupt. It inherits this as
     * its context class loader, which tells it from all others and keeps it from holding an application's.
     */
    private final ClassLoader mark = new ClassLoader(ClassLoader.getSystemClassLoader()) {};

    private final ExecutorService workers = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "waybill-webhook");
        thread.setDaemon(true);
        thread.setContextClassLoader(mark);
        return thread;
    });

    private @Nullable HttpClient client;
    private boolean closed;

    /** Returns the status. The answer's body is never read, so neither its size nor its pace matters. */
    int send(HttpRequest request) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = started().send(request, HttpResponse.BodyHandlers.ofInputStream());
        response.body().close();
        return response.statusCode();
    }

    synchronized void close() {
        closed = true;
        if (client == null) {
            return;
        }
        // From Java 21 it can be closed, and its thread inherits no mark.
        if (client instanceof AutoCloseable closeable) {
            try {
                closeable.close();
            } catch (Exception e) {
                throw new IllegalStateException("HttpClient.close declares no exception", e);
            }
        }
        client = null;
        workers.shutdownNow();
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> mark.equals(thread.getContextClassLoader()))
                .toList();
        threads.forEach(Thread::interrupt);
        try {
            for (Thread thread : threads) {
                thread.join(JOIN_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized HttpClient started() throws ConnectException {
        if (closed) {
            throw new ConnectException("Waybill is stopping");
        }
        if (client == null) {
            Thread thread = Thread.currentThread();
            ClassLoader before = thread.getContextClassLoader();
            thread.setContextClassLoader(mark);
            try {
                client = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .followRedirects(HttpClient.Redirect.NEVER)
                        .executor(workers)
                        .build();
            } finally {
                thread.setContextClassLoader(before);
            }
        }
        return client;
    }
}
