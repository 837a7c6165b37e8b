package dev.waybill.console.web;

import dev.waybill.api.TraceContext;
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
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Serves {@link Api}. Every request passes the {@link Entrance} first, so no route can be left open. */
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

    @SuppressWarnings("NullAway.Init")
    private Entrance entrance;

    @Override
    @SuppressWarnings("BanJNDI") // A fixed name, which web.xml defines.
    public void init() throws ServletException {
        try {
            Config config = ConfigProvider.getConfig();
            Waybill own = Waybill.of(InitialContext.<ConnectionFactory>doLookup("java:app/jms/waybill-console"));
            signIn = new SignIn(own, name -> config.getOptionalValue(name, String.class));
            entrance = new Entrance(signIn, own.network());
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
            answer = handle(request, response, id);
        } catch (IOException | RuntimeException failure) {
            answer = CompletableFuture.completedFuture(Problem.answer(failure, id));
        }
        if (answer.isDone() && !(answer.join().body() instanceof Reply.Lengthy)) {
            write(answer.join(), response, id);
            return;
        }
        AsyncContext later = request.startAsync();
        later.setTimeout(0);
        // The answer comes on a thread of the engine's, which a slow caller must not keep.
        var unused = answer.thenAccept(reply -> {
            Runnable finish = () -> finish(reply, later, response, id);
            if (reply.body() instanceof Reply.Lengthy) {
                var own = new Thread(finish, "waybill-download");
                own.setDaemon(true);
                own.start();
            } else {
                later.start(finish);
            }
        });
    }

    private static void finish(Reply reply, AsyncContext later, HttpServletResponse response, String id) {
        try {
            write(reply, response, id);
        } catch (IOException gone) {
            if (reply.body() instanceof Reply.Lengthy) {
                LOG.log(Level.WARNING, "The download of request " + id + " broke off, and must be repeated: " + gone);
            } else {
                LOG.log(Level.DEBUG, "The caller has gone, so its lease will lapse", gone);
            }
        } finally {
            later.complete();
        }
    }

    private CompletableFuture<Reply> handle(HttpServletRequest http, HttpServletResponse response, String id)
            throws IOException {
        // The server's decoded path has lost whatever follows a semicolon, as in system$;deadletter.
        String path = http.getRequestURI().replaceFirst("^.*?/api(/|$)", "/");
        String target = http.getQueryString() == null ? path : path + "?" + http.getQueryString();
        try (InputStream body = uploads.meter(http.getInputStream())) {
            var request = new Request(http.getMethod(), target, name -> header(http, name), body, id);
            return entrance.admit(new Exchange(http, response, request, signIn.origin(http, id)), api);
        }
    }

    /** Trace Context has repeats joined, which completes a {@code tracestate} and makes a {@code traceparent} invalid. */
    private static @Nullable String header(HttpServletRequest http, String name) {
        String first = http.getHeader(name);
        boolean joined = first != null && (name.equals(TraceContext.PARENT) || name.equals(TraceContext.STATE));
        return joined ? String.join(",", Collections.list(http.getHeaders(name))) : first;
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
