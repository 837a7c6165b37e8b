package dev.waybill.console.rest;

import dev.waybill.api.Waybill;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every route. None checks a right: each calls the engine as the caller. Thread-safe. */
public final class Api implements AutoCloseable {
    private final Leases leases = new Leases();
    private final Preconditions preconditions = new Preconditions();
    private final Operations operations = new Operations(InstantSource.system());
    private final List<Route> routes = Stream.of(
                    new QueueRoutes(preconditions).all(),
                    SubscriberRoutes.all(),
                    SendRoutes.all(),
                    BrowseRoutes.all(),
                    SearchRoutes.all(),
                    StatusRoutes.all(),
                    new OperationRoutes(operations).all(),
                    TransactionRoutes.all(),
                    new LeaseRoutes(leases).all(),
                    TransferRoutes.all(),
                    TriggerRoutes.all(),
                    new AclRoutes(preconditions).all(),
                    UserRoutes.all(),
                    KeyRoutes.all(),
                    new NetworkRoutes().all(),
                    new PeerRoutes().all(),
                    BackupRoutes.all(),
                    MetricsRoutes.all(),
                    AuditRoutes.all(),
                    List.of(Route.of("GET /openapi.json", call -> Reply.of(200, "application/json", Api::describe))))
            .flatMap(List::stream)
            .toList();

    /** Such as {@code GET /queues/{name}}. */
    public List<String> routes() {
        return routes.stream().map(Route::toString).toList();
    }

    /** The answer is ready on return, unless the request is a receive that has to wait. A failure is answered too. */
    public CompletableFuture<Reply> handle(Waybill caller, Request request) {
        try {
            return dispatch(caller, request).exceptionally(failure -> Problem.answer(failure, request.id()));
        } catch (IOException | RuntimeException failure) {
            return CompletableFuture.completedFuture(Problem.answer(failure, request.id()));
        }
    }

    /** Cancels the operations, ends the waits, and puts every leased message back. */
    @Override
    public void close() {
        try (leases) {
            operations.close();
        }
    }

    List<Route> table() {
        return routes;
    }

    private static void describe(OutputStream out) throws IOException {
        try (InputStream document = Objects.requireNonNull(Api.class.getResourceAsStream("openapi.json"))) {
            document.transferTo(out);
        }
    }

    private CompletableFuture<Reply> dispatch(Waybill caller, Request request) throws IOException {
        List<String> path = Targets.segments(request.target());
        List<Route> here = routes.stream().filter(route -> route.matches(path)).toList();
        if (here.isEmpty()) {
            throw Problem.notFound("Nothing is at this address");
        }
        for (Route route : here) {
            if (route.method().equals(request.method())) {
                return route.handler()
                        .handle(new Call(caller, request, route.bind(path, Targets.query(request.target()))));
            }
        }
        String allowed = here.stream().map(Route::method).collect(Collectors.joining(", "));
        throw new Problem(405, "METHOD_NOT_ALLOWED", "This address takes " + allowed).with("Allow", allowed);
    }
}
