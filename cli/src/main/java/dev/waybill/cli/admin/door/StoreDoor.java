package dev.waybill.cli.admin.door;

import dev.waybill.api.ErrorCode;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.rest.Api;
import dev.waybill.console.rest.Reply;
import dev.waybill.console.rest.Request;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.engine.store.StoreUrls;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Map;
import java.util.Optional;

/** Runs the routes in this process, on a stopped server's store and as its owner. The engine audits them as ever. On a
 * database it is one more node for a moment, which runs no trigger and finishes no XA branch unasked. */
public final class StoreDoor implements Door {

    private final WaybillConnectionFactory engine;
    private final Api api = new Api();

    private StoreDoor(WaybillConnectionFactory engine) {
        this.engine = engine;
    }

    /** Empty if a server has the store open, or if there is none: a mistyped folder must not get a new one. */
    static Optional<Door> open(Installation installation) throws IOException {
        String url = urlOf(installation);
        StoreProvider.Place place = StoreProvider.placeOfUrl(StoreUrls.withPassword(url, installation::setting));
        if (!place.provider().exists(place.location())) {
            if (isFile(place)) {
                return Optional.empty();
            }
            throw Exit.USAGE.because(
                    "The database that WAYBILL_URL names holds no Waybill store. Start a server on it, or run: waybill migrate");
        } else if (isFile(place)) {
            requireOwner(Path.of(place.location()));
        }
        try {
            return Optional.of(
                    new StoreDoor(WaybillConnectionFactory.withoutTriggers(url, installation.nodeSettings())));
        } catch (JMSRuntimeException e) {
            if (ErrorCode.STORE_LOCKED.name().equals(e.getErrorCode())) {
                return Optional.empty();
            }
            throw Exit.FAILED.because(String.valueOf(e.getMessage()));
        }
    }

    public static String urlOf(Installation installation) {
        return installation
                .setting("waybill.url")
                .orElse("waybill:file:" + installation.data().resolve("store"));
    }

    public static boolean isFile(StoreProvider.Place place) {
        return place.provider().scheme().equals("file");
    }

    @Override
    public Answer send(String method, String target, Map<String, String> headers, byte[] body) throws IOException {
        Reply reply = api.handle(
                        engine.waybill(), new Request(method, target, headers::get, new ByteArrayInputStream(body), ""))
                .join();
        if (reply.status() >= 300) {
            var problem = new ByteArrayOutputStream();
            reply.body().writeTo(problem);
            throw Problems.failure(reply.status(), problem.toByteArray());
        }
        return new Answer(name -> Optional.ofNullable(reply.headers().get(name)), reply.body());
    }

    @Override
    public void close() {
        api.close();
        engine.close();
    }

    /** Opening a store writes files there, which the server could not read if they were root's. */
    public static void requireOwner(Path folder) throws IOException {
        UserPrincipal owner = Files.getOwner(folder);
        Path mine = Files.createTempFile("waybill", null);
        try {
            if (!Files.getOwner(mine).equals(owner)) {
                throw Exit.DENIED.because(
                        "The store in %s belongs to %s. Run this as that user, or name a running server with --server"
                                .formatted(folder, owner.getName()));
            }
        } finally {
            Files.delete(mine);
        }
    }
}
