package dev.waybill.console.web;

import dev.waybill.api.Caller;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.Network;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.StrictJson;
import dev.waybill.console.rest.Api;
import dev.waybill.console.rest.LinkRoutes;
import dev.waybill.console.rest.Me;
import dev.waybill.console.rest.Problem;
import dev.waybill.console.rest.Reply;
import dev.waybill.signin.Browsers;
import dev.waybill.signin.Session;
import dev.waybill.signin.SignIn;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds out who is calling, and signs browsers in and out. Thread-safe. */
public final class Entrance {
    private static final String WAYS = "GET /session/ways";
    private static final String SIGN_IN = "POST /session";
    private static final String SIGN_OUT = "DELETE /session";
    private static final String TO_PROVIDER = "GET /session/company";
    private static final String FROM_PROVIDER = "GET /session/company/callback";

    /** The routes that need no sign-in. */
    public static final List<String> OPEN_ROUTES =
            List.of(WAYS, SIGN_IN, SIGN_OUT, TO_PROVIDER, FROM_PROVIDER, LinkRoutes.CARD, LinkRoutes.EXCHANGE);

    private static final String CALLBACK = "/api/session/company/callback";
    private static final int SIGN_IN_BYTES = 16 << 10;

    private final SignIn signIn;
    private final Browsers browsers;
    private final Network network;

    Entrance(SignIn signIn, Network network) {
        this.network = network;
        this.signIn = signIn;
        this.browsers = new Browsers(signIn, "waybill");
    }

    /** Answers what concerns the session itself or a link, and hands any other request on as its caller's. */
    CompletableFuture<Reply> admit(Exchange exchange, Api api) throws IOException {
        String route = exchange.route();
        // Nodes encrypt their own frames, and a card holds no secret.
        if (!signIn.isPrivate(exchange.http())
                && !route.equals(LinkRoutes.CARD)
                && !route.equals(LinkRoutes.EXCHANGE)) {
            throw new Problem(403, "TLS_REQUIRED", SignIn.NEEDS_TLS);
        }
        // The provider's site sends the browser back, and the attempt's cookie proves that it is ours.
        if (!route.equals(FROM_PROVIDER)) {
            refuseOtherSites(exchange.http());
        }
        if (OPEN_ROUTES.contains(route)) {
            return CompletableFuture.completedFuture(open(route, exchange));
        }
        Optional<Session> session = provenSession(exchange);
        if (session.isPresent() && route.equals("GET /me")) {
            return CompletableFuture.completedFuture(me(session.get(), exchange));
        }
        Caller caller = session.map(Session::caller)
                .or(() -> signIn.fromHeader(exchange.http(), exchange.origin()))
                .orElseThrow(() -> notSignedIn(exchange, "The user name, password or token is missing or wrong"));
        return api.handle(caller.waybill(exchange.origin()), exchange.request());
    }

    private Reply open(String route, Exchange exchange) throws IOException {
        return switch (route) {
            case LinkRoutes.CARD -> LinkRoutes.card(network);
            case LinkRoutes.EXCHANGE -> LinkRoutes.exchange(network, exchange.request());
            case SIGN_IN -> withPassword(exchange);
            case SIGN_OUT -> {
                provenSession(exchange).ifPresent(session -> browsers.end(exchange.http(), exchange.response()));
                yield Reply.NO_CONTENT;
            }
            case TO_PROVIDER ->
                navigate(exchange, () -> browsers.leaveForProvider(CALLBACK, exchange.http(), exchange.response()));
            case FROM_PROVIDER -> navigate(exchange, () -> returnFromProvider(exchange));
            default -> Reply.ok(Map.of("company", browsers.hasProvider()));
        };
    }

    private Reply withPassword(Exchange exchange) throws IOException {
        Fields fields = Fields.of(StrictJson.parse(exchange.request().read(SIGN_IN_BYTES)), "user", "password");
        return signIn.withPassword(
                        fields.required("user").strip(),
                        fields.required("password").toCharArray(),
                        exchange.origin())
                .flatMap(caller -> start(caller, exchange))
                .map(session -> me(session, exchange))
                .orElseThrow(() -> notSignedIn(exchange, "The user name or the password is wrong"));
    }

    private URI returnFromProvider(Exchange exchange) {
        Optional<Session> session = browsers.returnFromProvider(
                        CALLBACK, exchange.http(), exchange.response(), exchange.origin())
                .flatMap(caller -> start(caller, exchange));
        return page(exchange, session.isPresent() ? "" : "#sign-in-refused");
    }

    /** A failure goes back to the page, which has the words for it. */
    private Reply navigate(Exchange exchange, Supplier<URI> next) {
        if (!browsers.hasProvider()) {
            throw Problem.notFound("No OpenID provider is set up");
        }
        URI location;
        try {
            location = next.get();
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.BUSY) {
                throw e;
            }
            location = page(exchange, "#sign-in-unreachable");
        }
        return new Reply(303, Map.of("Location", location.toString()), out -> {});
    }

    private Optional<Session> start(Caller caller, Exchange exchange) {
        return caller.user().map(user -> browsers.start(caller, user, exchange.http(), exchange.response()));
    }

    private Optional<Session> provenSession(Exchange exchange) {
        Optional<Session> session = browsers.sessionOf(exchange.http());
        if (session.isPresent()
                && !exchange.request().method().equals("GET")
                && !session.get().isProvedBy(exchange.http().getHeader("X-CSRF-Token"))) {
            throw new Problem(403, "CSRF_TOKEN", "The X-CSRF-Token header is missing or out of date. GET /me gives it");
        }
        return session;
    }

    /** A browser repeats Basic credentials and cookies for any site's page. */
    private static void refuseOtherSites(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        boolean ours = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null || origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
        if (!ours) {
            throw new Problem(403, "CROSS_SITE", "Another site's page cannot call this API");
        }
    }

    private static Reply me(Session session, Exchange exchange) {
        return Reply.ok(Me.view(session.caller().waybill(exchange.origin()))
                .add("csrfToken", session.csrfToken())
                .build());
    }

    private static URI page(Exchange exchange, String fragment) {
        return URI.create(exchange.http().getContextPath() + "/" + fragment);
    }

    /** A Basic challenge would make a browser cover the page with a password box of its own. */
    private static Problem notSignedIn(Exchange exchange, String detail) {
        String basic = exchange.http().getHeader("X-Requested-With") == null
                ? "Basic realm=\"Waybill\", charset=\"UTF-8\", "
                : "";
        return new Problem(401, "NOT_SIGNED_IN", detail).with("WWW-Authenticate", basic + "Bearer realm=\"Waybill\"");
    }
}
