package dev.waybill.console.web;

import dev.waybill.api.Caller;
import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import dev.waybill.console.rest.Api;
import dev.waybill.console.rest.Problem;
import dev.waybill.console.rest.Reply;
import dev.waybill.console.rest.Request;
import dev.waybill.signin.SignIn;
import jakarta.jms.ConnectionFactory;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/** Serves {@link Api}. It asks who is calling before it looks at the path, so no route can be left open. */
@WebServlet(urlPatterns = "/api/*", asyncSupported = true, loadOnStartup = 1)
@SuppressWarnings("serial") // A servlet is never serialized.
public final class ApiServlet extends HttpServlet {
    private static final Logger LOG = System.getLogger(ApiServlet.class.getName());
    private static final String REQUEST_ID = "X-Request-Id";
    private static final Pattern CALLERS_ID = Pattern.compile("[\\w.:-]{1,64}");
    private static final Map<String, String> ALWAYS = Map.of(
            "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox",
            "X-Content-Type-Options", "nosniff",
            "Cache-Control", "no-store");

    private final Api api = new Api();
    private final Uploads uploads = new Uploads(Runtime.getRuntime().maxMemory() / 8);

    @SuppressWarnings("NullAway.Init")
    private SignIn signIn;

    @Override
    @SuppressWarnings("BanJNDI") // A fixed name, which web.xml defines.
    public void init() throws ServletException {
        try {
            Config config = ConfigProvider.getConfig();
            signIn = new SignIn(
                    Waybill.of(InitialContext.<ConnectionFactory>doLookup("java:app/jms/waybill-console")),
                    name -> config.getOptionalValue(name, String.class));
        } catch (NamingException e) {
            throw new ServletException("The console needs the Waybill adapter, deployed as 'waybill'", e);
        }
    }

    @Override
    public void destroy() {
        api.close();
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String offered = Objects.requireNonNullElse(request.getHeader(REQUEST_ID), "");
        String id = CALLERS_ID.matcher(offered).matches()
                ? offered
                : UUID.randomUUID().toString();
        CompletableFuture<Reply> answer;
        try {
            answer = handle(request, id);
        } catch (RuntimeException failure) {
            answer = CompletableFuture.completedFuture(Problem.answer(failure, id));
        }
        if (answer.isDone()) {
            write(answer.join(), response, id);
            return;
        }
        AsyncContext later = request.startAsync();
        later.setTimeout(0);
        var unused = answer.thenAccept(reply -> {
            try {
                write(reply, response, id);
            } catch (IOException gone) {
                LOG.log(Level.DEBUG, "The caller has gone, so its lease will lapse", gone);
            } finally {
                later.complete();
            }
        });
    }

    private CompletableFuture<Reply> handle(HttpServletRequest request, String id) throws IOException {
        refuseOtherSites(request);
        Origin origin = signIn.origin(request, id);
        Caller caller = signIn.fromHeader(request, origin)
                .orElseThrow(
                        () -> new Problem(401, "NOT_SIGNED_IN", "The user name, password or token is missing or wrong")
                                .with(
                                        "WWW-Authenticate",
                                        "Basic realm=\"Waybill\", charset=\"UTF-8\", Bearer realm=\"Waybill\""));
        // The server's decoded path has lost whatever follows a semicolon, as in system$;deadletter.
        String path = request.getRequestURI().replaceFirst("^.*?/api(/|$)", "/");
        String target = request.getQueryString() == null ? path : path + "?" + request.getQueryString();
        try (InputStream body = uploads.meter(request.getInputStream())) {
            return api.handle(
                    caller.waybill(origin), new Request(request.getMethod(), target, request::getHeader, body, id));
        }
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

    private static void write(Reply reply, HttpServletResponse response, String id) throws IOException {
        try {
            send(reply, response, id);
        } catch (RuntimeException failure) {
            if (response.isCommitted()) {
                throw failure;
            }
            response.reset();
            send(Problem.answer(failure, id), response, id);
        }
    }

    private static void send(Reply reply, HttpServletResponse response, String id) throws IOException {
        response.setStatus(reply.status());
        response.setHeader(REQUEST_ID, id);
        ALWAYS.forEach(response::setHeader);
        reply.headers().forEach(response::setHeader);
        reply.body().writeTo(response.getOutputStream());
    }
}
